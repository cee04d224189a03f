"""The most that the single ordered log takes in: python -m benchmarks.log_limit

Processes append the events of real moves as fast as they can, with no API and no rules in the
way. Every commit is synced to disk. PostgreSQL is started here, on loopback.
"""

import itertools
import multiprocessing
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from threading import Barrier

import click

from infra.event_log import EventRow
from infra.store import open_store
from tests.support.services import Postgres, postgres_programs
from tests.support.table import Table

BATCHES = (1, 16, 256)


@click.command()
@click.option("--seconds", default=2.0, show_default=True, help="For each figure.")
def main(seconds: float) -> None:
    moves = one_match()
    rows = [row for move in moves for row in move]
    size = sum(len(row.stored) for row in rows) / len(moves)
    print(f"a move is {len(rows) / len(moves):.2f} events and {size:.0f} bytes of JSON\n")
    print("| moves a second | writers |", " | ".join(f"{n} a commit" for n in BATCHES), "|")
    print("|---|---:|" + "---:|" * len(BATCHES))
    with tempfile.TemporaryDirectory() as folder:
        report("SQLite", f"sqlite:///{folder}/log.db", 1, seconds)
    if not postgres_programs():
        raise click.ClickException("PostgreSQL is not installed")
    with closing(Postgres(durable=True)) as postgres:
        for writers in (1, 2, 4):
            report("PostgreSQL", postgres.new_database(), writers, seconds)


def report(name: str, url: str, writers: int, seconds: float) -> None:
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(writers, context) as processes:
        start = manager.Barrier(writers)
        jobs = [processes.submit(write, url, seconds, start) for _ in range(writers)]
        rates = [sum(each) for each in zip(*(job.result() for job in jobs), strict=True)]
    print(f"| {name} | {writers} |", " | ".join(f"{rate:,.0f}" for rate in rates), "|", flush=True)


def write(url: str, seconds: float, start: Barrier) -> list[float]:
    """This writer's moves a second, for each size of batch."""
    rates, moves = [], many_matches(one_match())
    with open_store(url) as store:
        for batch in BATCHES:
            start.wait(60)
            began, count = time.perf_counter(), 0
            while time.perf_counter() < began + seconds:
                store.log.append([row for move in itertools.islice(moves, batch) for row in move])
                count += batch
            rates.append(count / (time.perf_counter() - began))
    return rates


def one_match() -> list[list[EventRow]]:
    """Each move's rows."""
    table, moves = Table.started(), []
    while not table.match.has_ended and len(moves) < 300:
        before = len(table.entries)
        table.play_randomly(1)
        moves.append([EventRow.of(table.id, entry) for entry in table.entries[before:]])
    return moves


def many_matches(moves: list[list[EventRow]]) -> Iterator[list[EventRow]]:
    """A thousand matches take turns, so that inserts land all over the index, as real ones do."""
    while True:
        match_ids = [str(uuid.uuid4()) for _ in range(1000)]
        for move, match_id in itertools.product(moves, match_ids):
            yield [EventRow(match_id, *row[1:]) for row in move]


if __name__ == "__main__":
    main()
