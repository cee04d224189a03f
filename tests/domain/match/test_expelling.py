import pytest

from domain.game.events import PlayerExpelled
from domain.match.commands import Expel, Join
from domain.match.departures import Departure
from domain.refusals import Refused
from tests.support.table import PLAYERS, Table


@pytest.mark.parametrize("seat", range(3))
def test_an_expelled_player_leaves_just_as_one_who_resigns(seat):
    resigned, expelled = (Table.started(players=3).play_randomly(15) for _ in range(2))
    departure, *rest = resigned.play("resign", seat)
    assert expelled.send(None, Expel(PLAYERS[seat])) == [
        PlayerExpelled(seat, departure.dice),
        *rest,
    ]
    assert expelled.position == resigned.position
    assert [table.match.departure_of(seat) for table in (resigned, expelled)] == [
        Departure.RESIGNED,
        Departure.EXPELLED,
    ]


def test_only_the_server_expels_and_only_someone_who_is_there():
    host, guest, third, stranger, _ = PLAYERS
    lobby, game = Table(), Table.started(players=3)
    lobby.send(guest, Join())
    game.play("resign", 2)
    for table, actor, player, cause in (
        (game, host, guest, "only the server"),
        (game, None, stranger, "does not sit"),
        (game, None, third, "has left"),
        (lobby, None, host, "needs its host"),
    ):
        with pytest.raises(Refused, match=cause):
            table.send(actor, Expel(player))
