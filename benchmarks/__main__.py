"""`make bench`, or `make bench ARGS="peer latency --rounds 3"`."""

import os
import platform
import resource
from contextlib import ExitStack

import click

from benchmarks import (
    crowds,
    feed,
    growth,
    memory,
    peer,
    proofs,
    release,
    replicas,
    rules,
    shortcuts,
    turns,
    webhooks,
)
from benchmarks.fairness.section import fairness
from benchmarks.harness import Bench

QUICK = {
    "peer": peer.side_by_side,
    "latency": peer.latency,
    "concurrency": peer.concurrency,
    "turns": turns.whole_turns,
    "replicas": replicas.added_replicas,
    "spectators": crowds.spectators,
    "match-length": growth.within_a_match,
    "rules": rules.rules_only,
}
SLOW = {
    "release": release.beside_the_release,
    "fairness": fairness,
    "shortcuts": shortcuts.each_turned_off,
    "webhooks": webhooks.half_hanging,
    "feed": feed.followers,
    "proofs": proofs.with_the_tree,
    "store-size": growth.with_the_store,
    "workers": replicas.added_workers,
    "footprint": memory.footprint,
    "memory": memory.soak,
}
SECTIONS = QUICK | SLOW


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice([*SECTIONS, "all"]))
@click.option("--rounds", default=5, show_default=True, help="How often each side is run.")
@click.option("--seconds", default=8.0, show_default=True, help="Measured time of one run.")
@click.option(
    "--only",
    default="",
    help="For release, fairness, webhooks and proofs: a pattern for databases and loads.",
)
def main(sections: tuple[str, ...], rounds: int, seconds: float, only: str) -> None:
    """Runs the named SECTIONS; by default the quick ones."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65_536), most_files))
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(f"medians of {rounds} rounds, with the least and the greatest")
    with ExitStack() as resources:
        bench = Bench(resources, rounds, seconds, only)
        for name in SECTIONS if "all" in sections else sections or QUICK:
            print(f"\n== {name}", flush=True)
            SECTIONS[name](bench)


main()
