"""Finding where the log no longer fits the tree of results."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import select

from domain.game.events import MatchFinished
from domain.match.ids import MatchId
from domain.proofs.leaf import Leaf
from domain.proofs.merkle import Frontier
from infra.database.tables import result_leaves
from infra.event_log import Bookmark
from infra.proofs.result_tree import StoredLeaf, leaves_of, pages_of_leaves
from infra.store import Store
from infra.visibility import hidden_among


class Misfit(NamedTuple):
    """A match whose last event does not match its leaf."""

    match_id: MatchId
    why: str


class TreeCheck:
    """Compares each leaf with its match's last event, and computes the tree again."""

    def __init__(self, store: Store) -> None:
        self.frontier = Frontier()
        self._store = store
        self._database, self._log = store
        self._position = 0  # of the last leaf that fits
        self._are_hashes_sound = True

    def misfits(self) -> Iterator[Misfit]:
        for page in pages_of_leaves(self._database):
            yield from self._check_hashes(page)
            yield from self._check_endings([each.leaf for each in page])
        in_tree = select(result_leaves.c.match_id)
        for match_id in self._log.matches_with(MatchFinished, self._position, but_for=in_tree):
            if not hidden_among(self._store, [match_id]):
                yield Misfit(match_id, "the tree of results lacks it, but has later results")

    def _check_hashes(self, page: Sequence[StoredLeaf]) -> Iterator[Misfit]:
        for number, leaf, hashes, *_ in page:
            expected = self.frontier.size, b"".join(self.frontier.append(leaf.hash))
            if self._are_hashes_sound and (number, hashes) != expected:
                self._are_hashes_sound = False  # all later ones would follow
                yield Misfit(leaf.match_id, "the tree of results was edited at or before its leaf")

    def _check_endings(self, leaves: Sequence[Leaf]) -> Iterator[Misfit]:
        endings = self._log.last_events([leaf.match_id for leaf in leaves])
        for leaf in leaves:
            if why := _misfit(leaf, endings.get(leaf.match_id)):
                yield Misfit(leaf.match_id, why)
                continue
            earlier, self._position = self._position, endings[leaf.match_id].position
            if self._position < earlier:
                yield Misfit(leaf.match_id, "the tree of results has it after a later result")


def misfit_of(store: Store, match_id: MatchId) -> str | None:
    """Why a match does not fit its leaf. None if it does, or has none."""
    with store.database.reading() as connection:
        stored = leaves_of(connection, [match_id]).get(match_id)
    return stored and _misfit(stored.leaf, store.log.last_events([match_id]).get(match_id))


def _misfit(leaf: Leaf, ending: Bookmark | None) -> str | None:
    if ending is None:
        return "it was deleted whole: the tree of results has it, and the log does not"
    if not leaf.fits(ending.hash):
        return f"its ending was replaced or cut off: the tree of results has the head {leaf.head}"
    return None
