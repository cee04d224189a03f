"""The aggregates of moderation: a file for each player, match and tournament that was acted on.

These topics and shapes are stored for ever. They hold ids, and no name or free text.
"""

from datetime import datetime
from typing import Self
from uuid import UUID

from eventsourcing.domain import Aggregate

from domain.match.ids import PlayerId


class Act(Aggregate.Event):
    """What a moderator did, or the operator if `by` is None."""

    by: PlayerId | None


class _CaseFile(Aggregate):
    """A file is opened by the first act on its subject."""

    @classmethod
    def open(cls, subject: UUID, at: datetime) -> Self:
        return cls._create(cls.Created, id=subject, timestamp=at)


class PlayerFile(_CaseFile):
    """The acts that concern one player. It has the player's id."""

    TOPIC = "player-file.1"
    is_moderator = False

    class Event(Aggregate.Event):
        pass

    class Created(Event, Aggregate.Created):
        TOPIC = "player-file-opened.1"

    class Appointed(Event, Act):
        TOPIC = "moderator-appointed.1"

        def apply(self, file: "PlayerFile") -> None:
            file.is_moderator = True

    class Dismissed(Event, Act):
        TOPIC = "moderator-dismissed.1"

        def apply(self, file: "PlayerFile") -> None:
            file.is_moderator = False

    class Banned(Event, Act):
        TOPIC = "player-banned.1"

    class Unbanned(Event, Act):
        TOPIC = "player-unbanned.1"

    class Renamed(Event, Act):
        TOPIC = "player-renamed.1"

    class Erased(Event, Act):
        TOPIC = "player-erased.1"

    class RecoveryCodeIssued(Event, Act):
        TOPIC = "recovery-code-issued.1"

    class MessageDeleted(Event, Act):
        TOPIC = "message-deleted.1"

    class ReportClosed(Event, Act):
        TOPIC = "report-closed.1"

    class ReportLapsed(Event, Act):
        TOPIC = "report-lapsed.1"


class MatchFile(_CaseFile):
    """The acts that concern one match. It has the match's id."""

    TOPIC = "match-file.1"
    is_void = False

    class Event(Aggregate.Event):
        pass

    class Created(Event, Aggregate.Created):
        TOPIC = "match-file-opened.1"

    class Voided(Event, Act):
        TOPIC = "match-voided.1"

        def apply(self, file: "MatchFile") -> None:
            file.is_void = True

    class Restored(Event, Act):
        TOPIC = "match-restored.1"

        def apply(self, file: "MatchFile") -> None:
            file.is_void = False

    class Cancelled(Event, Act):
        TOPIC = "match-aborted.1"

    class TitleCleared(Event, Act):
        TOPIC = "title-cleared.1"


class TournamentFile(_CaseFile):
    """The acts that concern one tournament. It has the tournament's id."""

    TOPIC = "tournament-file.1"

    class Event(Aggregate.Event):
        pass

    class Created(Event, Aggregate.Created):
        TOPIC = "tournament-file-opened.1"

    class Cancelled(Event, Act):
        TOPIC = "tournament-aborted.1"

    class TitleCleared(Event, Act):
        TOPIC = "tournament-title-cleared.1"
