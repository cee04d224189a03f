from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.accounts import log_in, name_of, refusal


def test_a_name_is_taken_in_every_spelling(server):
    ada = server.register("  Zoë  O’Brien ", "hunter2")
    assert name_of(ada) == "Zoë O’Brien"
    for spelling in ("zoë o'brien", "ZOE\u0308 O'BRIEN ", "Ｚｏë Ｏ＇Ｂｒｉｅｎ"):
        assert refusal(server.anonymous(), "register", name=spelling) == "NAME_TAKEN"
        assert log_in(server, spelling, "hunter2").id == ada.id
    for disguise in ("Zoë\u200b O'Brien", "Zoë \u041e'Brien", "Zoë O'Brien\0"):
        assert refusal(server.anonymous(), "register", name=disguise) == "INVALID_INPUT"
        assert refusal(ada, "logIn", name=disguise, password="hunter2") == "UNAUTHENTICATED"


def test_one_of_many_gets_a_name_that_they_race_for(server):
    with ThreadPoolExecutor(6) as pool:
        codes = pool.map(lambda _: refusal(server.anonymous(), "register", name="Ada"), range(6))
    assert sorted(codes, key=bool) == [None, *["NAME_TAKEN"] * 5]


def test_the_servers_own_names_are_reserved(sqlite_server):
    for name in ("Strong Bot 1", "easy  bot 3", "Deleted Player", "Unknown player"):
        assert refusal(sqlite_server.anonymous(), "register", name=name) == "NAME_TAKEN"


def test_a_bot_declares_itself(sqlite_server):
    anyone = sqlite_server.anonymous()
    assert anyone.mutate("register", "player { isBot }", name="Hal", isBot=True)["player"]["isBot"]
    ada = sqlite_server.register("Ada")
    for input, shown in (
        ({}, False),
        ({"isBot": True}, True),
        ({}, True),
        ({"isBot": False}, False),
    ):
        assert refusal(ada, "updateAccount", **input) is None
        seen = anyone.query("query($id: ID!) { player(id: $id) { isBot } }", id=ada.id)
        assert seen["player"]["isBot"] is shown


@pytest.mark.parametrize(
    ("chosen", "typed"),
    [("secret", "secret"), ("mot de passe\u0301", "mot de passé"), ("a\0b c d", "a\0b c d")],
)
def test_ordinary_passwords_work(sqlite_server, chosen, typed):
    ada = sqlite_server.register("Ada", chosen)
    assert log_in(sqlite_server, "Ada", typed).id == ada.id
    assert refusal(ada, "logIn", name="Ada", password=typed[:-1]) == "UNAUTHENTICATED"


def test_a_password_outside_the_limits_makes_no_account(sqlite_server):
    anyone = sqlite_server.anonymous()
    for password in ("short", "x" * 1025):
        answer = anyone.mutate("register", "refusal { message }", name="Ada", password=password)
        assert answer["refusal"]["message"] == "a password has 6 to 1024 characters"
    assert refusal(anyone, "register", name="Ada", password="") is None
    assert refusal(anyone, "logIn", name="Ada", password="") == "UNAUTHENTICATED"


def test_setting_and_changing_the_password(server):
    ada = server.register("Ada")
    assert ada.query("{ account { hasPassword } }")["account"] == {"hasPassword": False}
    assert refusal(ada, "setPassword", newPassword="first one") is None
    assert ada.query("{ account { hasPassword } }")["account"] == {"hasPassword": True}
    laptop = log_in(server, "Ada", "first one")
    for wrong in (None, "a guess"):
        assert (
            refusal(ada, "setPassword", newPassword="second", currentPassword=wrong) == "FORBIDDEN"
        )

    change = {"newPassword": "second", "currentPassword": "first one", "keepOtherTokens": True}
    assert refusal(ada, "setPassword", **change) is None
    assert name_of(laptop) == "Ada"
    assert refusal(ada, "setPassword", newPassword="third one", currentPassword="second") is None
    assert (name_of(ada), name_of(laptop)) == ("Ada", None)
    assert refusal(ada, "logIn", name="Ada", password="second") == "UNAUTHENTICATED"
    assert log_in(server, "Ada", "third one").id == ada.id


def test_logging_out_here_or_everywhere(sqlite_server):
    ada, bob = sqlite_server.register("Ada", "secret"), sqlite_server.register("Bob")
    laptop, phone = (log_in(sqlite_server, "Ada", "secret") for _ in range(2))
    assert refusal(laptop, "logOut") is None
    assert list(map(name_of, (ada, laptop, phone))) == ["Ada", None, "Ada"]
    assert refusal(laptop, "logOut") == "UNAUTHENTICATED"
    assert refusal(phone, "logOut", everywhere=True) is None
    assert list(map(name_of, (ada, phone, bob))) == [None, None, "Bob"]
