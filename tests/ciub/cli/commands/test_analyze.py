import json
import re

import pytest
from click.testing import CliRunner

from ciub.cli.commands.analyze import analyze
from tests.support import forgeries
from tests.support.records import as_bytes, cancelled_table, record_of, true_record
from tests.support.table import Table, lopsided_table


def run(record, *flags):
    return CliRunner().invoke(analyze, ["-", *flags], input=record, catch_exceptions=False)


def test_it_prints_seats_moments_and_turns_in_the_words_of_the_table():
    record = record_of(lopsided_table())
    analysis, text = json.loads(run(record, "--json").stdout), run(record).stdout
    seats, *choices, throws, turns, note = (part.splitlines() for part in text.split("\n\n"))
    assert [int(line.split()[3]) for line in seats[1:]] == [
        round(seat["accuracy"]) for seat in analysis["seats"]
    ]
    for lines, seat in zip(choices, analysis["seats"], strict=True):
        for place, mistake in enumerate(seat["mistakes"]):
            where, played, better = lines[1 + 3 * place :][:3]
            assert where == f"  Turn {mistake['turn']} (version {mistake['version']})"
            assert re.fullmatch(r"    Played: [A-Z].* \([<>]?\d+% to win\)", played)
            assert better.startswith("    Better: ")
    assert "of throws are at least as" in throws[-1]
    assert not re.search(r"(white|yellow|orange|pink|green|purple|blue)\d", text)
    assert len(turns) - 1 == lopsided_table().position.turn and "method 2" in note[-1]


def forged():
    forgeries.change_a_face(record := true_record())
    return as_bytes(record)


@pytest.mark.parametrize(
    ("record", "why"),
    [
        (lambda: record_of(Table.started()), "has not ended"),
        (lambda: record_of(cancelled_table()), "was cancelled"),
        (forged, "INVALID"),
        (bytes, "empty"),
    ],
)
def test_only_a_true_and_finished_record_is_analysed(record, why):
    result = run(record())
    assert (result.exit_code, result.stdout, why in result.stderr) == (1, "", True)
