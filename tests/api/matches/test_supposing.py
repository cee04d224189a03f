import pytest

from domain.match.plays import plays_in
from tests.support.api import Game
from tests.support.records import finished_table
from tests.support.stored import save

BOARD = """
    turn activeSeat phase hasRolled hasEarnedRoll hasClaimed legalMoves { notation }
    supply { count } seats { points dice { code status face } } bottomRow { markedBy }
"""
AFTER = """query($id: ID!, $version: Int, $moves: [String!]!) {
    match(id: $id) { board(version: $version) { after(moves: $moves) { %s } } }
}"""


def after(server, match_id, version, moves, selection=BOARD):
    answer = server.anonymous().post(AFTER % selection, id=match_id, version=version, moves=moves)
    if "errors" in answer:
        return answer["errors"][0]["extensions"]
    return answer["data"]["match"]["board"]["after"]


def test_a_move_gives_the_board_that_playing_it_gave_unless_it_reveals_something(sqlite_server):
    table, anyone = finished_table(), sqlite_server.anonymous()
    save(sqlite_server.services.store, table)
    kinds = {
        (type(play.move), play.before.pile_size > 0): play for play in plays_in(table.entries)[0]
    }
    assert len(kinds) > 12
    for play in kinds.values():
        supposed = after(sqlite_server, table.id, play.entries[0].version - 1, [str(play.move)])
        if {"dice-rolled.1", "die-rerolled.1", "card-drawn.1"} & {e.type for e in play.entries}:
            assert (supposed["code"], supposed["reason"]) == ("INVALID_INPUT", "move-needs-chance")
        else:
            real = anyone.match(table.id, f"board(version: {play.entries[-1].version}) {{{BOARD}}}")
            assert supposed == real["board"]


@pytest.mark.parametrize("rated", [True, False])
def test_advice_is_for_the_supposed_position_and_nothing_is_played(sqlite_server, rated):
    game = Game([sqlite_server.register(name) for name in ("Ada", "Bob")], rated=rated)
    game.play("roll")
    [seat] = [
        seat["dice"]
        for seat in game.mover.match(game.id, "board { seats { dice { code face } } }")["board"][
            "seats"
        ]
        if seat["dice"][0]["face"]
    ]
    moves, asked = [f" KEEP {die['code']}" for die in seat], "version phase suggestedMove { kind }"
    now, later = (after(sqlite_server, game.id, None, each, asked) for each in ([], moves))
    assert (now["phase"], later["phase"], later["version"]) == ("ROLLING", "CLAIMING", game.version)
    if rated:
        assert now["suggestedMove"] is later["suggestedMove"] is None
    else:
        assert now["suggestedMove"] != later["suggestedMove"] is not None

    for version, moves, reason in [
        (None, ["end"], "wrong-phase"),
        (None, ["jump"], "unknown-move"),
        (None, ["resign", "end"], "game-over"),
        (None, ["end"] * 51, "too-many-moves"),
        (game.version - 1, ["roll"], "nobody-can-move"),
    ]:
        assert after(sqlite_server, game.id, version, moves)["reason"] == reason
    assert game.mover.match(game.id, "version")["version"] == game.version
