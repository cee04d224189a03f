from functools import partial

import pytest

from api.limits.limits import Limits
from infra.accounts.look_alikes import Skeletons, readings
from tests.support.accounts import done, log_in, name_of, refusal
from tests.support.damage import run_sql
from tests.support.play import at_once

FAMILY = "👨\u200d👩\u200d👧"


def look_alike(taken, new):
    stored = Skeletons.of(taken)
    return any(a == b for each in readings(new) for a, b in zip(each, stored, strict=True))


@pytest.mark.parametrize(
    ("taken", "new"),
    [
        ("Willow", "WiIIow"), ("WiIIow", "Willow"), ("Willow", "wiIIow"), ("Willow", "wi11ow"),
        ("alice", "AIice"), ("Easy Bot 1", "Easy bot I"),
        ("Bob", "B0B"), ("Tom", "Torn"), ("Ape", "Аре"), ("Ape", "аре"), ("Ada ❤", "Аdа ❤\ufe0f"),
    ],
)  # fmt: skip
def test_names_that_look_alike(taken, new):
    assert look_alike(taken, new)


@pytest.mark.parametrize(
    ("taken", "new"),
    [
        ("Lan", "Ian"),
        ("Ian", "Lan"),
        ("Lila", "Lily"),
        ("Zoe", "Zoë"),
        ("Mall", "MAIL"),
        ("Ада", "Ada"),
    ],
)
def test_names_that_do_not(taken, new):
    assert not look_alike(taken, new)


def test_a_look_alike_is_refused_and_named(server):
    anyone, bob = server.anonymous(), server.register("Bob")
    server.register("Willow")
    refused = anyone.mutate("register", "refusal { code message }", name="WiIIow")["refusal"]
    assert refused["code"] == "NAME_TAKEN" and "like 'Willow'" in refused["message"]
    for name in ("WiIIow", "willow", "Easy Bot l", "DeIeted player"):
        assert refusal(anyone, "register", name=name) == "NAME_TAKEN"
        assert refusal(bob, "updateAccount", name=name, isBot=True) == "NAME_TAKEN"
    assert bob.query("{ me { name isBot } }") == {"me": {"name": "Bob", "isBot": False}}


def test_of_look_alikes_at_two_replicas_one_gets_in(database_url, serve):
    callers = [serve(database_url).anonymous() for _ in range(2)] * 2
    names = ["Bill", "BiIl", "BilI", "BiII"]
    calls = [
        partial(refusal, each, "register", name=n) for each, n in zip(callers, names, strict=True)
    ]
    assert at_once(calls).count(None) == 1


def test_accounts_from_before_the_rule_keep_their_names(sqlite_server):
    for name in ("Willow", "Other"):
        sqlite_server.register(name, "secret")
    url = sqlite_server.database_url
    run_sql(url, "UPDATE accounts SET name = 'WiIIow', name_key = 'wiiiow' WHERE name = 'Other'")
    both = "SELECT shown_skeleton, key_skeleton FROM accounts WHERE name = 'Willow'"
    run_sql(url, f"UPDATE accounts SET (shown_skeleton, key_skeleton) = ({both})")

    for name in ("Willow", "WiIIow"):
        player = log_in(sqlite_server, name, "secret")
        assert name_of(player) == name
        done(player, "updateAccount", name=name)


def test_a_player_renames_themselves_a_few_times_a_day(database_url, serve):
    server = serve(database_url, limits=Limits())
    ada = server.register("Ada", "secret")
    server.register("Bob")
    assert refusal(ada, "updateAccount", name="bob") == "NAME_TAKEN"
    for name in ("ADA", "Adah", f"Ada {FAMILY}", f"Ada {FAMILY}"):
        done(ada, "updateAccount", name=name)
        assert name_of(ada) == name
    refused = ada.mutate("updateAccount", "refusal { code retryAfterSeconds }", name="Eve")[
        "refusal"
    ]
    assert refused == {
        "code": "RATE_LIMITED",
        "retryAfterSeconds": pytest.approx(8 * 3600, abs=300),
    }
    assert log_in(server, f"ada {FAMILY}", "secret").id == ada.id
    assert server.register("Ada").id != ada.id
