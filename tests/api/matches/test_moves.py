import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from domain.game.rules import GameLength
from domain.match.fairness import chance_for
from tests.support.api import Game

PARTS = "notation kind card promote die dice target face color colors"
BOARD = f"board {{ activeSeat legalMoves {{ {PARTS} }} }}"
TYPED = {
    "MARK": ("placeMarker", ["card"]),
    "REMOVE": ("removeCard", ["card"]),
    "ROLL": ("rollDice", []),
    "KEEP": ("keepDice", ["dice"]),
    "SWAP": ("swapDie", ["die", "color"]),
    "REROLL": ("rerollDie", ["die", "target"]),
    "ADJUST": ("adjustDie", ["die", "target", "face"]),
    "CLAIM": ("claimCard", ["card", "promote"]),
    "BONUS": ("takeBonusDie", ["color"]),
    "RETURN": ("returnDice", ["dice"]),
    "TRADE": ("tradeDie", ["die", "colors"]),
    "EXCHANGE": ("exchangeDie", ["die"]),
    "END": ("endTurn", []),
}


def two_player_game(server, **options):
    return Game([server.register("Ada"), server.register("Bo")], **options)


def test_each_typed_mutation_makes_the_move_that_its_parts_describe(sqlite_server):
    selection = f"refusal {{ message }} events {{ move }} match {{ {BOARD} }}"
    players = [sqlite_server.register("Ada"), sqlite_server.register("Bo")]
    untried, board = set(TYPED), None
    while untried:
        if not (board and board["legalMoves"]):
            game = Game(players)
            board = players[0].match(game.id, BOARD)["board"]
        moves = board["legalMoves"]
        move = game.random.choice([each for each in moves if each["kind"] in untried] or moves)
        mutation, parts = TYPED[move["kind"]]
        input = {part: move[part] for part in parts}

        payload = players[board["activeSeat"]].mutate(mutation, selection, matchId=game.id, **input)

        assert payload["refusal"] is None
        assert payload["events"][0]["move"] == move["notation"]
        untried.discard(move["kind"])
        board = payload["match"]["board"]


def test_a_player_can_resign_out_of_turn(sqlite_server):
    game = two_player_game(sqlite_server)
    mover = game.mover
    game.waiter.must("resign", matchId=game.id)
    standings = mover.match(game.id, "standings { rank player { id } }")["standings"]
    assert {"rank": 1, "player": {"id": mover.id}} in standings


def test_a_refused_move_records_nothing_and_says_why(sqlite_server):
    game = two_player_game(sqlite_server)
    for caller, move, code, says in [
        (sqlite_server.anonymous(), "roll", "UNAUTHENTICATED", "no token"),
        (sqlite_server.register("Eve"), "roll", "FORBIDDEN", "do not sit"),
        (game.waiter, "roll", "NOT_YOUR_TURN", "turn"),
        (game.mover, "end", "ILLEGAL_MOVE", "EXCHANGING"),
        (game.mover, "dance", "INVALID_INPUT", "'dance' is no move"),
    ]:
        payload = caller.mutate("playMove", matchId=game.id, move=move)
        assert payload["refusal"]["code"] == code
        assert says in payload["refusal"]["message"]
        assert (payload["events"], payload["match"]) == ([], game.match)


def test_a_double_click_moves_once(server):
    game = two_player_game(server)
    roll = {"matchId": game.id, "expectedVersion": game.version}
    with ThreadPoolExecutor(2) as pool:
        payloads = list(pool.map(lambda _: game.mover.mutate("rollDice", **roll), "12"))

    applied, refused = sorted(payloads, key=lambda payload: bool(payload["refusal"]))
    assert applied["refusal"] is None
    assert refused["refusal"]["code"] == "STALE_VERSION"
    assert refused["match"] == applied["match"]


def test_a_roll_that_is_sent_again_after_a_restart_gives_the_same_dice(database_url, serve):
    server = serve(database_url)
    game = two_player_game(server)
    mover = game.mover
    roll = {"matchId": game.id, "expectedVersion": game.version, "requestId": "roll-1"}
    first = mover.mutate("rollDice", **roll)
    game.match = first["match"]
    game.play_randomly(30)
    server.close()
    mover = mover.at(serve(database_url))

    again = mover.mutate("rollDice", **roll)

    assert again == {**first, "match": game.match}
    same_move = mover.mutate("playMove", matchId=game.id, move=" ROLL ", requestId="roll-1")
    assert same_move == again
    other_move = mover.mutate("playMove", matchId=game.id, move="resign", requestId="roll-1")
    assert other_move["refusal"]["code"] == "REQUEST_ID_REUSED"


def test_request_ids_are_each_players_own(sqlite_server):
    game = two_player_game(sqlite_server)
    game.play("roll", requestId="1")
    assert game.play("resign", game.waiter, requestId="1")["status"] == "FINISHED"


def test_nothing_readable_during_a_match_gives_the_seed_or_the_pile_away(sqlite_url, spawn):
    server = spawn(sqlite_url)
    game = two_player_game(server, length="NORMAL")
    game.play("roll")
    everything = """fairness { commitment entropy seed head } verification { message } recordUrl
        events { description hash }
        board { topRow { card { code } } bottomRow { card { code } } }"""
    readable = [
        json.dumps(game.mover.match(game.id, everything)),
        json.dumps(game.mover.mutate("playMove", matchId=game.id, move="claim A1 B1 C1")["match"]),
        httpx.get(f"{server.url}/matches/{game.id}/record.json").text,
        server.metrics(),
        server.output(),
    ]

    game.play("resign")
    seed = game.players[0].match(game.id, "fairness { seed }")["fairness"]["seed"]
    chance = chance_for(bytes.fromhex(seed), game.id, ("", ""), GameLength.NORMAL)
    deck = chance.deck()
    text = "\n".join(readable)
    assert f'"{deck[0]}"' in text
    assert not [card for card in deck[10:] if f'"{card}"' in text]
    assert seed not in text
    assert chance.key.hex() not in text


def test_a_move_waits_for_sqlites_lock_or_says_to_retry(sqlite_server):
    game = two_player_game(sqlite_server)
    document = "mutation($id: ID!) { rollDice(input: {matchId: $id}) { match { version } } }"
    path = Path(sqlite_server.database_url.removeprefix("sqlite:///"))
    with closing(sqlite3.connect(path, timeout=60)) as other, ThreadPoolExecutor() as pool:
        other.execute("BEGIN IMMEDIATE")
        blocked = pool.submit(game.mover.post, document, id=game.id)
        for probe in ("healthz", "readyz"):
            assert httpx.get(f"{sqlite_server.url}/{probe}").is_success
        extensions = blocked.result()["errors"][0]["extensions"]
        assert (extensions["code"], extensions["retryable"]) == ("UNAVAILABLE", True)
        assert game.mover.match(game.id, "version") == {"version": game.version}

        waiting = pool.submit(game.mover.query, document, id=game.id)
        other.rollback()
        assert waiting.result()["rollDice"]["match"]["version"] == game.version + 2


@pytest.mark.parametrize("name", ["dice", "cards"])
def test_the_components_can_be_queried(sqlite_server, name):
    expected = json.loads((Path(__file__).parents[2] / "data" / "components.json").read_text())[
        name
    ]
    data = sqlite_server.anonymous().query("""{ dice { color count limit }
        cards { code points requirement {
            ... on ValuesRequirement { values }
            ... on OfAKindRequirement { ofAKind: count }
            ... on MinimumSumRequirement { minimumSum: sum } } } }""")
    for offered, known in zip(data[name], expected, strict=True):
        offered |= offered.pop("requirement", None) or {}
        if "color" in offered:
            offered["color"] = offered["color"].lower()
        assert offered == {key: known[key] for key in known.keys() - {"sides", "longGameOnly"}}
