"""Whole turns a second, with a request for each move and with `playMoves`."""

import random
import time
from collections.abc import Callable

from benchmarks.harness import Bench, ratios, report, report_ratio, spread
from ciub import Board, Client
from ciub.client.boards import BOARD_FIELDS, board_of
from ciub.client.errors import Json


def choose(board: Board) -> str:
    moves = board.legal_moves
    return random.choice([move for move in moves if move.startswith("claim")] or moves)


def move_by_move(client: Client, match: Json) -> Json:
    match = client.match(match)  # as `play_turn` begins
    while client.is_my_turn(match):
        match = client.play(match, choose(board_of(match)))
    return match


def staged(client: Client, match: Json) -> Json:
    return client.play_turn(match, choose)


def whole_turns(bench: Bench) -> None:
    """One table at a time, with the Python client and random moves."""

    def run(play: Callable[[Client, Json], Json]) -> tuple[float, float]:
        with (
            bench.ciub_on_sqlite() as target,
            Client(target.urls[0], match_fields=BOARD_FIELDS) as host,
            Client(target.urls[0], match_fields=BOARD_FIELDS) as guest,
        ):
            host.register("Ada")
            guest.register("Bo")
            turns, began, cpu = 0, time.monotonic(), target.cpu_seconds()
            while time.monotonic() < began + bench.seconds:
                match = guest.join_match(host.create_match(max_players=2, auto_start=True))
                while match["status"] == "PLAYING" and time.monotonic() < began + bench.seconds:
                    match, turns = (
                        play((host, guest)[match["board"]["activeSeat"]], match),
                        turns + 1,
                    )
            return turns / (time.monotonic() - began), (target.cpu_seconds() - cpu) / turns * 1000

    rounds = [(*run(move_by_move), *run(staged)) for _ in range(bench.rounds)]
    single, single_cpu, together, together_cpu = zip(*rounds, strict=True)
    for name, rate, cost in ("playMove", single, single_cpu), ("playMoves", together, together_cpu):
        report(f"  {name}", f"{spread(rate, 0)} turns/s; server CPU {spread(cost, 1)} ms a turn")
    report_ratio("turns a second with playMoves, over playMove", ratios(together, single))
