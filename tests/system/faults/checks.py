"""What must hold after the faults, once every match has ended."""

import json
import subprocess
from collections import defaultdict

from domain.match.events import ClockRestarted
from domain.record.verification import Outcome, verify_record
from infra.store import open_store
from tests.support.damage import run_sql
from tests.support.recount import check_recount
from tests.support.servers import CIUB, environment


def the_log_holds_what_was_acknowledged(deployment, clients):
    """And nothing else, but the fresh clocks that the server gives after an outage."""
    logged = defaultdict(list)
    for _, entry in _whole_log(deployment):
        if not isinstance(entry.event, ClockRestarted):
            logged[entry.request_id].append((entry.version, entry.hash))
    _compare(logged, clients.acknowledged, "request")


def spectators_saw_the_log(deployment, clients):
    logged = defaultdict(list)
    for match_id, entry in _whole_log(deployment):
        logged[match_id].append((entry.version, entry.hash))
    _compare(logged, clients.seen, "match")


def every_downloaded_record_verifies(deployment, clients):
    for number, (match_id, events) in enumerate(clients.seen.items()):
        replica = deployment.replicas[number % 2]
        record = replica.get(replica.anonymous().match(match_id, "recordUrl")["recordUrl"])
        _, last_hash = events[-1]
        verdict = verify_record(record.content, head=last_hash)
        found = (verdict.outcome, verdict.match_id, verdict.events_checked)
        assert found == (Outcome.VALID, match_id, len(events)), f"match {match_id}: {verdict}"


def the_audit_passes(deployment, clients):
    command = [*CIUB, "audit", "--json", "--database", deployment.postgres.url]
    audit = subprocess.run(command, capture_output=True, text=True, env=environment())
    assert audit.returncode == 0, audit.stdout + audit.stderr
    outcomes = json.loads(audit.stdout)["matches"]
    assert outcomes["VALID"] == len(clients.seen), f"of {len(clients.seen)} matches: {outcomes}"


def the_ratings_survive_a_recount(deployment, clients):
    counted = len(check_recount(deployment.replicas[1]))
    assert counted == len(clients.seen), f"{counted} of {len(clients.seen)} matches have a result"


def matches_were_archived(deployment, clients):
    assert run_sql(deployment.postgres.url, "SELECT 1 FROM archived_matches LIMIT 1")


def no_replica_logged_an_error(deployment, clients):
    lines = [line for replica in deployment.replicas for line in replica.output().splitlines()]
    errors = [line for line in lines if _level(line) not in ("info", "warning")]
    errors = [line for line in errors if '"ciub.supervisor"' not in line]  # of a frozen worker
    assert not errors, f"{len(errors)} lines, the first: {errors[0]}"


CHECKS = [
    the_log_holds_what_was_acknowledged,
    spectators_saw_the_log,
    every_downloaded_record_verifies,
    the_audit_passes,
    the_ratings_survive_a_recount,
    matches_were_archived,
    no_replica_logged_an_error,
]


def _whole_log(deployment):
    with open_store(deployment.postgres.url) as store:
        ids = run_sql(deployment.postgres.url, "SELECT DISTINCT originator_id FROM events")
        for (match_id,) in ids:
            yield from ((match_id, entry) for entry in store.log.read(match_id))


def _compare(logged, told, what):
    assert logged, "the log is empty"
    differing = [key for key in {**logged, **told} if logged.get(key) != told.get(key)]
    if differing:
        key = differing[0]
        raise AssertionError(
            f"{len(differing)} differ, the first is {what} {key}:\n"
            f"log     {logged.get(key)}\nclients {told.get(key)}"
        )


def _level(line):
    """None for what did not come through the logger, such as a crash's traceback."""
    try:
        return json.loads(line)["level"]
    except ValueError:
        return None
