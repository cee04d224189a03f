"""Whether a proof's time grows with the tree of results."""

import random
import tempfile
import time
import uuid
from contextlib import ExitStack

import httpx

from benchmarks.harness import Bench, ratios, report, report_ratio, spread
from domain.match.ids import MatchId
from domain.proofs.leaf import Leaf
from infra.proofs.result_tree import append_leaves
from infra.store import open_store

SIZES = 10_000, 1_000_000
BATCH = 10_000
REQUESTS = 300
PROOFS = {
    "inclusion": "query($id: ID!, $size: Int!) "
    "{ proof: inclusionProof(matchId: $id, size: $size) { index path } }",
    "consistency": "query($old: Int!, $size: Int!) "
    "{ proof: consistencyProof(from: $old, to: $size) }",
}


def leaf(number: int) -> Leaf:
    """An invented one, since a proof reads no match."""
    chance = random.Random(number)
    return Leaf(MatchId(str(uuid.UUID(bytes=chance.randbytes(16)))), chance.randbytes(32).hex())


def fill(url: str, size: int) -> None:
    with open_store(url) as store:
        for start in range(0, size, BATCH):
            with store.database.writing() as connection:
                append_leaves(connection, start, list(map(leaf, range(start, start + BATCH))))


def milliseconds(server: httpx.Client, document: str, size: int) -> float:
    """The mean time of a request, for a random place in a tree of nearly this size."""
    began = time.perf_counter()
    for _ in range(REQUESTS):
        asked = size - random.randrange(size // 10)
        place = random.randrange(1, asked)
        variables = {"id": leaf(place).match_id, "old": place, "size": asked}
        answer = server.post("/graphql", json={"query": document, "variables": variables}).json()
        assert answer["data"]["proof"], answer
    return 1000 * (time.perf_counter() - began) / REQUESTS


def with_the_tree(bench: Bench) -> None:
    for name in filter(bench.wants, ("SQLite", "PostgreSQL")):
        with ExitStack() as stack:
            folder, servers = stack.enter_context(tempfile.TemporaryDirectory()), {}
            for size in SIZES:
                is_sqlite = name == "SQLite"
                url = (
                    f"sqlite:///{folder}/{size}"
                    if is_sqlite
                    else bench.services()[0].new_database()
                )
                fill(url, size)
                target = stack.enter_context(bench.ciub_at(url, "--no-work"))
                servers[size] = stack.enter_context(httpx.Client(base_url=target.urls[0]))
            for kind, document in PROOFS.items():
                rounds = [
                    [milliseconds(servers[size], document, size) for size in SIZES]
                    for _ in range(bench.rounds)
                ]
                small, large = zip(*rounds, strict=True)
                report(f"{name}, {kind}, ms among {SIZES[0]:,}", spread(small))
                report_ratio(f"  among {SIZES[1]:,}, over that", ratios(large, small), at_most=2)
