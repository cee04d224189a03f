"""Rebuilding projections from a command, with a progress bar."""

import asyncio
from collections.abc import Sequence
from typing import Any, TypeAlias

from infra.maintenance.progress import progress_bar
from infra.store import Store
from projections.catalog import PROJECTIONS
from projections.projection import BaseProjection
from projections.projector import Projector
from projections.rebuild import Rebuild

Kind: TypeAlias = type[BaseProjection[Any]]


def rebuild_projections(store: Store, projector: Projector, kinds: Sequence[Kind]) -> None:
    """First those that count from the log, and then those that count from another."""
    _side_by_side(store, [kind for kind in kinds if not kind.source])
    for source in {kind.source for kind in kinds if kind.source}:
        asyncio.run(projector.advance(source))
    _side_by_side(store, [kind for kind in kinds if kind.source])


def build_missing_projections(store: Store) -> None:
    """Counts those that have yet to begin, as after a copy."""
    projector = Projector(store, PROJECTIONS)
    projector.create_tables()
    begun = {each.name for each in asyncio.run(projector.progress()) if each.position}
    rebuild_projections(store, projector, [kind for kind in PROJECTIONS if kind.name not in begun])


def _side_by_side(store: Store, kinds: Sequence[Kind]) -> None:
    """So that a match that several need is read once."""
    if not kinds:
        return
    rebuilds = {kind.name: Rebuild(store, kind) for kind in kinds}
    for each in rebuilds.values():
        each.begin()
    head = store.log.head()
    positions = {name: each.position or 0 for name, each in rebuilds.items()}
    with progress_bar(", ".join(rebuilds), head, " events", min(positions.values())) as bar:
        while positions:
            name = min(positions, key=positions.__getitem__)
            if rebuilds[name].step():
                positions[name] = rebuilds[name].position or head
            else:
                del positions[name]
            bar.update(min([head, *positions.values()]) - bar.n)
