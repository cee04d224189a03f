from datetime import timedelta

import pytest

from domain.game.events import FinishReason, PlayerTimedOut
from domain.match import commands
from domain.refusals import Refused
from tests.support.table import Table

MINUTE = timedelta(seconds=60)


def test_a_turn_s_clock_starts_with_the_turn_and_moves_do_not_reset_it():
    table = Table.started(turn_seconds=60)
    deadline = table.now + MINUTE
    while table.position.turn == 1:
        assert table.match.deadline == deadline
        table.play_randomly(1)
    assert table.match.deadline == table.now + MINUTE


def test_nobody_times_out_before_the_deadline():
    with pytest.raises(Refused, match="has not run out"):
        Table.started(turn_seconds=60).send(None, commands.TimeOut())


def test_a_player_who_times_out_leaves_as_if_resigning():
    late, resigning = (Table.started(players=3, turn_seconds=60) for _ in range(2))
    late.now += MINUTE
    assert isinstance(late.send(None, commands.TimeOut())[0], PlayerTimedOut)
    resigning.play("resign")
    assert late.position == resigning.position


def test_one_deadline_times_out_one_player():
    table = Table.started(players=3, turn_seconds=60)
    table.now += 10 * MINUTE
    table.send(None, commands.TimeOut())
    with pytest.raises(Refused, match="has not run out"):
        table.send(None, commands.TimeOut())


def test_a_time_out_can_end_the_match_which_stops_the_clock_and_reveals_the_seed():
    table = Table.started(turn_seconds=60)
    table.now += MINUTE
    table.send(None, commands.TimeOut())
    assert table.match.result.reason is FinishReason.ONE_PLAYER_LEFT
    assert (table.match.deadline, table.match.revealed_seed) == (None, table.seed.hex())


def test_a_restarted_clock_gives_a_whole_turn_and_changes_nothing_else():
    table = Table.started(turn_seconds=60)
    position = table.position
    table.now += 10 * MINUTE
    table.send(None, commands.RestartClock())
    assert (table.match.deadline, table.position) == (table.now + MINUTE, position)
