"""A database from before a change of an event's shape, opened by the release after it.

No shape has changed yet, so the old one is made up: `dice-rolled.0` had a map of die to face.
"""

import json

import pytest

from domain.game.events import DiceRolled
from domain.match.event_types import UPCASTERS
from domain.match.evolve import replay
from domain.match.face_tally import FaceTally
from domain.record.record import build_record
from domain.record.verification import Outcome, verify_record
from infra.errors import DamagedMatch
from infra.event_log import EventRow
from infra.maintenance.audit import audit_matches
from tests.support.records import as_bytes, first, rechain, record_of
from tests.support.stored import save_seeds
from tests.support.table import Table

TABLE = Table.started().play_randomly(30)


def from_a_map_of_faces(data):
    dice = [{"die": die, "face": face} for die, face in data["faces"].items()]
    return "dice-rolled.1", {"seat": data["seat"], "dice": dice}


@pytest.fixture
def old_events(store):
    record = json.loads(record_of(TABLE))
    for event in record["events"]:
        if event["type"] == "dice-rolled.1":
            event["type"] = "dice-rolled.0"
            event["data"]["faces"] = {d["die"]: d["face"] for d in event["data"].pop("dice")}
    events = rechain(record)["events"]
    save_seeds(store, TABLE)
    store.log.append([EventRow(TABLE.id, e["version"], e["type"], as_bytes(e)) for e in events])
    return events


@pytest.fixture
def upcaster(monkeypatch):
    monkeypatch.setitem(UPCASTERS, "dice-rolled.0", from_a_map_of_faces)


def test_without_an_upcaster_an_old_event_is_an_error(store, old_events):
    with pytest.raises(DamagedMatch):
        store.log.read(TABLE.id)


def test_old_events_replay_and_are_found_by_type(store, old_events, upcaster):
    match = replay(store.log.read(TABLE.id))
    assert (match.position, match.head) == (TABLE.position, old_events[-1]["hash"])
    rolls = [entry.event for entry in TABLE.entries if isinstance(entry.event, DiceRolled)]
    assert (
        [row.decode().event for _, row in store.log.tail_rows(0, 99, [DiceRolled])] == rolls != []
    )


def test_an_old_match_goes_on_and_verifies_with_its_old_events_unchanged(
    store, old_events, upcaster
):
    table = Table.started()
    table.match, table.entries = replay(store.log.read(TABLE.id)), []
    table.play_randomly(30).play("resign")
    store.log.append([EventRow.of(table.id, entry) for entry in table.entries])

    raw = build_record([row.stored for row in store.log.rows(table.id)])
    record = json.loads(raw)
    assert record["events"][: len(old_events)] == old_events
    assert first(record, "dice-rolled.1")["version"] > len(old_events)
    assert verify_record(raw, head=old_events[-1]["hash"]).outcome is Outcome.VALID
    assert [each.outcome for each in audit_matches(store, FaceTally())] == [Outcome.VALID]

    del first(record, "dice-rolled.0")["data"]["faces"]
    assert "shape of dice-rolled.0" in verify_record(as_bytes(rechain(record))).message
