"""Finding the version at which a match first saw a request id, in four bytes an event."""

from collections.abc import Iterator
from typing import Final

from domain.match.entry import Entry
from domain.match.ids import PlayerId

_WIDTH: Final = 4


class RequestIndex:
    """A short hash of the actor and request id of each of a match's entries, by version.

    A dictionary of the ids themselves would weigh fifty times as much, in every live match.
    """

    def __init__(self) -> None:
        self._marks = bytearray()

    def add(self, entry: Entry) -> None:
        """Indexes the next entry. It must be given every entry of the match, in order."""
        if entry.command is None or entry.request_id is None:
            self._marks += bytes(_WIDTH)
        else:
            self._marks += _mark(entry.actor, entry.request_id)

    def may_have(self, actor: PlayerId | None, request_id: str) -> bool:
        """False if the request has no `candidates`, as for nearly every move."""
        return _mark(actor, request_id) in self._marks

    def candidates(self, actor: PlayerId | None, request_id: str) -> Iterator[int]:
        """The versions at which the request may begin: the true one, and very rarely others."""
        mark = _mark(actor, request_id)
        offset = -1
        while (offset := self._marks.find(mark, offset + 1)) >= 0:
            if offset % _WIDTH == 0:
                yield offset // _WIDTH + 1


def _mark(actor: PlayerId | None, request_id: str) -> bytes:
    return (hash((actor, request_id)) % 256**_WIDTH).to_bytes(_WIDTH)
