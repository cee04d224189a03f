"""The engine's one error."""

from collections.abc import Iterator
from contextlib import contextmanager

from domain.refusals import Refused


class IllegalMoveError(ValueError):
    """A move is misspelt, or not allowed in the position. Nothing has changed."""


@contextmanager
def refusals_as_illegal_moves() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise IllegalMoveError(refusal.message) from None
