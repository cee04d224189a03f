"""How leaderboards, statistics and rebuilds grow with the data, and how soon a result shows.

Run it from the repository's root: python -m benchmarks.rankings [PART]...
The parts are queries, filters, rebuild and freshness.
"""

import http.client
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import product

import psutil
from sqlalchemy import update

from benchmarks.harness import Bench, ratios, report, report_ratio, run_parts, spread
from benchmarks.verification import PEAK_KIB
from ciub.simulation.demo_matches import play_matches
from infra.cursors import encode_cursor
from infra.database.microseconds import to_microseconds
from infra.database.tables import accounts
from infra.event_log import EventRow
from infra.store import Store, open_store
from projections.catalog import PROJECTIONS
from projections.projection import Tables
from projections.projector import Projector
from projections.ratings.leaderboard import ALL_TIME_SCOPE, Filters, Leaderboard, Measure, Score
from projections.ratings.ranking import Ranking, SortKey
from projections.ratings.score_tables import WORST_KEY, ScoreTables, key_of
from projections.results.key_value_table import KeyValueTable
from projections.results.tallies import Career, SeatTally
from tests.support.api import Caller, Game
from tests.support.results import add_accounts, player_ids
from tests.support.servers import CIUB, ProcessServer

PLAYER_COUNTS = (10_000, 100_000)
MATCH_COUNTS = (300, 1_500)
ROUNDS, REQUESTS = 7, 30
FILTERED_REQUESTS = 8
LOAD_SECONDS = 15
ENTRIES = "{ nodes { rank rating matchesPlayed player { name } } }"


@contextmanager
def new_database(bench: Bench, kind: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        yield f"sqlite:///{folder}/db" if kind == "SQLite" else bench.services()[0].new_database()


# Queries


def invent_players(store: Store, count: int) -> dict[str, str]:
    """Writes figures straight into the tables, as playing so much would take hours.

    Returns the queries to time.
    """
    rng = random.Random(count)
    Projector(store, PROJECTIONS).create_tables()
    scores = {}
    for _ in range(count):
        matches = 1 + int(rng.expovariate(1 / 15))
        wins, points = round(matches * rng.betavariate(2, 4)), int(matches * rng.gauss(25, 5))
        skill = rng.gauss(25, 5), 8.3 / (1 + matches / 8) ** 0.5
        player = str(uuid.UUID(int=rng.getrandbits(128), version=4))
        scores[ALL_TIME_SCOPE, player] = Score(
            matches, wins, points, rng.randint(20, 60), *skill, 0, min(wins, rng.randint(1, 8))
        )
    careers = {
        player: Career(
            SeatTally(points=score.points), {1: score.wins, 2: score.matches - score.wins}
        )
        for (_, player), score in scores.items()
    }
    add_accounts(store, list(careers))
    now, day = to_microseconds(datetime.now(UTC)), 86_400 * 10**6
    rows = [
        (key, s._replace(last_result=now - rng.randrange(365 * day))) for key, s in scores.items()
    ]
    with store.database.writing() as connection:
        connection.execute(update(accounts).where(accounts.c.id < "3"), {"is_bot": True})  # 19%
        tables = ScoreTables(store.database, Tables())
        for start in range(0, count, 1000):
            tables.save(connection, dict(rows[start : start + 1000]))
        KeyValueTable(store.database, Tables(), "careers", Career).save(connection, careers)
    if not store.database.is_sqlite:
        with store.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            db.exec_driver_sql("VACUUM ANALYZE")  # as autovacuum would have

    def deep(measure: Measure, least: int) -> tuple[str, str]:
        """The player nine tenths down a board, and the cursor there."""
        spots = sorted(
            (key_of(s, measure), p) for (_, p), s in scores.items() if s.matches >= least
        )
        spot = spots[len(spots) * 9 // 10]
        return spot[1], encode_cursor(f"{ALL_TIME_SCOPE} {measure} {least}", spot)

    player, by_rating = deep(Measure.RATING, 1)
    by_wins, by_rate = deep(Measure.WINS, 1)[1], deep(Measure.WIN_RATE, 5)[1]
    veteran, rated = (
        f'player(id: "{deep(by, 7)[0]}")' for by in (Measure.WIN_RATE, Measure.RATING)
    )
    return {
        "first page": f"leaderboard {ENTRIES}",
        "deep page": f'leaderboard(after: "{by_rating}") {ENTRIES}',
        "deep page by wins": f'leaderboard(by: WINS, after: "{by_wins}") {ENTRIES}',
        "deep page by win rate": f'leaderboard(by: WIN_RATE, after: "{by_rate}") {ENTRIES}',
        "page around a player": f'leaderboard(around: "{player}") {ENTRIES}',
        "rank": f'player(id: "{player}") {{ rank }}',
        "rank by win rate, minMatches: 7": f"{veteran} {{ rank(by: WIN_RATE, minMatches: 7) }}",
        "rank by rating, minMatches: 7": f"{rated} {{ rank(minMatches: 7) }}",
        "statistics": f'player(id: "{player}") {{ statistics {{ wins totalPoints winRate }} }}',
    }


def milliseconds(port: int, field: str, requests: int = REQUESTS) -> float:
    """The median of some requests on one connection."""
    body, times = json.dumps({"query": f"{{ {field} }}"}), []
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for _ in range(requests):
            started = time.perf_counter()
            connection.request("POST", "/graphql", body, {"Content-Type": "application/json"})
            answer = connection.getresponse().read()
            times.append((time.perf_counter() - started) * 1000)
            assert not any(bad in answer for bad in (b"errors", b"null", b"[]")), answer
    return statistics.median(times)


def queries(bench: Bench, kind: str) -> None:
    with ExitStack() as stack:
        sides = []
        for count in PLAYER_COUNTS:
            url = stack.enter_context(new_database(bench, kind))
            with open_store(url) as store:
                fields = invent_players(store, count)
            sides.append(
                (stack.enter_context(closing(ProcessServer(url, "--no-work"))).port, fields)
            )
        for name in fields:
            rounds = [[milliseconds(port, its[name]) for port, its in sides] for _ in range(ROUNDS)]
            small, large = zip(*rounds, strict=True)
            times = f"{statistics.median(small):.1f} and {statistics.median(large):.1f} ms"
            report_ratio(f"{kind}, {name} ({times})", ratios(large, small), at_most=2)


def cpu_seconds() -> float:
    """The CPU time of all that the benchmark has started: the server, and any PostgreSQL."""
    return sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))


def filters(bench: Bench, kind: str) -> None:
    """The dearest place of each board is its end, before which all the others are counted."""
    month_ago, ever = datetime.now(UTC) - timedelta(days=30), datetime(2000, 1, 1, tzinfo=UTC)
    choices = [
        *(Filters(), Filters(include_bots=False), Filters(include_provisional=False)),
        *(Filters(on, on, since) for on in (True, False) for since in (month_ago, ever)),
    ]
    costs: defaultdict[str, dict[Leaderboard, float]] = defaultdict(dict)
    with new_database(bench, kind) as url, open_store(url) as store:
        invent_players(store, PLAYER_COUNTS[-1])
        with closing(ProcessServer(url, "--no-work")) as server:
            for choice in product([ALL_TIME_SCOPE], Measure, (1, 2, 26), choices):
                for name, field in last_places(store, board := Leaderboard(*choice)).items():
                    milliseconds(server.port, field, 1)
                    before = cpu_seconds()
                    milliseconds(server.port, field, FILTERED_REQUESTS)
                    costs[name][board] = (cpu_seconds() - before) * 1000 / FILTERED_REQUESTS
    for name, by_board in costs.items():
        worst = max(by_board, key=by_board.__getitem__)
        figures = f"{spread(list(by_board.values()), 0)}, the dearest with {arguments_of(worst)}"
        report(f"{kind}, ms of CPU for {name}", figures, "under 50", by_board[worst] < 50)


def last_places(store: Store, board: Leaderboard) -> dict[str, str]:
    """The queries for a board's last page, and for its last player."""
    ranking = Ranking(ScoreTables(store.database, Tables()), board)
    with store.database.reading() as connection:
        rows = ranking._rows(connection, ranking._above, SortKey(WORST_KEY, ""), 21)
    start, *_, last = sorted(key for key, _ in rows)[-21:]
    after = encode_cursor(f"{board.scope} {board.measure} {board.min_matches}", start)
    page = f'leaderboard({arguments_of(board)}, after: "{after}")'
    return {
        "a rank": f'player(id: "{last.player}") {{ rank({arguments_of(board)}) }}',
        "a page": f"{page} {ENTRIES}",
        "a page with totalCount": f"{page} {{ totalCount {ENTRIES[1:]}",
    }


def arguments_of(board: Leaderboard) -> str:
    bots, provisional, since = board.filters
    return (
        f"by: {board.measure.name}, minMatches: {board.min_matches}, "
        f"includeBots: {json.dumps(bots)}, includeProvisional: {json.dumps(provisional)}, "
        f"activeSince: {json.dumps(since and since.isoformat())}"
    )


# Rebuilding


def copy_matches(store: Store, count: int) -> None:
    """Twenty played matches, again and again with other ids. A rebuild checks no hash."""
    rng, stand_ins = random.Random(1), player_ids(4)
    played = list(play_matches(stand_ins, 20, timedelta(weeks=8), rng))
    players = [str(uuid.uuid4()) for _ in range(count)]
    for number in range(count):
        match, new_id = played[number % len(played)], str(uuid.uuid4())
        renamed = dict(zip([match.id, *stand_ins], [new_id, *rng.sample(players, 4)], strict=True))
        rows = []
        for row in map(partial(EventRow.of, new_id), match.entries):
            stored = row.stored.decode()
            for old, new in renamed.items():
                stored = stored.replace(old, new)
            rows.append(row._replace(stored=stored.encode()))
        store.log.append(rows)


def rebuild_cost(url: str) -> tuple[float, float, float]:
    """Seconds, the command's own CPU seconds, and its peak memory in MiB."""
    command = [sys.executable, "-c", PEAK_KIB, *CIUB, "rebuild", "--database", url]
    before = os.times()
    run = subprocess.run(command, check=True, capture_output=True, text=True)
    _, _, user, system, seconds = (b - a for a, b in zip(before, os.times(), strict=True))
    return seconds, user + system, int(run.stderr.split()[-1]) / 1024


def rebuild(bench: Bench, kind: str) -> None:
    costs = []
    for count in (0, *MATCH_COUNTS):
        with new_database(bench, kind) as url:
            with open_store(url) as store:
                copy_matches(store, count)
                size = f"{count:,} matches, {store.log.head():,} events"
            costs.append(rebuild_cost(url))
        report(
            f"{kind}, rebuild of {size}", "{:.1f} s, {:.1f} CPU s, {:.0f} MiB".format(*costs[-1])
        )
    (few, many), (start_up, short, long) = MATCH_COUNTS, costs
    for index, name in enumerate(("time", "CPU time")):
        growth = (long[index] - start_up[index]) / (short[index] - start_up[index]) * few / many
        report(f"{kind}, rebuild {name} per match, long log over short", f"{growth:.2f}")
    report(f"{kind}, rebuild memory, long log over short", f"{long[2] / short[2]:.2f}")


# Freshness


def freshness(bench: Bench, kind: str) -> None:
    delays: list[float] = []

    def finish_matches(api: Caller) -> None:
        pair = [api.register("Winner"), api.register("Loser")]
        asked = f'{{ leaderboard(first: 1, around: "{pair[0].id}") {{ nodes {{ wins }} }} }}'
        end = time.monotonic() + LOAD_SECONDS - 1
        while time.monotonic() < end:
            Game(pair).play("resign", pair[1])
            started = time.monotonic()
            while api.query(asked)["leaderboard"]["nodes"] != [{"wins": len(delays) + 1}]:
                assert time.monotonic() < started + 60
                time.sleep(0.01)
            delays.append((time.monotonic() - started) * 1000)

    with bench.ciub_on_sqlite() if kind == "SQLite" else bench.ciub_on_postgres() as target:
        run = bench.load(target, partial(finish_matches, Caller(target.urls[0])))
    load = f"{run.moves_per_second:,.0f} moves a second"
    measure = f"{kind}, ms until each of {len(delays)} results shows, at {load}"
    report(measure, spread(delays, 0), "under 1,000", max(delays) < 1000)


if __name__ == "__main__":
    run_parts([queries, filters, rebuild, freshness], ROUNDS, LOAD_SECONDS)
