import copy
import json
import pickle
import random
import re
import subprocess
import sys
from dataclasses import fields

import pytest

from ciub import SIDES, Board, Client, Game, IllegalMoveError, bots
from ciub.engine import pieces
from domain.game.rulebook import Rulebook
from domain.match.plays import plays_in
from tests.support import forgeries
from tests.support.docs import blocks
from tests.support.records import finished_table, record_of, true_record
from tests.support.servers import ROOT
from tests.support.table import Table


def test_a_seed_and_its_moves_give_one_game():
    game, rng = Game(3, seed=5, rules="DESIGNER", length="SHORT"), random.Random(0)
    assert (len(game.board.top_row), len(game.board.seats), game.board.outcome()) == (4, 3, None)
    while not game.is_game_over():
        game.push(rng.choice(game.legal_moves).upper())
    again = Game(3, seed=5, rules="DESIGNER", length="SHORT")
    for move in game.move_stack:
        again.push(move)
    assert str(again.board) == str(game.board) and 1 in game.board.outcome()
    assert game.legal_moves == [] and game.board.odds() == {}
    assert str(Game().board) != str(Game().board)


def test_a_refused_move_changes_nothing_and_pop_takes_one_back():
    game = Game(seed=1)
    start = game.board
    for move, why in [("end", "EXCHANGING"), ("jump", "jump")]:
        with pytest.raises(IllegalMoveError, match=why):
            game.push(move)
    with pytest.raises(IllegalMoveError, match="would throw a die"):
        start.after("roll")
    card = start.bottom_row[0].code
    game.push(f"mark {card}")
    assert str(start.after(f"mark {card}")) == str(game.board) != str(start)
    assert game.board.bottom_row[0].marked_by == start.active_seat
    assert (game.pop(), str(game.board), game.move_stack) == (f"mark {card}", str(start), [])
    with pytest.raises(ValueError, match="2 to 4 players"):
        Game(5)


def played_on(game, moves=10_000):
    while moves and not game.is_game_over():
        game.push(bots.medium(game.board))
        moves -= 1
    return game


def test_boards_are_equal_however_they_came_about():
    game = Game(seed=1)
    assert game.board == game.board != Game(seed=2).board and game.board != str(game.board)
    game.push("roll")
    one, other = [move for move in game.legal_moves if move.startswith("keep")][:2]
    boards = {game.board.after(one, other), game.board.after(other, one), game.board.after(one)}
    assert len(boards) == 2 and pickle.loads(pickle.dumps(game.board)) == game.board


def test_a_copy_is_independent():
    game = played_on(Game(seed=1), 20)
    board, twin = game.board, copy.copy(game)
    played_on(twin, 5)
    assert game.board == board != twin.board and len(game.move_stack) == 20
    for _ in range(7):
        twin.pop()
    assert game.board == board and twin.move_stack == game.move_stack[:18]


@pytest.mark.parametrize("length", ["NORMAL", "SHORT"])
def test_a_game_from_a_board_has_fresh_dice_and_a_pile_of_unseen_cards(length):
    game = Game(3, seed=2, length=length)
    game.push(f"remove {game.board.top_row[0].code}")
    board = played_on(game, 30).board
    ends = [played_on(Game.from_board(board, seed=seed)).board for seed in (1, 1, 2, None)]
    assert ends[0] == ends[1] and len({*ends, played_on(game).board}) == 4
    for end in ends:
        cards = [card.code for card in end.top_row + end.bottom_row] + end.removed_cards
        cards += [card for seat in end.seats for card in seat.cards]
        assert len(set(cards)) == len(cards) == {"NORMAL": 27, "SHORT": 19}[end.length]
    assert Game.from_board(board).board == board and Game.from_board(ends[0]).is_game_over()
    with pytest.raises(TypeError, match=r"game\.board"):
        Game.from_board(game)


def test_the_servers_bots_and_the_sides_have_names():
    board = Game(seed=1).board
    assert {getattr(bots, name)(board) for name in bots.__all__} <= set(board.legal_moves)
    assert SIDES["white"] == ("1", "2", "3", "4", "swap", "swap") and set(SIDES) == set(
        board.supply
    )


def test_the_pages_search_bot_beats_easy():
    [source] = [each for each in blocks("docs/engine.md", "python") if "from_board" in each]
    exec(source, names := {})
    random.seed(0)
    wins = 0
    for number in range(6):
        game, seat = Game(seed=number, length="SHORT"), number % 2
        while not game.is_game_over():
            game.push(
                (names["search"] if game.board.active_seat == seat else bots.easy)(game.board)
            )
        wins += game.board.outcome()[seat] == 1
    assert wins >= 5 and len(source.splitlines()) < 50


def test_a_position_from_a_record_in_any_form(tmp_path):
    table = finished_table()
    raw, play = record_of(table), next(p for p in plays_in(table.entries)[0] if p.entries[1:])
    (tmp_path / "match.json").write_bytes(raw)
    line = {"cursor": "x", "record": json.loads(raw)}
    for source in (raw, raw.decode(), line["record"], line, tmp_path / "match.json"):
        board = Board.from_record(source, play.entries[0].version)
        assert str(board) == str(Board(play.after, Rulebook()))
    assert Board.from_record(raw).outcome() == [each.rank for each in table.match.result.standings]
    assert Board.from_record(record_of(Table.started())).turn == 1

    forgeries.change_a_face(forged := true_record())
    for arguments, why in [
        ([forged], "INVALID"),
        (["missing.json"], "cannot be read"),
        ([raw, 1], "has not started"),
        ([raw, 0], "from 1 to"),
    ]:
        with pytest.raises(ValueError, match=why):
            Board.from_record(*arguments)


def test_it_loads_nothing_of_the_server():
    script = "from ciub import Game; Game().board.odds(); import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    unwanted = {"api", "infra", "projections", "httpx", "click", "sqlalchemy", "strawberry"}
    assert unwanted.isdisjoint(loaded)


@pytest.mark.parametrize("rules", ["STANDARD", "DESIGNER"])
def test_a_function_sees_on_a_server_what_it_would_see_offline(sqlite_server, rules):
    seen = []

    def choose(board):
        seen.append(board)
        return "resign" if len(seen) == 45 else bots.champion(board)

    with Client(sqlite_server.url) as ada, Client(sqlite_server.url) as bob:
        ada.register("Ada"), bob.register("Bob")
        match = bob.join_match(ada.create_match(max_players=2, auto_start=True, rules=rules))
        while match["status"] == "PLAYING":
            match = bob.play_turn(ada.play_turn(match, choose), choose)
    plays, _ = plays_in(sqlite_server.services.store.log.read(match["id"]))
    assert seen == [Board(play.before, Rulebook()) for play in plays]


def test_a_turn_ends_quietly_when_the_opponent_resigns_meanwhile(sqlite_server):
    with Client(sqlite_server.url) as ada, Client(sqlite_server.url) as bob:
        ada.register("Ada"), bob.register("Bob")
        match = bob.join_match(ada.create_match(max_players=2, auto_start=True))
        mover, waiter = (ada, bob) if ada.is_my_turn(match) else (bob, ada)
        match = mover.play_turn(match, lambda _: waiter.play(match, "resign") and "roll")
    assert match["status"] == "FINISHED"


def test_the_pages_examples_run(sqlite_server, monkeypatch, capsys):
    monkeypatch.setenv("CIUB_URL", sqlite_server.url)
    names = {}
    for block in blocks("docs/engine.md", "python"):
        exec(block, names)
    assert "Legal moves" in capsys.readouterr().out and names["match"]["status"] == "FINISHED"


def test_the_page_names_every_public_member():
    page = (ROOT / "docs" / "engine.md").read_text(encoding="utf-8")
    public = [name for kind in (Game, Board) for name in vars(kind) if not name.startswith("_")]
    public += [
        each.name for kind in (pieces.Card, pieces.Die, pieces.Seat) for each in fields(kind)
    ]
    assert [name for name in public if not re.search(rf"[`.]{name}[`(]", page)] == []
