"""What a recount takes, what an idle server costs, and how a page of `matches` grows.

Run it from the repository's root: python -m benchmarks.results [PART]...
The parts are recount and pages. The results are invented, and written straight into the tables.
"""

import asyncio
import random
import statistics
import time
import timeit
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import psutil
from msgspec.structs import replace
from sqlalchemy import insert, update

from benchmarks.feed import PACED
from benchmarks.harness import Bench, ratios, report, report_ratio, run_parts
from benchmarks.rankings import new_database
from infra.database.tables import voids
from infra.event_log import LoggedEntry
from infra.store import Store, open_store
from projections.catalog import PROJECTIONS
from projections.corrections import RECOUNTED
from projections.cursor import Cursor
from projections.history import History, MatchFilter
from projections.projector import Projector
from projections.results.recount import claim, recount_in_a_worker
from projections.results.results import Results
from tests.support.api import Caller
from tests.support.history import invent_history
from tests.support.results import add_accounts, fill, player_ids, simulated
from tests.support.servers import ProcessServer
from tests.support.waiting import eventually

RESULTS, PLAYERS, VOIDS = 100_000, 2_000, 5_000
IDLE_SECONDS, LOAD_SECONDS, ROUNDS = 20, 8, 7
OUTDATED = "{ projections { isOutdated } }"


def invent_results(url: str) -> list[str]:
    """A year of results: played matches again and again, among other players. Returns their ids."""
    rng, players, now = random.Random(1), player_ids(PLAYERS), datetime.now(UTC)
    ids = [str(uuid.uuid4()) for _ in range(RESULTS)]
    with open_store(url) as store:
        add_accounts(store, players)
        played = fill(store, simulated())
        make_room_in_the_log(store)
        (projector := Projector(store, PROJECTIONS)).create_tables()
        results = projector[Results]
        models = [results.prepare(LoggedEntry(0, each.id, each.entries[-1])) for each in played]
        with store.database.writing() as connection:
            for number, id in enumerate(ids):
                model, at = rng.choice(models), now - timedelta(days=365) * (1 - number / RESULTS)
                others = zip(model.result.seats, rng.sample(players, 4), strict=False)
                seats = tuple(replace(seat, player=player) for seat, player in others)
                result = replace(model.result, match_id=id, at=at, is_rated=True, seats=seats)
                results.apply(connection, model._replace(position=number + 1, result=result))
            for kind in (Results, *RECOUNTED):
                Cursor(kind.name, projector[kind]).move(connection, RESULTS)
        for kind in RECOUNTED:
            with store.database.writing() as connection:
                connection.execute(update(projector[kind].state), {"honours": None})
                wanted = claim(connection, projector[kind])
            recount_in_a_worker(url, kind, wanted)
        if not store.database.is_sqlite:
            with store.database.writing() as connection:
                connection.exec_driver_sql("ANALYZE")  # as autovacuum would have
    return ids


def make_room_in_the_log(store: Store) -> None:
    with store.database.writing() as connection:
        position = "rowid" if store.database.is_sqlite else "notification_id"
        connection.exec_driver_sql(f"UPDATE events SET {position} = {position} + {RESULTS}")
        if not store.database.is_sqlite:
            sequence = "pg_get_serial_sequence('events', 'notification_id')"
            connection.exec_driver_sql(f"SELECT setval({sequence}, {2 * RESULTS})")


def void(url: str, match_ids: list[str], first_position: int) -> None:
    rows = [{"match_id": id, "position": first_position + n} for n, id in enumerate(match_ids)]
    with open_store(url) as store, store.database.writing() as connection:
        connection.execute(insert(voids).values(is_void=True), rows)


def seconds_until_recounted(api: Caller) -> float:
    started = time.monotonic()
    while any(each["isOutdated"] for each in api.query(OUTDATED)["projections"]):
        time.sleep(0.5)
    return time.monotonic() - started


def share_of_a_core(pid: int) -> float:
    process = psutil.Process(pid)
    before = sum(process.cpu_times()[:2])
    time.sleep(IDLE_SECONDS)
    return (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS


def recount(bench: Bench, kind: str) -> None:
    with new_database(bench, kind) as url, closing(ProcessServer(url)) as empty:
        time.sleep(3)
        report(
            f"{kind}, share of a core when idle and empty",
            f"{share_of_a_core(empty.process.pid):.3f}",
        )
    with new_database(bench, kind) as url:
        ids = invent_results(url)
        with bench.ciub_at(url) as target:
            api = Caller(target.urls[0])
            eventually(
                lambda: api.query("{ statistics { matches } }")["statistics"]["matches"] > RESULTS
            )
            cases = (
                ("the first, at 100 moves a second", ids[:1], PACED),
                (f"{VOIDS:,}, at 100 moves a second", ids[1::20], PACED),
                ("an early one, at the server's full rate", ids[2:3], {}),
            )
            for number, (name, some, load) in enumerate(cases):
                quiet = bench.load(target, **load).moves_per_second
                void(url, some, 1 + number * VOIDS)
                with ThreadPoolExecutor() as thread:
                    recounting, runs = thread.submit(seconds_until_recounted, api), []
                    while not recounting.done():
                        runs.append(bench.load(target, **load).moves_per_second / quiet)
                seconds = recounting.result()
                measure = f"{kind}, seconds to recount {RESULTS:,} results after voiding {name}"
                report(measure, f"{seconds:.0f}", "under 60", seconds < 60)
                report_ratio("  moves a second meanwhile, over those before", runs)
            time.sleep(5)
            idle = share_of_a_core(target.processes[0].pid)
            report(f"{kind}, share of a core when idle with all that", f"{idle:.3f}")


def pages(bench: Bench, kind: str) -> None:
    one, other = player_ids(2)
    filters = {
        "no filter": MatchFilter(),
        "private": MatchFilter(private=True),
        "a player's private": MatchFilter(one, private=True),
        "a pair's private": MatchFilter(one, opponent=other, private=True),
    }
    with ExitStack() as stack:
        run, sides = stack.enter_context(asyncio.Runner()).run, []
        for count in (RESULTS // 10, RESULTS):
            store = stack.enter_context(open_store(stack.enter_context(new_database(bench, kind))))
            sides.append(invent_history(store, count))

        def seconds(history: History, wanted: MatchFilter) -> float:
            times = timeit.repeat(lambda: run(history.page(wanted, 21, None)), number=1, repeat=30)
            return statistics.median(times)

        for name, wanted in filters.items():
            rounds = [[seconds(history, wanted) for history in sides] for _ in range(ROUNDS)]
            small, large = zip(*rounds, strict=True)
            measure = f"{kind}, {name} at ten times the matches ({large[-1] * 1000:.1f} ms)"
            report_ratio(measure, ratios(large, small), at_most=1.5)


if __name__ == "__main__":
    run_parts([recount, pages], ROUNDS, LOAD_SECONDS)
