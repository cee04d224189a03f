"""Pairing the largest tournament, and starting its rounds: python -m benchmarks.tournaments"""

import random
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

from benchmarks.harness import report
from domain.match.options import Options
from domain.tournament.pairing import pair_round
from domain.tournament.rounds import Ending, Result, Round
from domain.tournament.terms import (
    MOST_PLAYERS,
    MOST_SWISS_ROUNDS,
    SCORING_VERSION,
    Terms,
    TournamentFormat,
)
from tests.support.servers import ProcessServer
from tests.support.services import Postgres, Redis
from tests.support.tournaments import Contest, registered

PLAYERS = MOST_PLAYERS[TournamentFormat.SWISS]
LISTENERS = 32
ROUNDS = 3
NEWS = "subscription { myNotifications { kind match { startedAt } } }"
MATCHES = "matches(first: 100 %s) { nodes { id startedAt players { id } } pageInfo { endCursor } }"


def measure_pairing(table_size: int, players: int) -> None:
    terms, rng = (
        Terms(
            TournamentFormat.SWISS,
            Options(table_size),
            MOST_SWISS_ROUNDS,
            scoring_version=SCORING_VERSION,
        ),
        random.Random(1),
    )
    field, rounds, seconds = [str(number) for number in range(players)], [], []
    for _ in range(MOST_SWISS_ROUNDS):
        began = time.process_time()
        pairing = pair_round(terms, field, set(field), rounds)
        seconds.append(time.process_time() - began)
        ranks = (tuple(rng.sample(range(len(table)), len(table))) for table in pairing.tables)
        rounds.append(Round(pairing, {n: Result(Ending.PLAYED, r, r) for n, r in enumerate(ranks)}))
    what = f"{players} at tables of {table_size}, the dearest of {MOST_SWISS_ROUNDS} pairings"
    report(what, f"{max(seconds):.2f} s of CPU", "under 2", max(seconds) < 2)


def measure_rounds(name: str, url: str, *flags: str) -> None:
    with closing(ProcessServer(url, *flags)) as server, ThreadPoolExecutor(8) as threads:
        players = registered(server, PLAYERS)
        cup, told_after, waits = Contest(players[0], players, rounds=ROUNDS), [], []
        listeners = [
            threading.Thread(target=listen, args=(player, told_after), daemon=True)
            for player in players[:LISTENERS]
        ]
        for listener in listeners:
            listener.start()
        time.sleep(1)
        due = datetime.now(UTC)
        cup.start()
        for number in range(1, ROUNDS + 1):
            matches = matches_of(cup, number)
            waits.append((datetime.now(UTC) - due).total_seconds())
            list(threads.map(lambda match: resign(cup, match), matches))
            due = datetime.now(UTC)
        for listener in listeners:
            listener.join(60)
    assert len(told_after) == LISTENERS * ROUNDS
    shown = ", ".join(f"{wait:.1f} s" for wait in waits)
    report(f"{name}, until each round's matches had started", shown, "10", max(waits) <= 10)
    report(
        "  the longest from a clock's start until its player was told", f"{max(told_after):.2f} s"
    )


def listen(player, told_after: list[float]) -> None:
    with player.subscription(NEWS) as news:
        started = (each["match"] for each in news if each["kind"] == "MATCH_STARTED")
        for _, match in zip(range(ROUNDS), started, strict=False):
            age = datetime.now(UTC) - datetime.fromisoformat(match["startedAt"])
            told_after.append(age.total_seconds())


def matches_of(cup: Contest, number: int) -> list[dict]:
    while len(cup.read("rounds { number }")["rounds"]) < number:
        time.sleep(0.1)
    matches, after = [], ""
    while len(matches) < PLAYERS // 2:
        page = cup.read(f"round(number: {number}) {{ {MATCHES % after} }}")["round"]["matches"]
        matches, after = matches + page["nodes"], f'after: "{page["pageInfo"]["endCursor"]}"'
    return matches


def resign(cup: Contest, match: dict) -> None:
    cup.players[match["players"][0]["id"]].must("resign", matchId=match["id"])


if __name__ == "__main__":
    print(f"{PLAYERS} players")
    for size, players in ((2, PLAYERS), (4, PLAYERS), (2, 21), (4, 64)):
        measure_pairing(size, players)
    with tempfile.TemporaryDirectory() as scratch:
        measure_rounds("SQLite", f"sqlite:///{scratch}/ciub.db")
    with closing(Postgres(durable=True)) as postgres, closing(Redis()) as redis:
        measure_rounds("PostgreSQL", postgres.new_database(), "--redis", redis.url)
