"""Matches under different versions of the rules and of chance, side by side."""

import json

import pytest

from domain.game.cards import CARDS
from domain.game.events import CardClaimed
from domain.game.rules import GameLength
from domain.match.versions import current_versions
from domain.record.verification import Outcome, verify_record
from domain.refusals import Refused
from tests.golden.make import GOLDEN
from tests.support import second_versions
from tests.support.records import as_bytes, rechain, record_of
from tests.support.second_versions import SECOND
from tests.support.table import Table

NEWER = [(SECOND, 1), (1, SECOND), (SECOND, SECOND)]


@pytest.fixture
def start(monkeypatch):
    """Starts the same match under any versions. New matches then go on pinning those."""
    second_versions.register(monkeypatch)

    def start(rules, chance):
        second_versions.pin(monkeypatch, rules, chance)
        return Table.started(25, length=GameLength.SHORT)

    return start


def outcome(record):
    return verify_record(record).outcome


def extra_points(table):
    claims = [entry.event for entry in table.entries if isinstance(entry.event, CardClaimed)]
    return {claim.points - CARDS[claim.card].points for claim in claims}


def test_new_matches_pin_versions_that_exist():
    assert current_versions().are_known


@pytest.mark.parametrize(("rules", "chance"), NEWER)
def test_an_old_and_a_new_match_play_and_verify_side_by_side(start, rules, chance):
    old, new = start(1, 1), start(rules, chance)
    assert (new.position.displayed == old.position.displayed) is (chance == 1)

    while not (old.match.has_ended and new.match.has_ended):
        old.play_randomly(1)
        new.play_randomly(1)

    assert (new.match.rules_version, new.match.chance_version) == (rules, chance)
    assert (extra_points(old), extra_points(new)) == ({0}, {int(rules == SECOND)})
    assert outcome(record_of(old)) is outcome(record_of(new)) is Outcome.VALID


def test_each_match_is_refused_by_its_own_rules(start):
    old, new = start(1, 1), start(SECOND, 1)
    assert old.play("roll")
    with pytest.raises(Refused, match="roll belongs to the ROLLING phase"):
        new.play("roll")


def test_released_records_still_verify(start):
    start(SECOND, SECOND)
    assert {outcome(path.read_bytes()) for path in GOLDEN.glob("*/*.json")} == {Outcome.VALID}


@pytest.mark.parametrize("member", ["rulesVersion", "chanceVersion"])
@pytest.mark.parametrize("claimed", [1, 0, -1])
def test_a_record_cannot_claim_another_version(start, member, claimed):
    record = json.loads(record_of(start(SECOND, SECOND).play_randomly()))
    record["events"][0]["data"][member] = claimed
    assert outcome(as_bytes(rechain(record))) is Outcome.INVALID


@pytest.mark.parametrize(("rules", "chance"), NEWER)
def test_a_release_without_a_version_says_so(start, monkeypatch, rules, chance):
    running, finished = start(rules, chance), start(rules, chance).play_randomly()
    monkeypatch.undo()

    assert outcome(record_of(finished)) is Outcome.UNREADABLE
    with pytest.raises(Refused, match="need a newer release"):
        running.play("resign")
