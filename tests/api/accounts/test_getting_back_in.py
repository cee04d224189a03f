"""A recovery whose answer was lost, and a name that a moderator has replaced."""

import pytest

from api.limits.limits import Limits
from tests.support.accounts import appointed, done, log_in, name_of, refusal
from tests.support.api import Caller

SECRET = "0123456789abcdef" * 2


def code_of(player, **input):
    return player.mutate("createRecoveryCode", "code", **input)["code"]


def test_a_repeated_recovery_gets_the_same_token_and_a_code_that_works(server):
    api = server.anonymous()
    input = {"name": "Ada", "code": code_of(server.register("Ada")), "newPassword": "a new one"}
    first, again = (
        api.mutate(
            "recoverAccount",
            "token recoveryCode",
            **input,
            requestSecret=SECRET,
            newRecoveryCode=True,
        )
        for _ in range(2)
    )
    assert first["token"] == again["token"] and name_of(Caller(api.url, first["token"])) == "Ada"
    assert refusal(api, "recoverAccount", **input) == "UNAUTHENTICATED"
    other = {**input, "newPassword": "another one", "requestSecret": SECRET}
    assert refusal(api, "recoverAccount", **other) == "REQUEST_ID_REUSED"
    done(api, "recoverAccount", **{**input, "code": again["recoveryCode"]})


@pytest.mark.parametrize("is_taken", [False, True])
def test_the_name_that_a_player_chose_lets_them_in_until_they_choose_another(server, is_taken):
    ada, moderator = server.register("Ada", "her password"), appointed(server)
    code = code_of(ada, password="her password")
    for name in ("Player 1", "Player 2"):
        done(moderator, "renamePlayer", playerId=ada.id, name=name, reason="")
    if is_taken:
        server.register("Ada", "his password")
        assert name_of(log_in(server, "Ada", "his password")) == "Ada"
    assert ada.query("{ account { wasRenamed } }") == {"account": {"wasRenamed": True}}
    assert name_of(log_in(server, "ada", "her password")) == "Player 2"
    api = server.anonymous()
    assert refusal(api, "logIn", name="Ada", password="a guess") == "UNAUTHENTICATED"
    done(api, "recoverAccount", name="Ada", code=code, newPassword="her second")

    done(ada := log_in(server, "Player 2", "her second"), "updateAccount", name="Adah")
    assert ada.query("{ account { wasRenamed } }") == {"account": {"wasRenamed": False}}
    assert refusal(api, "logIn", name="Ada", password="her second") == "UNAUTHENTICATED"


def test_the_wait_after_a_moderators_rename_is_given_its_true_reason(sqlite_url, serve):
    server = serve(sqlite_url, limits=Limits())
    ada = server.register("Ada")
    done(appointed(server), "renamePlayer", playerId=ada.id, reason="")
    refused = ada.mutate("updateAccount", "refusal { message }", name="Adah")["refusal"]
    assert refused["message"] == "a moderator has chosen this name; you can change it in 8.0 hours"
