"""Refusals: expected rejections of a request. A refusal records nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from string import Formatter
from typing import Any, Final

from domain.reasons import Reason, RefusalCode

LONGEST_PARAMETER: Final = 200


class Refused(Exception):
    """A request was turned down. `retry_after` is how many seconds to wait, if waiting helps.

    It is worded only when read, since listing the legal moves makes many that nobody reads.
    """

    index: int | None = None  # of the move at fault, among several

    def __init__(
        self, reason: Reason, /, retry_after: float | None = None, **values: object
    ) -> None:
        self.reason = reason
        self.retry_after = retry_after
        self._values = values

    def __str__(self) -> str:
        return self.message

    @property
    def code(self) -> RefusalCode:
        return self.reason.code

    @property
    def message(self) -> str:
        sentence = _Quoting().format(self.reason.sentence, **self.parameters)
        return sentence if self.index is None else f"moves[{self.index}]: {sentence}"

    @property
    def parameters(self) -> dict[str, str]:
        """The values that the message names, as text."""
        values = self._values if self.index is None else {**self._values, "index": self.index}
        return {name: _cut(str(value), LONGEST_PARAMETER) for name, value in values.items()}


@contextmanager
def at_index(index: int) -> Iterator[None]:
    """Blames any refusal within the block on the move with this index."""
    try:
        yield
    except Refused as refusal:
        refusal.index = index
        raise


class _Quoting(Formatter):
    def convert_field(self, value: Any, conversion: str | None) -> Any:
        return quoted(value) if conversion else value


def check_range(field: str, value: int | None, least: int, most: int) -> None:
    """Raises `Refused` if an input field is given, and out of range."""
    if value is not None and not least <= value <= most:
        raise Refused(Reason.OUT_OF_RANGE, field=field, least=least, most=most, value=value)


def quoted(text: str, limit: int = 40) -> str:
    """A user's text, made short and printable enough to stand in a message."""
    return repr(_cut(text, limit))


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"
