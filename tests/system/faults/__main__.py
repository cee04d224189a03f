"""`make faults ARGS="--faults 200"`, or `make faults ARGS="--minutes 30 --seed 7"`."""

import math
import random
import shutil
import sys
import tempfile
import traceback
from pathlib import Path

import click
import pytest

from tests.system.faults.faults import KINDS
from tests.system.faults.run import run
from tests.system.faults.tidiness import leaving_nothing


@click.command()
@click.option("--faults", type=click.IntRange(1), help="Stop after this many faults.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="Stop after this long.")
@click.option("--seed", type=int, help="Fixes the faults' order; the dice and the timing vary.")
def main(faults, minutes, seed):
    """Plays matches on two replicas while everything under them fails, then checks the outcome.

    Without a limit, each kind of fault strikes once. The exit status is 1 after a failure, and
    130 after an interruption.
    """
    if minutes and not math.isfinite(minutes):
        raise click.BadParameter("it must be a number", param_hint="--minutes")
    seed = random.randrange(10**6) if seed is None else seed
    count = faults or (math.inf if minutes else len(KINDS))
    logs = Path(tempfile.mkdtemp(prefix="ciub-fault-logs-"))
    print(f"seed {seed}", flush=True)
    try:
        with leaving_nothing():
            run(logs, seed, count, 60 * (minutes or math.inf))
    except KeyboardInterrupt:
        _give_up("interrupted", logs, 130)
    except (pytest.skip.Exception, pytest.fail.Exception) as missing:
        _give_up(missing.msg, logs, 1)
    except Exception:
        traceback.print_exc()
        _give_up(f"FAILED with seed {seed}", logs, 1)
    shutil.rmtree(logs)
    print("passed")


def _give_up(why, logs, status):
    if any(logs.iterdir()):
        why += f"; the replicas' logs are in {logs}"
    else:
        logs.rmdir()
    print(why, file=sys.stderr)
    sys.exit(status)


if __name__ == "__main__":
    main(prog_name="python -m tests.system.faults")
