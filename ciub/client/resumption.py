"""Resuming a subscription to a match or a feed, also after the server has lost events."""

import re
from typing import Final

from ciub.client.answers import shaped
from ciub.client.errors import Json

_VERSIONED: Final = re.compile(r"\b(matchEvents|matchUpdates)\s*\(")
_FEED: Final = re.compile(r"\b(events|results)\s*\([^)]*\bafter\s*:\s*\$after\b")


class Resumption:
    """Remembers how far a subscription has got, if it selects a `version` or a `cursor`."""

    def __init__(self, document: str, variables: Json) -> None:
        self.variables = self._first_variables = variables
        self.rewinds = 0
        self._field = found[1] if (found := _VERSIONED.search(document)) else None
        self._is_feed = not self._field and bool(_FEED.search(document))
        self._last_version = -1
        self._events: dict[int, int] = {}  # a fingerprint for each version

    @property
    def has_cursor(self) -> bool:
        return self._is_feed and bool(self.variables.get("after"))

    def rewind(self) -> None:
        """Starts a match from the beginning, since any event may be among the lost ones.

        A feed keeps its cursor, which the server checks.
        """
        if not self._is_feed:
            self.variables, self._last_version = self._first_variables, -1
        self.rewinds += 1

    def is_new(self, value: Json) -> bool:
        """Takes note of a value. False if the reader has had it."""
        if self._is_feed and "cursor" in shaped(value, Json):
            self.variables = {**self.variables, "after": shaped(value["cursor"], str)}
        if self._field is None or "version" not in shaped(value, Json):
            return True
        version = shaped(value["version"], int)
        if self._field == "matchUpdates" and version < self._last_version:
            self.rewind()  # the loss came while the socket was down
        if version <= self._last_version:
            return False
        self._last_version, self.variables = version, {**self.variables, "after": version}
        return self._field == "matchUpdates" or self._differs(version, hash(repr(value)))

    def _differs(self, version: int, fingerprint: int) -> bool:
        if self._events.get(version) == fingerprint:
            return False
        if version in self._events:  # so it and all later ones were lost
            self._events = {each: kept for each, kept in self._events.items() if each < version}
        self._events[version] = fingerprint
        return True
