"""`playMoves`, and what a board says so that a client can stage a turn."""

import pytest

from ciub import Client, Refused
from tests.support.api import Game
from tests.support.play import against_bots
from tests.support.waiting import eventually
from tests.support.wire import EVENTS

PAYLOAD = """
    refusal { code message reason parameters { name value } }
    events { version hash move requestId at } match { version }
"""
BOARD = "id phase diceToReturn legalMoves { notation description isChance }"


def rolled(server):
    game = Game([server.register("Ada"), server.register("Bo")], rated=False)
    game.play("roll")
    legal = [move["notation"] for move in game.match["board"]["legalMoves"]]
    return game, [move for move in legal if move.startswith("keep")]


def send(game, moves, player=None, **input):
    return (player or game.mover).mutate(
        "playMoves", PAYLOAD, matchId=game.id, moves=moves, **input
    )


def test_moves_are_ordinary_events_of_one_commit_and_safe_to_repeat(server, serve):
    game, keeps = rolled(server)
    moves = [*keeps, "bonus pink", "end"]
    with game.waiter.subscription(EVENTS, id=game.id) as followed:
        played = send(game, moves, expectedVersion=game.version, requestId="turn")
        last = played["match"]["version"]
        assert [next(followed)["version"] for _ in range(last)] == list(range(1, last + 1))
    assert [event["move"] for event in played["events"] if event["move"]] == moves
    assert len({(event["at"], event["requestId"]) for event in played["events"]}) == 1

    elsewhere = game.mover.at(serve(server.database_url))
    for player in (game.mover, elsewhere):
        assert send(game, moves, player, expectedVersion=game.version, requestId="turn") == played
    for others in (moves[:-1], [*moves, "roll"]):
        assert send(game, others, requestId="turn")["refusal"]["code"] == "REQUEST_ID_REUSED"
    game.play("resign")
    assert elsewhere.match(game.id, "verification { valid }")["verification"]["valid"]


@pytest.mark.parametrize(
    ("rest", "index", "reason"),
    [
        (["claim A1"], 1, "wrong-phase"),
        (["dance"], 1, None),
        (["roll", "end"], 1, "chance-move-not-last"),
        (["KEEPS", "bonus pink", "end", "roll"], 7, "not-your-turn"),
    ],
)
def test_a_refusal_names_the_move_and_records_none(sqlite_server, rest, index, reason):
    game, (first, *others) = rolled(sqlite_server)
    moves = [first, *(others + rest[1:] if rest[0] == "KEEPS" else rest)]
    answer = send(game, moves)
    refusal = answer["refusal"]
    assert {"name": "index", "value": str(index)} in refusal["parameters"]
    assert refusal["message"].startswith(f"moves[{index}]: ") and reason in (
        None,
        refusal["reason"],
    )
    assert (answer["events"], answer["match"]["version"]) == ([], game.version)


def test_the_number_of_moves_and_the_version_are_checked(sqlite_server):
    game, keeps = rolled(sqlite_server)
    for moves in ([], ["nonsense"] * 51):
        assert send(game, moves)["refusal"]["reason"] == "wrong-number-of-moves"
    assert send(game, keeps, expectedVersion=1)["refusal"]["code"] == "STALE_VERSION"
    assert send(game, [keeps[0], "roll"])["refusal"] is None


def test_a_board_has_one_id_for_each_position_and_words_for_each_move(sqlite_server):
    game, keeps = rolled(sqlite_server)
    other = Game(game.players)

    def board(match_id, of="board", *moves):
        inner = f"after(moves: {list(moves)}) {{ {BOARD} }}".replace("'", '"')
        return game.mover.match(match_id, f"board: {of} {{ {inner} }}")["board"]["after"]

    now, earlier = board(game.id), f"board(version: {game.version})"
    boards = [now, board(other.id), board(game.id, "board(version: 5)")]
    boards += [board(game.id, "board", *moves) for moves in (keeps[:1], keeps[1:2], keeps[:2])]
    assert len({each["id"] for each in boards}) == len(boards)
    assert {move["description"][:15] for move in now["legalMoves"]} <= {
        "Keep the white ",
        "Swap the white ",
    }
    assert [move["description"] for move in boards[3]["legalMoves"] if move["isChance"]] == [
        "Roll the dice"
    ]
    assert board(game.id, "board", *keeps, "bonus white")["diceToReturn"] == 1
    game.play(keeps[0])
    assert board(game.id, earlier) == now and board(game.id)["id"] != now["id"]


def test_the_servers_bots_send_their_moves_together(sqlite_server):
    ada = sqlite_server.register("Ada")
    match_id = against_bots(ada, "MEDIUM", "MEDIUM")
    ada.must("resign", matchId=match_id)
    events = "events(first: 200) { move at }"
    eventually(lambda: len(ada.match(match_id, events)["events"]) == 200)
    times = [each["at"] for each in ada.match(match_id, events)["events"] if each["move"]]
    assert len(set(times)) < 0.8 * len(times)


def test_the_client_stages_a_turn_and_is_not_put_off_by_given_time(sqlite_server):
    with Client(sqlite_server.url) as ada, Client(sqlite_server.url) as bo:
        ada.register("Ada")
        bo.register("Bo")
        match = bo.join_match(ada.create_match(max_players=2, auto_start=True))
        mover, waiter = (ada, bo) if ada.is_my_turn(match) else (bo, ada)

        def choose(board):
            if board.phase == "CLAIMING":
                waiter.give_time(match)
            return board.legal_moves[0]

        assert waiter.is_my_turn(mover.play_turn(match, choose))
        events = sqlite_server.anonymous().match(match["id"], "events { move requestId }")["events"]
        requests = [each["requestId"] for each in events if each["move"]]
        assert len(set(requests)) < len(requests)
        with pytest.raises(Refused, match=r"moves\[1\]"):
            waiter.play_moves(match["id"], ["resign", "end"])
