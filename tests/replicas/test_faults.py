"""Many matches across two replicas, while everything under them fails.

CIUB_TEST_FAULT_ROUNDS (default 1) makes it longer, and CIUB_TEST_FAULT_SEED different. The seed
fixes the order of the faults and the players' choices; the dice and the timing vary.
"""

import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from infra.store import open_store
from tests.support.recount import check_recount
from tests.support.services import Postgres
from tests.support.stubborn import StubbornClients
from tests.support.waiting import eventually

ROUNDS = int(os.environ.get("CIUB_TEST_FAULT_ROUNDS", 1))
SEED = int(os.environ.get("CIUB_TEST_FAULT_SEED", 0))
TABLES = 6
COMMANDS_PER_STEP = 30
HIGH_RATES = {  # counted in Redis, as in production, but never reached
    "CIUB_RATE_LIMIT": "on",
    "CIUB_TOKEN_OPERATIONS_PER_MINUTE": "1000000",
    "CIUB_ADDRESS_OPERATIONS_PER_MINUTE": "1000000",
}


class Faults:
    def __init__(self, replicas, postgres, redis, clients):
        self.replicas, self.postgres, self.redis, self.clients = replicas, postgres, redis, clients
        self.random = random.Random(SEED)

    def one_round(self):
        faults = [
            self.kill_a_replica,
            self.terminate_a_replica,
            self.freeze_redis,
            self.redis.client.flushall,
            self.kill_redis_and_both_replicas,
            self.restart_postgres,
        ]
        for fault in self.random.sample(faults, len(faults)):
            self.let_play_go_on()
            fault()
        self.let_play_go_on()

    def kill_a_replica(self):
        replica = self.random.choice(self.replicas)
        replica.kill()
        self.let_play_go_on()
        replica.start()

    def terminate_a_replica(self):
        replica = self.random.choice(self.replicas)
        replica.process.terminate()
        assert replica.process.wait(60) == 0
        replica.start()

    def freeze_redis(self):
        self.redis.freeze()
        self.let_play_go_on()
        self.redis.thaw()

    def kill_redis_and_both_replicas(self):
        self.redis.stop()
        self.let_play_go_on()
        for replica in self.replicas:
            replica.kill()
            replica.start(wait=False)
        for replica in self.replicas:
            replica.wait_until_ready()
        self.let_play_go_on()
        self.redis.start()

    def restart_postgres(self):
        told = self.clients.setbacks["UNAVAILABLE"]
        self.postgres.stop()
        eventually(lambda: self.clients.setbacks["UNAVAILABLE"] > told)
        self.postgres.start()

    def let_play_go_on(self):
        self.clients.wait_for(COMMANDS_PER_STEP)


def play_matches(clients, players, number, enough):
    """Most end by resigning, so that there are many starts and many results."""
    chance = random.Random(f"{SEED} {number}")
    while not enough.is_set():
        host, *guests = seats = chance.sample(players, chance.choice([2, 2, 3]))
        match = clients.command(chance, host, "createMatch", length="SHORT")
        clients.watch(match["id"])
        for guest in guests:
            clients.command(chance, guest, "joinMatch", matchId=match["id"])
        match = clients.command(chance, host, "startMatch", matchId=match["id"])
        moves_left = chance.choice([5, 10, 20, 40, 1000])
        while match["status"] == "PLAYING":
            legal = [move["notation"] for move in match["board"]["legalMoves"]]
            claims = [move for move in legal if move.startswith("claim")]
            moves_left -= 1
            gives_up = moves_left < 0 or enough.is_set()
            move = "resign" if gives_up else chance.choice(claims or legal)
            mover = seats[match["board"]["activeSeat"]]
            match = clients.command(chance, mover, "playMove", matchId=match["id"], move=move)


@pytest.mark.timeout(120 + 180 * ROUNDS)
def test_nothing_acknowledged_is_lost_or_doubled(spawn, redis_server):
    with closing(Postgres()) as postgres:
        url = postgres.new_database()
        replicas = [
            spawn(url, wait=False, CIUB_REDIS_URL=redis_server.url, **HIGH_RATES) for _ in range(2)
        ]
        for replica in replicas:
            replica.wait_until_ready()
        players = [replicas[number % 2].register(f"Player {number}") for number in range(5)]
        enough = threading.Event()

        with ThreadPoolExecutor(TABLES) as tables, closing(StubbornClients(replicas)) as clients:
            playing = [
                clients.note(tables.submit(play_matches, clients, players, number, enough))
                for number in range(TABLES)
            ]
            faults = Faults(replicas, postgres, redis_server, clients)
            for _ in range(ROUNDS):
                faults.one_round()
            enough.set()
            for table in playing:
                table.result()
            seen = {match_id: each.result(60) for match_id, each in clients.spectators.items()}

        check_the_log(url, clients.acknowledged, seen)
        for match_id in seen:
            verification = replicas[0].anonymous().match(match_id, "verification { valid }")
            assert verification == {"verification": {"valid": True}}
        assert len(check_recount(replicas[1])) == len(seen)
        for replica in replicas:
            assert '"level": "error"' not in replica.output()
        assert clients.setbacks["connection"] and clients.setbacks["subscription"]
        print(f"{len(seen)} matches, {len(clients.acknowledged)} commands, {clients.setbacks}")


def check_the_log(url, acknowledged, seen):
    """The log holds what was acknowledged, what spectators saw, and nothing else."""
    with open_store(url) as store:
        notices = store.log.tail(0, 10_000_000)
    by_request, by_match = {}, {}
    for _, match_id, entry in notices:
        event = {"version": entry.version, "hash": entry.hash}
        by_request.setdefault(entry.request_id, []).append(event)
        by_match.setdefault(match_id, []).append(event)
    assert by_request == acknowledged
    assert by_match == seen
