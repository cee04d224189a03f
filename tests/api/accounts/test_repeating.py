from datetime import timedelta
from functools import partial

from api.usecases.permissions import SERVER
from api.usecases.upkeep import keep_house
from infra.accounts import request_secrets
from tests.support.accounts import log_in, name_of, refusal
from tests.support.api import Caller
from tests.support.damage import run_sql
from tests.support.play import at_once

SECRET = "0123456789abcdef" * 2
ADA = {"name": "Ada", "password": "hunter2", "requestSecret": SECRET}


def register(server, **input):
    return server.anonymous().mutate("register", "token player { id } refusal { code }", **input)


def test_a_repeated_registration_gets_the_same_token_at_any_replica(database_url, serve):
    servers = [serve(database_url), serve(database_url)]
    first, *others = at_once(partial(register, server, **ADA) for server in servers * 2)
    assert others == [first] * 3 and name_of(Caller(servers[0].url, first["token"])) == "Ada"
    stored = str(run_sql(database_url, "SELECT * FROM request_secrets"))
    assert SECRET not in stored and first["token"] not in stored


def test_only_the_same_request_with_the_same_secret_is_a_repeat(sqlite_server):
    anyone = sqlite_server.anonymous()
    assert refusal(anyone, "register", **ADA) is None
    for change, code in (
        ({"requestSecret": SECRET.upper()}, "NAME_TAKEN"),
        ({"requestSecret": None}, "NAME_TAKEN"),
        ({"requestSecret": "guessable"}, "INVALID_INPUT"),
        ({"isBot": True}, "REQUEST_ID_REUSED"),
        ({"name": "Bob"}, "REQUEST_ID_REUSED"),
        ({"password": "another"}, "REQUEST_ID_REUSED"),
        ({"password": None}, "REQUEST_ID_REUSED"),
    ):
        assert refusal(anyone, "register", **ADA | change) == code


def test_a_secret_counts_for_minutes_and_is_then_deleted(sqlite_server, monkeypatch):
    monkeypatch.setattr(request_secrets, "KEPT", timedelta(0))
    assert register(sqlite_server, **ADA)["token"]
    assert register(sqlite_server, **ADA)["refusal"] == {"code": "NAME_TAKEN"}
    sqlite_server.call(keep_house(sqlite_server.services, SERVER))
    assert run_sql(sqlite_server.database_url, "SELECT * FROM request_secrets") == []


def test_a_password_is_set_once_however_often_that_is_asked(server):
    ada = server.register("Ada", "the first")
    change = {"currentPassword": "the first", "newPassword": "the second", "requestSecret": SECRET}
    assert at_once([partial(refusal, ada, "setPassword", **change)] * 3) == [None] * 3
    laptop = log_in(server, "Ada", "the second")

    assert refusal(ada, "setPassword", **change) is None
    assert name_of(laptop) == "Ada"
    assert (
        refusal(
            ada,
            "setPassword",
            **change | {"currentPassword": "the second", "newPassword": "a third"},
        )
        == "REQUEST_ID_REUSED"
    )
    assert refusal(ada, "setPassword", **change | {"requestSecret": None}) == "FORBIDDEN"
