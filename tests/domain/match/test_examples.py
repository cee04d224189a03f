"""Six whole matches, computed by a separate implementation of the rules."""

import json
from pathlib import Path

import pytest

from domain.game.rules import GameLength, RuleSet
from tests.support.rules import legal_moves
from tests.support.second_versions import pin
from tests.support.table import Table

EXAMPLES = sorted((Path(__file__).parents[2] / "data" / "examples").glob("*.jsonl"))


def as_in_the_examples(position):
    return {
        "turn": position.turn,
        "seat": position.active_seat,
        "phase": position.phase,
        "top": list(position.top_row),
        "bottom": list(position.bottom_row),
        "pile": position.pile_size,
        "markers": [seat.marker for seat in position.seats],
        "cards": [list(seat.cards) for seat in position.seats],
        "dice": [
            [f"{die.code} {die.status} {die.face or ''}".strip() for die in seat.dice]
            for seat in position.seats
        ],
    }


def test_all_six_examples_are_there():
    assert len(EXAMPLES) == 6


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_replays_exactly(path, monkeypatch):
    pin(monkeypatch, rules=1, chance=1)
    start, *steps, end = map(json.loads, path.read_text().splitlines())
    table = Table.started(
        match_id=start["matchId"],
        seed=bytes.fromhex(start["seed"]),
        players=start["players"],
        entropy=start["entropy"],
        rules=RuleSet(start["rules"]),
        length=GameLength(start["length"]),
    )
    expected = start["position"]
    assert table.match.commitment == start["commitment"]
    assert as_in_the_examples(table.position) == expected

    for line, step in enumerate(steps, start=2):
        listed = [str(move) for move in legal_moves(table.position)]
        assert len(listed) == step["legal"], f"line {line}"
        if step["move"].startswith("resign"):
            table.play("resign", seat=int(step["move"].split()[1]))
        else:
            assert step["move"] in listed, f"line {line}"
            table.play(step["move"])
        expected |= step["changes"]
        assert as_in_the_examples(table.position) == expected, f"line {line}"

    standings = table.match.result.standings
    assert [standing.points for standing in standings] == end["scores"]
    assert [standing.rank for standing in standings] == end["ranks"]
    assert table.match.revealed_seed == start["seed"]
