"""The matches that were found damaged. Everything else goes on without them."""

import logging
import threading
from collections.abc import Collection
from contextlib import suppress
from typing import Any, Final

from sqlalchemy import ColumnElement, delete, select, update

from domain.match.ids import MatchId
from infra.database.database import Database
from infra.database.sql import insert_if_absent
from infra.database.tables import damaged_matches
from infra.errors import DamagedMatch, StorageUnavailable
from infra.telemetry import metrics

_columns: Final = damaged_matches.c
_ALL: Final = select(_columns.match_id, _columns.retired_at.is_not(None))

logger = logging.getLogger(__name__)


def is_not_set_aside(match_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """The condition that keeps damaged matches out of a list."""
    return match_id.not_in(select(_columns.match_id))


class SetAside:
    """This process's view of the table `damaged_matches`. Any thread may use it.

    A finding counts here at once, and is saved later, since whoever finds damage may be inside a
    transaction, or unable to write.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._is_retired: dict[MatchId, bool] = {}
        self._unsaved: dict[MatchId, str] = {}
        self._changing = threading.Lock()

    def __contains__(self, match_id: MatchId) -> bool:
        return match_id in self._is_retired or match_id in self._unsaved

    @property
    def ids(self) -> Collection[MatchId]:
        return {*self._unsaved, *self._is_retired}

    @property
    def unretired(self) -> list[MatchId]:
        return sorted(each for each in self.ids if not self.is_retired(each))

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved)

    def is_retired(self, match_id: MatchId) -> bool:
        return self._is_retired.get(match_id, False)

    def check(self, match_id: MatchId) -> None:
        """Raises `DamagedMatch` if the match is set aside."""
        if match_id in self:
            raise DamagedMatch(match_id)

    def add(self, match_id: MatchId, reason: str) -> None:
        if match_id not in self:
            self._unsaved[match_id] = reason
            logger.error("match %s is damaged, and is set aside: %s", match_id, reason)
            self._count()

    def save(self) -> None:
        """Writes this process's findings down, for the others and for the lists."""
        if found := self._unsaved.copy():
            now = self._database.clock.now()
            rows = [{"match_id": id, "reason": why, "found_at": now} for id, why in found.items()]
            with self._database.writing() as connection:
                connection.execute(insert_if_absent(self._database, damaged_matches), rows)
            self.refresh()
            for match_id in found:
                self._unsaved.pop(match_id, None)

    def save_if_possible(self) -> None:
        with suppress(StorageUnavailable):
            self.save()

    def refresh(self) -> None:
        """Reads what any process has saved."""
        with self._changing, self._database.reading() as connection:
            self._is_retired = {row[0]: row[1] for row in connection.execute(_ALL)}
        self._count()

    def retire(self, match_id: MatchId) -> None:
        """Gives a damaged match up for good, so that no metric and no audit fails for it."""
        self.save()
        due = update(damaged_matches).where(_columns.match_id == match_id)
        with self._database.writing() as connection:
            now = self._database.clock.now()
            connection.execute(due.where(_columns.retired_at.is_(None)), {"retired_at": now})
        self.refresh()

    def remove(self, match_id: MatchId) -> None:
        self._unsaved.pop(match_id, None)
        with self._database.writing() as connection:
            connection.execute(delete(damaged_matches).where(_columns.match_id == match_id))
        self.refresh()

    def _count(self) -> None:
        metrics.DAMAGED_MATCHES.set(len(self.unretired))
