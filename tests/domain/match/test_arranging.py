import pytest

from domain.match import commands
from domain.match.bot_players import BOT_PLAYERS
from domain.match.events import CancelReason, PlayerJoined
from domain.match.options import BotLevel
from domain.match.state import MatchStatus
from domain.reasons import Reason
from domain.refusals import Refused
from tests.support.records import arranged_table, paired_table
from tests.support.table import PLAYERS, Table

ADA, BOB, CYD, OUTSIDER, ORGANIZER = PLAYERS


def reason_of(action, *arguments, **keywords):
    with pytest.raises(Refused) as refused:
        action(*arguments, **keywords)
    return refused.value.reason


def test_seats_and_entropy_are_in_the_arranged_order_whoever_accepts_first():
    table = arranged_table()
    joins = [(e.actor, e.event.seat) for e in table.entries if isinstance(e.event, PlayerJoined)]
    assert joins == [(BOB, 1), (CYD, 2), (ADA, 0)]
    assert table.match.players == (ADA, BOB, CYD)
    assert table.match.entropy == ("zero", "one", "two")


def test_the_host_is_the_player_of_seat_0_before_anyone_sits():
    match = Table.arranged([ADA, BOB]).match
    assert (match.host, match.players, match.invited) == (ADA, (), (ADA, BOB))


def test_a_tournaments_match_starts_in_one_step_that_no_player_takes():
    opening = [each for each in paired_table().entries if each.version <= 6]
    assert [each.type for each in opening[-2:]] == ["match-started.1", "turn-started.1"]
    assert {each.actor for each in opening} == {None}
    assert (opening[-1].event.deadline - opening[-1].at).total_seconds() == 600
    assert reason_of(Table, command=opening[0].command) is Reason.NO_SUCH_MATCH


@pytest.mark.parametrize(
    ("actor", "command", "reason"),
    [
        (OUTSIDER, commands.Join(), Reason.SEATS_ARE_RESERVED),
        (ORGANIZER, commands.Join(), Reason.SEATS_ARE_RESERVED),
        (OUTSIDER, commands.Decline(), Reason.SEATS_ARE_RESERVED),
        (ADA, commands.Join(), Reason.ALREADY_AT_TABLE),
        (ADA, commands.Start(), Reason.SEATS_ARE_RESERVED),
        (ADA, commands.AddBot(BotLevel.EASY), Reason.SEATS_ARE_RESERVED),
        (ADA, commands.RemovePlayer(BOB), Reason.SEATS_ARE_RESERVED),
        (ADA, commands.Cancel(), Reason.ORGANIZER_ONLY),
        (None, commands.Expel(BOB), Reason.LOBBY_NEEDS_HOST),
    ],
)
def test_nobody_changes_who_sits(actor, command, reason):
    table = Table.arranged([ADA, BOB, CYD])
    table.send(BOB, commands.Join())
    table.send(ADA, commands.Join())
    assert reason_of(table.send, actor, command) is reason


@pytest.mark.parametrize(
    ("actor", "command", "reason"),
    [
        (ADA, commands.Decline(), CancelReason.DECLINED),
        (BOB, commands.Leave(), CancelReason.DECLINED),
        (ORGANIZER, commands.Cancel(), CancelReason.HOST),
        (None, commands.Expire(), CancelReason.EXPIRED),
    ],
)
def test_what_ends_it_before_the_start_and_not_after(actor, command, reason):
    waiting, started = Table.arranged([ADA, BOB]), Table.arranged([ADA, BOB])
    waiting.send(BOB, commands.Join())
    waiting.send(actor, command)
    assert (waiting.match.status, waiting.match.cancel_reason) == (MatchStatus.CANCELLED, reason)
    started.send(BOB, commands.Join())
    started.send(ADA, commands.Join())
    assert reason_of(started.send, actor, command) is Reason.MATCH_UNDER_WAY


@pytest.mark.parametrize(
    ("players", "fields", "reason"),
    [
        ([ADA], {}, Reason.WRONG_PLAYERS),
        (PLAYERS, {}, Reason.WRONG_PLAYERS),
        ([ADA, ADA], {}, Reason.WRONG_PLAYERS),
        ([ADA, BOT_PLAYERS[BotLevel.EASY][0]], {}, Reason.BOT_CANNOT_ACCEPT),
        ([ADA, BOB], {"open_seconds": 0}, Reason.OUT_OF_RANGE),
        ([ADA, BOB], {"entropy": "é"}, Reason.BAD_ENTROPY),
    ],
)
def test_tables_that_cannot_be(players, fields, reason):
    assert reason_of(Table.arranged, players, **fields) is reason
