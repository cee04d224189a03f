"""Running each load against a fresh server, and comparing it with quiet runs."""

import asyncio
import json
import random
import statistics
import sys
import tempfile
from contextlib import closing
from typing import NamedTuple

import psutil
from tqdm import tqdm

from benchmarks.fairness import loads
from benchmarks.fairness.bystanders import Bystanders
from benchmarks.fairness.loads import LOADS
from benchmarks.fairness.wire import Http, Origin
from benchmarks.harness import Bench
from domain.game.moves import Claim
from domain.match.versions import current_rulebook
from infra.store import open_store
from tests.support.results import add_accounts, player_ids
from tests.support.servers import ProcessServer, run_ciub
from tests.support.stored import save
from tests.support.table import Table

FINISHED_MATCHES = 300
ACCOUNTS = 49_000
MOST_P99, MOST_SLOWEST, MOST_MEGABYTES = 5, 10, 50
LOADS_PER_QUIET_RUN = 5
WARM_UP = "query($id: ID!) { match(id: $id) { board(version: 20) { odds { chance } } } }"


class Figures(NamedTuple):
    """Of one run. Times are in milliseconds."""

    p99: float  # of all the bystanders' requests
    moves_p99: float
    slowest: float
    bots_turn: float  # the median, as is the next
    record: float
    megabytes: float  # of growth, at the peak, in the server and its workers
    failures: list[object]
    outcomes: dict[str, int]


def fairness(bench: Bench) -> None:
    postgres, redis = bench.services()
    with tempfile.TemporaryDirectory() as folder:
        databases = {
            "SQLite": (f"sqlite:///{folder}/db", []),
            "PostgreSQL and Redis": (postgres.new_database(), ["--redis", redis.url]),
        }
        count = min(FINISHED_MATCHES, int(5 * bench.seconds**2))
        players = player_ids(ACCOUNTS)
        tables = [_longest(count, players[:2])]
        tables += [
            Table.started(
                n, players=[players[(n + seat * 7) % 40] for seat in range(2 + n % 3)]
            ).play_randomly()
            for n in range(count)
        ]
        for name, (url, flags) in databases.items():
            if not bench.wants(name):
                continue
            with open_store(url) as store:
                add_accounts(store, players)
                for table in tables:
                    save(store, table)
            assert run_ciub("rebuild", "--database", url).returncode == 0
            print(f"{name}, {count} finished matches", flush=True)
            _compare(bench, [url, *flags], [table.id for table in tables])


def _longest(number: int, players: list[str]) -> Table:
    """A match in which nobody claims a card, so that it ends at the limit of 500 turns."""
    table, chance = Table.started(number, players=players), random.Random(0)
    while not table.position.is_over:
        legal = current_rulebook().legal_moves(table.position)
        table.play(str(chance.choice([move for move in legal if not isinstance(move, Claim)])))
    return table


def _compare(bench: Bench, arguments: list[str], finished: list[str]) -> None:
    def run(load: str | None, address: str = "") -> Figures:
        with closing(ProcessServer(*arguments, CIUB_RATE_LIMIT="on")) as server:
            return asyncio.run(_measure(server, finished, bench.seconds, load, address))

    runs, results = [], {}
    for number, load in enumerate(tqdm([*filter(bench.wants, LOADS)], leave=False, disable=None)):
        if number % LOADS_PER_QUIET_RUN == 0:  # spread out, since the machine's speed drifts
            runs.append(run(None))
        results[load] = run(load, f"127.0.2.{number + 1}")
    if not runs:
        raise SystemExit("--only must match a load too, as in 'SQLite|records'")
    quiet = Figures(*(statistics.median(run[n] for run in runs) for n in range(6)), [], {})
    print(
        f"  quiet, the median of {len(runs)}: p99 {quiet.p99:.1f} ms, "
        f"of moves {quiet.moves_p99:.1f} ms, "
        f"slowest {quiet.slowest:.0f} ms, a bot's turn {quiet.bots_turn:.0f} ms, "
        f"a record {quiet.record:.0f} ms, {quiet.megabytes:.0f} MB of growth"
    )
    print(f"  {'over the quiet':24}{'p99':>6}{'moves':>7}{'slowest':>9}{'bot':>6}", end="")
    print(f"{'record':>8}{'MB':>6}")
    for load, found in results.items():
        p99, moves, slowest, bot, record = (found[n] / quiet[n] for n in range(5))
        is_met = max(p99, moves) <= MOST_P99 and slowest <= MOST_SLOWEST
        is_met = is_met and found.megabytes < MOST_MEGABYTES and not found.failures
        outcomes = ", ".join(f"{count} {what}" for what, count in found.outcomes.items())
        print(
            f"  {load:24}{p99:6.1f}{moves:7.1f}{slowest:9.1f}{bot:6.1f}{record:8.1f}"
            f"{found.megabytes:6.0f}"
            f"  {'met   ' if is_met else 'MISSED'} {outcomes}",
            *found.failures[:1],
            flush=True,
        )


async def _measure(
    server: ProcessServer, finished: list[str], seconds: float, load: str | None, address: str
) -> Figures:
    hostile = await _start(load, server.port, address, seconds, finished) if load else None
    others = Bystanders(server.port, finished[1])
    async with asyncio.TaskGroup() as tasks:
        playing = tasks.create_task(others.run())
        await Http(Origin(server.port, "127.0.0.1")).ask(WARM_UP, id=finished[1])  # starts a worker
        await asyncio.sleep(min(seconds, 2))
        await others.bot_has_moved.wait()  # so that its worker process counts as no growth
        if hostile and hostile.stdin:
            hostile.stdin.write(b"go\n")
        others.seconds.clear()
        before = peak = _megabytes(server)
        for _ in range(int(seconds * 4)):
            await asyncio.sleep(0.25)
            peak = max(peak, _megabytes(server))
        outcomes = json.loads((await hostile.communicate())[0]) if hostile else {}
        await asyncio.sleep(min(seconds, 1))  # its going away is part of the load
        playing.cancel()
    moves, turns = others.seconds["moves"], others.seconds["bot's turns"]
    requests = moves + others.seconds["other"]
    medians = (statistics.median(each or [seconds]) for each in (turns, others.seconds["records"]))
    times = _p99(requests), _p99(moves), max(requests), *medians
    return Figures(*(each * 1000 for each in times), peak - before, others.failures, outcomes)


async def _start(
    load: str, port: int, address: str, seconds: float, finished: list[str]
) -> asyncio.subprocess.Process:
    command = [sys.executable, "-m", loads.__name__, load, str(port), address, str(seconds)]
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
    assert process.stdin and process.stdout
    process.stdin.write(" ".join(finished).encode() + b"\n")
    await process.stdout.readline()
    return process


def _megabytes(server: ProcessServer) -> float:
    process = psutil.Process(server.process.pid)
    return sum(each.memory_info().rss for each in (process, *process.children())) / 1e6


def _p99(values: list[float]) -> float:
    return sorted(values)[int(len(values) * 0.99)]
