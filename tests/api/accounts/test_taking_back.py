"""Whatever another person has made ends with a password, a recovery, or logging out everywhere."""

import pytest

from tests.support.accounts import done, log_in, name_of, new_token, refusal
from tests.support.api import Caller
from tests.support.oauth import consent, exchange
from tests.support.receiver import Hook

ENDED = "ended { tokens webhooks grants hadRecoveryCode } recoveryCode refusal { reason }"
ONE_OF_EACH = {"tokens": 1, "webhooks": 1, "grants": 1, "hadRecoveryCode": True}
URL = "https://example.org/hook"


class Intruder:
    """Has had the use of a token, and made one of each."""

    def __init__(self, server, caller, password=None):
        self.server = server
        self.code = caller.mutate("createRecoveryCode", "code", password=password)["code"]
        self.token, _ = new_token(caller)
        self.hook = Hook(caller, URL, ["INVITED"])
        self.grant = consent(caller)["code"]

    def gets_a_token(self):
        return "access_token" in exchange(self.server, self.grant)

    def is_shut_out(self):
        return not (name_of(self.token) or self.gets_a_token() or recovered(self.server, self.code))


def recovered(server, code):
    input = {"name": "Ada", "code": code, "newPassword": "recovered"}
    token = server.anonymous().mutate("recoverAccount", "token", **input)["token"]
    return token and Caller(server.url, token)


def webhooks(caller):
    return caller.query("{ myWebhooks { totalCount } }")["myWebhooks"]["totalCount"]


@pytest.mark.parametrize("current", [None, "the old one"])
def test_a_password_ends_it_all(server, current):
    ada = server.register("Ada", current)
    intruder = Intruder(server, ada, current)
    answer = ada.mutate("setPassword", ENDED, newPassword="a new one", currentPassword=current)
    assert answer == {"ended": ONE_OF_EACH, "recoveryCode": None, "refusal": None}
    assert intruder.is_shut_out() and webhooks(ada) == 0


def test_kept_tokens_keep_their_webhooks_and_nothing_else(server):
    ada = server.register("Ada", "the old one")
    intruder = Intruder(server, ada, "the old one")
    gone = log_in(server, "Ada", "the old one")
    Hook(gone, URL, ["INVITED"])
    done(gone, "logOut")
    input = {"newPassword": "a new one", "currentPassword": "the old one", "keepOtherTokens": True}
    answer = ada.mutate("setPassword", ENDED, **input, newRecoveryCode=True)
    assert answer["ended"] == ONE_OF_EACH | {"tokens": 0}
    assert name_of(intruder.token) == "Ada" and webhooks(ada) == 1 and intruder.hook.state()
    assert not intruder.gets_a_token() and recovered(server, intruder.code) is None
    assert recovered(server, answer["recoveryCode"])


def test_a_recovery_ends_it_all(server):
    ada = server.register("Ada")
    intruder = Intruder(server, ada)
    input = {"name": "Ada", "code": intruder.code, "newPassword": "a new one"}
    answer = ada.mutate("recoverAccount", f"token {ENDED}", **input, newRecoveryCode=True)
    assert answer["ended"] == ONE_OF_EACH | {"tokens": 2}
    assert intruder.is_shut_out() and webhooks(Caller(server.url, answer["token"])) == 0
    assert recovered(server, answer["recoveryCode"])


def test_logging_out_everywhere_gives_no_code_to_whoever_lacks_the_password(server):
    ada = server.register("Ada", "the old one")
    intruder = Intruder(server, ada, "the old one")
    answer = ada.mutate("logOut", ENDED, everywhere=True)
    assert (answer["ended"], answer["recoveryCode"]) == (ONE_OF_EACH | {"tokens": 2}, None)
    assert intruder.is_shut_out() and name_of(ada) is None
    assert webhooks(log_in(server, "Ada", "the old one")) == 0


def test_a_guest_has_the_new_code_before_they_are_signed_out(server):
    ada = server.register("Ada")
    intruder = Intruder(server, ada)
    assert ada.mutate("logOut", ENDED, everywhere=True)["ended"] == ONE_OF_EACH
    assert intruder.is_shut_out() and webhooks(ada) == 0
    code = ada.mutate("logOut", ENDED, everywhere=True)["recoveryCode"]  # the first was lost
    assert refusal(ada, "logOut") is None and name_of(ada) is None
    assert name_of(recovered(server, code)) == "Ada"
