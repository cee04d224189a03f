import json

import pytest
from click.testing import CliRunner

from ciub.cli.commands.analyze import analyze
from tests.support import forgeries
from tests.support.records import as_bytes, cancelled_table, record_of, true_record
from tests.support.table import Table, lopsided_table


def run(record, *flags):
    return CliRunner().invoke(analyze, ["-", *flags], input=record, catch_exceptions=False)


def test_it_prints_seats_moments_and_turns():
    record = record_of(lopsided_table())
    analysis = json.loads(run(record, "--json").stdout)
    seats, moments, turns, note = (part.splitlines() for part in run(record).stdout.split("\n\n"))
    assert [[float(word) for word in line.split()[3:]] for line in seats[1:]] == [
        [seat["luck"], seat["loss"]] for seat in analysis["seats"]
    ]
    for line, moment in zip(moments[1:], analysis["moments"], strict=True):
        assert int(line.split()[0]) == moment["version"]
        assert (moment["betterMove"] or "the chance of a throw") in line
    assert len(turns) - 1 == lopsided_table().position.turn and "method 1" in note[0]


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
