"""One run: load, faults, checks, and a report on standard output."""

import math
import random
import time
import traceback
from collections import Counter
from contextlib import closing

from tests.support.stubborn import StubbornClients
from tests.system.faults.checks import CHECKS
from tests.system.faults.deployment import deployed
from tests.system.faults.faults import KINDS, Faults
from tests.system.faults.load import Load


def run(log_folder, seed, count=math.inf, seconds=math.inf):
    """Strikes until either limit is reached, and gives the number of faults of each kind.

    Raises if play goes wrong or a check fails.
    """
    with deployed(log_folder) as deployment:
        with closing(StubbornClients(deployment.replicas)) as clients:
            load = Load(clients, seed)
            struck = Counter()
            try:
                faults = Faults(deployment, clients, random.Random(seed))
                _strike(faults, struck, count, seconds)
                load.finish()
            finally:
                _summarize(struck, clients)
        failed = [_name(check) for check in CHECKS if not _passes(check, deployment, clients)]
    assert not failed, f"these checks failed: {', '.join(failed)}"
    return struck


def _strike(faults, struck, count, seconds):
    started = time.monotonic()
    faults.let_play_go_on()
    for number, kind in enumerate(_rounds(faults.chance), 1):
        before = faults.clients.setbacks
        elapsed = time.monotonic() - started
        print(f"{number:4} {elapsed:6.0f} s  {_name(kind):24}", end="", flush=True)
        try:
            kind(faults)
            faults.let_play_go_on()
        finally:
            print(_listed(faults.clients.setbacks - before), flush=True)
        struck[_name(kind)] += 1
        if number >= count or time.monotonic() - started >= seconds:
            return


def _rounds(chance):
    """Each kind once, in a new order, for ever."""
    while True:
        yield from chance.sample(KINDS, len(KINDS))


def _summarize(struck, clients):
    print(f"\n{struck.total()} faults: {_listed(struck)}")
    print(f"{len(clients.seen)} matches, {len(clients.acknowledged)} commands")
    print(f"setbacks: {_listed(clients.setbacks)}\n", flush=True)


def _passes(check, deployment, clients):
    try:
        check(deployment, clients)
    except Exception:
        print(f"FAILED  {_name(check)}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"ok      {_name(check)}", flush=True)
    return True


def _name(function):
    return function.__name__.replace("_", " ")


def _listed(counts):
    return ", ".join(f"{count} {name}" for name, count in sorted(counts.items())) or "-"
