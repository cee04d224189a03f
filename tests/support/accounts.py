"""Short ways to say things about accounts."""

from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from tests.support.api import Caller


def refusal(caller, mutation, /, **input):
    """The refusal's code, or None."""
    refused = caller.mutate(mutation, "refusal { code }", **input)["refusal"]
    return refused and refused["code"]


def name_of(caller):
    """None if the caller's token does not work."""
    me = caller.query("{ me { name } }")["me"]
    return me and me["name"]


def log_in(server, name, password):
    payload = server.anonymous().mutate(
        "logIn", "token player { id }", name=name, password=password
    )
    return Caller(server.url, payload["token"], payload["player"]["id"])


def new_token(owner, name="another", **input):
    """The owner with a new token, and that token's id."""
    payload = owner.mutate("createToken", "token details { id }", name=name, **input)
    return Caller(owner.url, payload["token"], owner.id), payload["details"]["id"]


def appointed(server, name="Moderator"):
    """A new account that is a moderator, at a server in a thread."""
    player = server.register(name)
    server.call(moderation.set_moderator(server.services, OPERATOR, player.id, True, ""))
    return player


def done(caller, mutation, /, **input):
    """Runs a mutation that has to succeed, whatever its payload."""
    assert caller.mutate(mutation, "refusal { message }", **input) == {"refusal": None}
