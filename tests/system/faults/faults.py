"""The kinds of fault. Each breaks something, waits for proof that it was felt, and mends it."""

import re
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import psycopg

from tests.support.servers import CIUB, environment
from tests.support.tournaments import Contest
from tests.support.waiting import eventually

ANSWERS_PER_STEP = 15  # from each replica that runs
TRIES_TO_CATCH = 40
STUCK_WRITERS = """
    SELECT count(*) FROM pg_stat_activity WHERE backend_xid IS NOT NULL
    AND wait_event_type = 'Client' AND state_change < clock_timestamp() - interval '40 ms'
"""


class Faults:
    def __init__(self, deployment, clients, chance):
        self.replicas, self.redis, self.postgres = deployment
        self.clients, self.chance = clients, chance
        self._probe = self.replicas[0].register("Probe")

    def kill_replica(self):
        victim, other = self.chance.sample(self.replicas, 2)
        victim.kill()
        self._wait_for_setback("connection")
        self.let_play_go_on(other)
        victim.start()

    def terminate_replica(self):
        victim = self.chance.choice(self.replicas)
        victim.process.terminate()
        status = victim.process.wait(60)
        self._wait_for_setback("connection")
        assert status == 0, f"a replica answered SIGTERM with status {status}"
        victim.start()

    def freeze_replica(self):
        """If it can be caught at that, inside a transaction that has written."""
        victim, other = self.chance.sample(self.replicas, 2)
        process = psutil.Process(victim.process.pid)
        try:
            for _ in range(TRIES_TO_CATCH):
                process.resume()
                time.sleep(self.chance.uniform(0, 0.03))
                process.suspend()
                if self._has_stuck_writer():
                    break
            began = time.monotonic()
            eventually(lambda: self._serves(other), ignoring=AssertionError)
            print(f"({time.monotonic() - began:.1f} s) ", end="")
            time.sleep(self.chance.choice([0, 5]))  # long enough for its jobs to change hands
        finally:
            process.resume()

    def freeze_worker(self):
        """One replica has two workers for as long as this takes."""
        victim = self.chance.choice(self.replicas)
        with self._restarted_with(victim, "--workers=2"):
            supervisor = psutil.Process(victim.process.pid)
            eventually(lambda: victim.metrics().count("ciub_database_up{") == 2)
            (worker := self.chance.choice(supervisor.children())).suspend()
            self.clients.wait_until(lambda: not worker.is_running(), "the worker's end")
            eventually(lambda: victim.metrics().count("ciub_database_up{") == 2)
            self.let_play_go_on()

    def kill_archiving(self):
        """Beside the replicas' own archiving, which waits ten seconds after a match."""
        command = [*CIUB, "archive", "--after-days=0", "--database", self.postgres.url]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=environment(), **pipes) as process:
            try:
                assert b"events" in process.stderr.read1(), "it shows no progress bar"
                time.sleep(self.chance.uniform(0, 0.1))
            finally:
                process.kill()

    def freeze_redis(self):
        self._wait_for_redis()
        with self._replicas_missing_redis():
            self.redis.freeze()
        self.let_play_go_on()
        self.redis.thaw()

    def flush_redis(self):
        def flush():
            keys, *_ = self.redis.client.pipeline().dbsize().flushall().execute()
            return keys

        self.clients.wait_until(flush, "Redis to hold something to lose")

    def restart_redis(self):
        self._wait_for_redis()
        with self._replicas_missing_redis():
            self.redis.stop()
        self.let_play_go_on()
        self.redis.start()
        self._wait_for_redis()

    def kill_redis_and_replicas(self):
        """The replicas have to start without Redis."""
        self.redis.stop()
        for replica in self.replicas:
            replica.kill()
        self._wait_for_setback("connection")
        with self._replicas_missing_redis():
            for replica in self.replicas:
                replica.start(wait=False)
        self.let_play_go_on()
        self.redis.start()

    def crash_postgres(self):
        self.postgres.primary.stop()
        self._wait_for_setback("UNAVAILABLE")
        self.postgres.primary.start()

    def fail_over(self):
        self.postgres.lose_primary()
        self._wait_for_setback("UNAVAILABLE")
        self.postgres.fail_over()

    def fill_disk(self):
        with self.postgres.primary.disk_full():
            self._wait_for_setback("UNAVAILABLE")

    def let_play_go_on(self, *replicas):
        """Until these replicas, or else all, have answered some commands and are ready."""
        self.clients.wait_for_answers(ANSWERS_PER_STEP, replicas or self.replicas)
        for replica in replicas or self.replicas:
            replica.wait_until_ready()

    @contextmanager
    def _restarted_with(self, replica, flag):
        def restart(command):
            replica.process.terminate()
            replica.process.wait(90)
            replica.command = command
            replica.start()

        usual = replica.command
        restart([*usual, flag])
        yield
        restart(usual)

    def _has_stuck_writer(self):
        time.sleep(0.05)
        with psycopg.connect(self.postgres.url) as connection:
            return connection.execute(STUCK_WRITERS).fetchone()[0]

    def _serves(self, replica):
        """A list that must be current, and a tournament's entry."""
        self._probe = self._probe.at(replica)
        cup = Contest(self._probe, [self._probe])
        cup.must(self._probe, "cancelTournament")
        return self._probe.query("{ myActiveMatches { totalCount } lobbies { nodes { id } } }")

    def _wait_for_setback(self, setback):
        before = self.clients.setbacks[setback]
        self.clients.wait_until(
            lambda: self.clients.setbacks[setback] > before, f"the setback {setback}"
        )

    @contextmanager
    def _replicas_missing_redis(self):
        """Clients are not meant to notice, so the proof is a warning in each replica's log."""
        logs = [Path(replica.log.name) for replica in self.replicas]
        sizes = {log: log.stat().st_size for log in logs}

        def has_warned(log):
            with log.open("rb") as file:
                file.seek(sizes[log])
                return re.search(b"going on without Redis|until Redis carries", file.read())

        yield
        self.clients.wait_until(lambda: all(map(has_warned, logs)), "the replicas to miss Redis")

    def _wait_for_redis(self):
        self.clients.wait_until(
            lambda: all(replica.metric("ciub_redis_connected") for replica in self.replicas),
            "the replicas to connect to Redis",
        )


KINDS = [
    Faults.kill_replica,
    Faults.terminate_replica,
    Faults.freeze_replica,
    Faults.freeze_worker,
    Faults.kill_archiving,
    Faults.freeze_redis,
    Faults.flush_redis,
    Faults.restart_redis,
    Faults.kill_redis_and_replicas,
    Faults.crash_postgres,
    Faults.fail_over,
    Faults.fill_disk,
]
