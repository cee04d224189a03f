"""What spectators cost."""

import asyncio
import json
import statistics
import tempfile
import time
from contextlib import closing
from functools import partial

import graphql

from api.common.context import Context
from api.execution.documents import Documents
from api.execution.fast_engine import FastEngine
from api.matches.match import Match
from api.schema import schema
from benchmarks.harness import LOAD, Bench, ratios, report, report_ratio, spread
from tests.support.api import Game
from tests.support.servers import ThreadServer

SPECTATORS = 1_000


def spectators(bench: Bench) -> None:
    each, ordinary, planned = [], [], []
    for _ in range(bench.rounds):
        with bench.ciub_on_sqlite() as target:
            crowd = bench.load(target, matches=1, spectators=SPECTATORS)
        each.append(crowd.cpu_per_move / SPECTATORS)  # the move's own cost is left in
        by_graphql_core, by_plan = _cost_of_one_board()
        ordinary.append(by_graphql_core)
        planned.append(by_plan)
    report("  server CPU per spectator and board, µs", spread(each, 1))
    report("  executing the board once, by graphql-core, µs", spread(ordinary, 0))
    report("  executing the board once, by our plans, µs", spread(planned, 0))
    report_ratio("executing for each over a spectator's cost", ratios(ordinary, each), at_least=15)
    report_ratio("the same, if each execution used our plans", ratios(planned, each))


def _cost_of_one_board() -> tuple[float, float]:
    """CPU µs from a parsed document to JSON, along a match, with neither socket nor database."""
    fragment = (LOAD / "board.graphql").read_text()
    query = "subscription { matchUpdates(matchId: 0) { ...WholeBoard } }" + fragment
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(ThreadServer(f"sqlite:///{folder}/db")) as server,
    ):
        game = Game([server.register("Ada"), server.register("Bo")], length="NORMAL")
        operation = Documents(schema._schema, server.services.limits).check(query)
        engine, context = FastEngine(schema._schema), Context(server.services)

        async def time_both() -> tuple[float, float]:
            match = Match(state=await server.services.play.matches.current(game.id))
            engine._executor(operation, {}, context)
            plans = engine._analyses[operation].plans
            execute = partial(graphql.execute, schema._schema, operation.document, match, context)
            ways = (
                lambda: json.dumps(execute().data),
                lambda: plans.answer(match, context),
            )
            if asyncio.iscoroutine(first := execute()):
                await first  # loads the names
            costs = []
            for answer in ways:
                began = time.thread_time()
                for _ in range(20):
                    answer()
                costs.append((time.thread_time() - began) / 20 * 1e6)
            return costs[0], costs[1]

        samples = [game.play_randomly(20) and server.call(time_both()) for _ in range(15)]
    ordinary, planned = zip(*samples, strict=True)
    return statistics.median(ordinary), statistics.median(planned)
