import pytest
from msgspec.structs import replace

from domain.match import commands
from domain.match.bot_players import BOT_PLAYERS
from domain.match.events import CancelReason
from domain.match.options import MAX_TURN_SECONDS, BotLevel, Options
from domain.match.state import MatchStatus
from domain.refusals import Refused
from tests.support.table import PLAYERS, Table

HOST, GUEST, THIRD, FOURTH, STRANGER = PLAYERS


def lobby(*guests, **options):
    table = Table(**options)
    for guest in guests:
        table.send(guest, commands.Join())
    return table


def refusal(table, actor, command):
    with pytest.raises(Refused) as refused:
        table.send(actor, command)
    return refused.value.code


def test_the_host_takes_seat_0_and_guests_follow_in_order():
    match = lobby(THIRD, GUEST).match
    assert (match.status, match.players) == (MatchStatus.OPEN, (HOST, THIRD, GUEST))


@pytest.mark.parametrize(
    "options",
    [
        {"max_players": 1},
        {"max_players": 5},
        {"turn_seconds": 4},
        {"turn_seconds": MAX_TURN_SECONDS + 1},
    ],
    ids=str,
)
def test_options_out_of_range_are_refused(options):
    with pytest.raises(Refused, match="must be from"):
        Table(**options)


@pytest.mark.parametrize("entropy", ["x" * 65, "two\nlines", "ciúb", "\x7f"])
def test_entropy_is_short_printable_ascii(entropy):
    assert refusal(lobby(), GUEST, commands.Join(entropy)) == "INVALID_INPUT"
    assert refusal(lobby(GUEST), HOST, commands.Start(entropy)) == "INVALID_INPUT"


def test_every_seat_s_entropy_changes_the_deal():
    entropies = [["", ""], ["a", ""], ["", "a"]]
    assert len({Table.started(entropy=each).position.displayed for each in entropies}) == 3


@pytest.mark.parametrize(
    ("actor", "command", "code"),
    [
        (GUEST, commands.Join(), "ALREADY_JOINED"),
        (THIRD, commands.Join(), "MATCH_FULL"),
        (HOST, commands.AddBot(BotLevel.EASY), "MATCH_FULL"),
        (GUEST, commands.AddBot(BotLevel.EASY), "FORBIDDEN"),
        (GUEST, commands.Start(), "FORBIDDEN"),
        (GUEST, commands.Cancel(), "FORBIDDEN"),
        (GUEST, commands.RemovePlayer(HOST), "FORBIDDEN"),
        (HOST, commands.RemovePlayer(HOST), "INVALID_INPUT"),
        (HOST, commands.RemovePlayer(STRANGER), "NOT_FOUND"),
        (STRANGER, commands.Leave(), "FORBIDDEN"),
        (HOST, commands.Play("roll"), "WRONG_STATUS"),
        (HOST, commands.Create(Options()), "WRONG_STATUS"),
        (HOST, commands.Expire(), "FORBIDDEN"),
        (None, commands.Start(), "FORBIDDEN"),
        (None, commands.TimeOut(), "WRONG_STATUS"),
    ],
)
def test_what_a_full_lobby_refuses(actor, command, code):
    assert refusal(lobby(GUEST, max_players=2), actor, command) == code


@pytest.mark.parametrize(
    ("actor", "command", "code"),
    [
        (THIRD, commands.Join(), "WRONG_STATUS"),
        (GUEST, commands.Leave(), "WRONG_STATUS"),
        (HOST, commands.Start(), "WRONG_STATUS"),
        (HOST, commands.Cancel(), "WRONG_STATUS"),
        (HOST, commands.RemovePlayer(GUEST), "WRONG_STATUS"),
        (HOST, commands.AddBot(BotLevel.EASY), "WRONG_STATUS"),
        (None, commands.Expire(), "WRONG_STATUS"),
        (HOST, commands.TimeOut(), "FORBIDDEN"),
        (STRANGER, commands.Play("resign"), "FORBIDDEN"),
    ],
)
def test_what_a_running_match_refuses(actor, command, code):
    assert refusal(Table.started(), actor, command) == code


def test_the_host_cannot_start_alone():
    assert refusal(lobby(), HOST, commands.Start()) == "WRONG_STATUS"


def test_later_seats_move_up_when_a_guest_leaves_and_the_guest_may_return():
    table = lobby(GUEST, THIRD)
    table.send(GUEST, commands.Leave())
    table.send(GUEST, commands.Join())
    assert table.match.players == (HOST, THIRD, GUEST)


def test_a_removed_player_stays_out():
    table = lobby(GUEST)
    table.send(HOST, commands.RemovePlayer(GUEST))
    assert refusal(table, GUEST, commands.Join()) == "FORBIDDEN"


def test_a_table_can_start_by_filling_up_and_is_then_full_to_latecomers():
    table = lobby(GUEST, max_players=2, auto_start=True)
    assert table.match.status is MatchStatus.PLAYING
    assert refusal(table, THIRD, commands.Join()) == "MATCH_FULL"


def test_bots_of_one_level_are_different_players_and_make_a_match_unrated():
    table = lobby()
    for _ in range(3):
        table.send(HOST, commands.AddBot(BotLevel.EASY))
    started, _ = table.send(HOST, commands.Start())
    assert (len(set(started.players)), started.rated) == (4, False)


def test_a_level_can_run_out_of_bots_if_one_is_the_host():
    host, *others = BOT_PLAYERS[BotLevel.EASY]
    assert refusal(lobby(*others, host=host), host, commands.AddBot(BotLevel.EASY)) == "MATCH_FULL"


@pytest.mark.parametrize(
    ("actor", "command", "reason"),
    [
        (HOST, commands.Cancel(), CancelReason.HOST),
        (HOST, commands.Leave(), CancelReason.HOST),
        (None, commands.Expire(), CancelReason.EXPIRED),
        (None, commands.Cancel(), CancelReason.OPERATOR),
    ],
)
def test_cancelling_reveals_the_seed_and_is_final(actor, command, reason):
    table = lobby(GUEST)
    table.send(actor, command)
    assert (table.match.status, table.match.cancel_reason) == (MatchStatus.CANCELLED, reason)
    assert table.match.revealed_seed == table.seed.hex()
    assert refusal(table, actor, command) == "WRONG_STATUS"
    assert refusal(table, THIRD, commands.Join()) == "WRONG_STATUS"


def test_an_operator_can_cancel_a_running_match():
    table = Table.started().play_randomly(5)
    table.send(None, commands.Cancel())
    assert (table.match.on_turn, table.match.deadline, table.match.result) == (None, None, None)
    assert refusal(table, HOST, commands.Play("roll")) == "WRONG_STATUS"


def test_a_match_under_newer_rules_is_not_played_by_these():
    table = Table.started()
    table.match = replace(table.match, rules_version=99)
    with pytest.raises(Refused, match="newer release"):
        table.play("roll")
