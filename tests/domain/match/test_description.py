import json

import pytest

from domain.game import events
from domain.game.dice import Face
from domain.game.events import FinishReason, KeepCause, ShownFace, Standing
from domain.match.description import describe
from domain.match.entry import decode_entry
from domain.match.event_types import EVENT_TYPES
from tests.golden.make import GOLDEN
from tests.support.records import as_bytes

SKULL, SIX = ShownFace("green1", Face.SKULL), ShownFace("pink2", Face.SIX)


def test_every_type_of_event_is_one_sentence_on_one_line():
    records = [json.loads(path.read_bytes()) for path in GOLDEN.glob("*/*.json")]
    entries = [decode_entry(as_bytes(event)) for record in records for event in record["events"]]
    assert {entry.type for entry in entries} == set(EVENT_TYPES)
    for text in (describe(entry.event) for entry in entries):
        assert text.isprintable() and text[0].isupper() and text.endswith("."), text


@pytest.mark.parametrize(
    ("event", "text"),
    [
        (events.DiceRolled(1, (SIX, SKULL)), "Seat 1 rolled pink2 (6) and green1 (skull)."),
        (events.DiceKept(0, (SIX,), KeepCause.CHOICE), "Seat 0 kept pink2 (6)."),
        (
            events.DiceKept(0, (SKULL,), KeepCause.SKULL),
            "Seat 0 had to put green1 (skull) in the tray.",
        ),
        (
            events.DieRerolled(0, "blue1", "blue1", Face.TWO),
            "Seat 0 used blue1 to reroll itself and got 2.",
        ),
        (events.BonusDieTaken(2, None), "Seat 2 got no bonus die: the supply is empty."),
        (
            events.MatchFinished(
                FinishReason.TURN_LIMIT,
                (Standing(0, 1, 9, 5), Standing(1, 3, 0, 5), Standing(2, 1, 9, 5)),
            ),
            "The match ended at the turn limit. Seats 0 and 2 shared the win.",
        ),
    ],
)
def test_wording(event, text):
    assert describe(event) == text
