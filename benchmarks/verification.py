"""What verifying costs beside a mere replay, and whether an audit's memory grows with the database.

Run it from the repository's root: python -m benchmarks.verification
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import msgspec

from domain.game.chance import Chance
from domain.game.notation import parse_move
from domain.match.entry import decode_entry
from domain.match.evolve import replay
from domain.match.fairness import chance_for
from domain.record.reader import read_record
from domain.record.record import Record
from domain.record.verification import Outcome, verify_record
from infra.store import open_store
from tests.support.records import record_of
from tests.support.servers import CIUB, ProcessServer
from tests.support.stored import save
from tests.support.table import Table

MATCHES, ROUNDS = 10, 15
DATABASE_SIZES = (1_000, 10_000)
MOVES_IN_A_STORED_MATCH = 10  # and then a resignation: whole matches would take too long to play

# A child starts from its parent's peak memory, so a small process stands in between.
PEAK_KIB = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""
# The benchmark's server has no rate limits to keep within.
UNPACED = """
from ciub.auditing import remote_server
from ciub.cli import main
remote_server.OPERATIONS_PER_SECOND = float("inf")
main()
"""


def verify(raw: bytes) -> None:
    for cached in (parse_move, chance_for, Chance.deck):
        cached.cache_clear()
    assert verify_record(raw).outcome is Outcome.VALID


def read_and_replay(raw: bytes) -> None:
    replay(map(decode_entry, read_record(raw).events))


def replay_on_trust(raw: bytes) -> None:
    """Without the reader's checks of encoding, size and repeated members."""
    replay(map(decode_entry, msgspec.json.decode(raw, type=Record).events))


def compare_with_replay() -> None:
    tables = [Table.started(number, players=4).play_randomly() for number in range(MATCHES)]
    records = [record_of(table) for table in tables]
    tasks = (verify, read_and_replay, replay_on_trust)
    best = {task: [float("inf")] * MATCHES for task in tasks}
    for _ in range(ROUNDS):
        for number, raw in enumerate(records):
            for task in tasks:
                best[task][number] = min(best[task][number], cpu_seconds(task, raw))
    events = statistics.mean(table.match.version for table in tables)
    print(f"{MATCHES} four-player matches of {events:.0f} events on average, best of {ROUNDS}:")
    for task in tasks:
        mean, ratio = statistics.mean(best[task]), sum(best[verify]) / sum(best[task])
        print(f"  {task.__name__:<16}{1000 * mean:6.1f} ms   verify takes {ratio:.2f} times this")


def cpu_seconds(task: Callable[[bytes], None], raw: bytes) -> float:
    started = time.process_time()
    task(raw)
    return time.process_time() - started


def measure_audits(url: str) -> None:
    print(f"ciub audit, on matches of {MOVES_IN_A_STORED_MATCH} moves and a resignation:")
    for size in growing(url):
        with closing(ProcessServer(url)) as server:
            wait_for_results(server, size)
            measure_audit(size, CIUB, "--database", url)
            measure_audit(size, [sys.executable, "-c", UNPACED], "--server", server.url)


def growing(url: str) -> Iterator[int]:
    """Fills the database to each size in turn."""
    for stored, size in pairwise((0, *DATABASE_SIZES)):
        with open_store(url) as store:
            for start in range(stored, size, 100):
                save(store, *map(short_match, range(start, start + 100)))
        yield size


def wait_for_results(server: ProcessServer, size: int) -> None:
    question = "{ checkpoint { size } projections { position logPosition } }"
    while True:
        answer = server.anonymous().query(question)
        lags = [each["logPosition"] - each["position"] for each in answer["projections"]]
        if answer["checkpoint"]["size"] == size and not any(lags):
            return
        time.sleep(1)


def measure_audit(size: int, program: Sequence[str], flag: str, value: str) -> None:
    command = [sys.executable, "-c", PEAK_KIB, *program, "audit", "--json", flag, value]
    started = time.perf_counter()
    result = subprocess.run(command, capture_output=True, check=True)
    seconds, peak = time.perf_counter() - started, int(result.stderr) / 1024
    assert json.loads(result.stdout)["matches"]["VALID"] == size
    print(f"  {flag:<11}{size:>6} matches: peak {peak:.1f} MiB, {seconds:.1f} s", flush=True)


def short_match(number: int) -> Table:
    table = Table.started(number).play_randomly(MOVES_IN_A_STORED_MATCH)
    table.play("resign")
    return table


if __name__ == "__main__":
    compare_with_replay()
    with tempfile.TemporaryDirectory() as folder:
        measure_audits(f"sqlite:///{Path(folder) / 'ciub.db'}")
