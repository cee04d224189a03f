"""The application that records moderators' acts, and reads them back."""

from collections.abc import Iterable
from datetime import datetime
from enum import Enum
from typing import Final, NamedTuple, TypeAlias, TypeVar, cast
from uuid import UUID

from eventsourcing.application import AggregateNotFoundError
from eventsourcing.utils import get_topic
from sqlalchemy import ColumnElement, and_, delete, exists, insert, select

from domain.match.ids import MatchId, PlayerId, TournamentId
from infra.applications.application import TableApplication
from infra.database.tables import moderation_events, moderation_reasons, voids
from infra.moderation.case_files import Act, MatchFile, PlayerFile, TournamentFile
from infra.telemetry import metrics

File = TypeVar("File", PlayerFile, MatchFile, TournamentFile)
Subject: TypeAlias = PlayerId | MatchId | TournamentId

_events: Final = moderation_events.c


class ActKind(Enum):
    """The kinds of acts, each with its event."""

    APPOINT = PlayerFile.Appointed
    DISMISS = PlayerFile.Dismissed
    BAN = PlayerFile.Banned
    UNBAN = PlayerFile.Unbanned
    RENAME = PlayerFile.Renamed
    ERASE = PlayerFile.Erased
    ISSUE_RECOVERY_CODE = PlayerFile.RecoveryCodeIssued
    DELETE_MESSAGE = PlayerFile.MessageDeleted
    CLOSE_REPORT = PlayerFile.ReportClosed
    LAPSE_REPORT = PlayerFile.ReportLapsed
    VOID = MatchFile.Voided
    RESTORE = MatchFile.Restored
    CANCEL = MatchFile.Cancelled
    CLEAR_TITLE = MatchFile.TitleCleared
    CANCEL_TOURNAMENT = TournamentFile.Cancelled
    CLEAR_TOURNAMENT_TITLE = TournamentFile.TitleCleared


class Attribution(NamedTuple):
    """Who acts, or None for the operator, and why. The reason is erased with the player `about`."""

    by: PlayerId | None
    at: datetime
    reason: str
    about: PlayerId | None = None


class RecordedAct(NamedTuple):
    """One act. It concerns a player, a match or a tournament."""

    position: int
    kind: ActKind
    by: PlayerId | None
    at: datetime
    player_id: PlayerId | None
    match_id: MatchId | None
    tournament_id: TournamentId | None
    reason: str | None


class Acts(TableApplication):
    """Decides acts on their aggregates, and keeps each reason beside its event."""

    table = moderation_events

    def record(self, kind: ActKind, subject: Subject, attribution: Attribution) -> None:
        if issubclass(kind.value, PlayerFile.Event):
            file = self._file(PlayerFile, subject, attribution.at)
            self._save(file, kind, attribution._replace(about=PlayerId(subject)))
        elif issubclass(kind.value, TournamentFile.Event):
            self._save(self._file(TournamentFile, subject, attribution.at), kind, attribution)
        else:
            self._save(self._file(MatchFile, subject, attribution.at), kind, attribution)

    def set_moderator(
        self, player_id: PlayerId, is_moderator: bool, attribution: Attribution
    ) -> None:
        file = self._file(PlayerFile, player_id, attribution.at)
        if file.is_moderator != is_moderator:
            kind = ActKind.APPOINT if is_moderator else ActKind.DISMISS
            self._save(file, kind, attribution._replace(about=player_id))

    def set_void(self, match_id: MatchId, is_void: bool, attribution: Attribution) -> bool:
        """Voids or restores a match. False if that is done already."""
        file = self._file(MatchFile, match_id, attribution.at)
        if is_change := file.is_void != is_void:
            position = self._save(file, ActKind.VOID if is_void else ActKind.RESTORE, attribution)
            self.connection.execute(delete(voids).where(voids.c.match_id == match_id))
            row = {"match_id": match_id, "position": position, "is_void": is_void}
            self.connection.execute(insert(voids), row)
        return is_change

    def page(
        self,
        limit: int,
        before: int | None,
        *conditions: ColumnElement[bool],
        kinds: Iterable[ActKind] = ActKind,
    ) -> list[RecordedAct]:
        """The acts below a position that meet the conditions, newest first."""
        topics = [get_topic(kind.value) for kind in kinds]
        conditions += (_events.topic.concat("").in_(topics),)  # its index has the wrong order
        if before is not None:
            conditions += (_events.position < before,)
        found = self.recorder.select(*conditions, limit=limit, newest_first=True)
        notes = moderation_reasons.c
        query = select(notes.position, notes.reason)
        rows = self.connection.execute(query.where(notes.position.in_([each.id for each in found])))
        reasons = {row.position: row.reason for row in rows}
        return [
            _recorded(each.id, cast(Act, self.mapper.to_domain_event(each)), reasons.get(each.id))
            for each in found
        ]

    def _file(self, kind: type[File], subject: str, now: datetime) -> File:
        try:
            return cast(File, self.repository.get(UUID(subject)))
        except AggregateNotFoundError:
            return kind.open(UUID(subject), now)

    def _save(self, file: File, kind: ActKind, attribution: Attribution) -> int:
        """Records an act, and returns its position."""
        file.trigger_event(kind.value, by=attribution.by, timestamp=attribution.at)
        position = self.save(file)[-1].notification.id
        if attribution.reason:
            row = {
                "position": position,
                "player_id": attribution.about,
                "reason": attribution.reason,
            }
            self.connection.execute(insert(moderation_reasons), row)
        metrics.MODERATION_ACTS.labels(kind.name).inc()
        return position


def _recorded(position: int, act: Act, reason: str | None) -> RecordedAct:
    subject = str(act.originator_id)
    player_id = PlayerId(subject) if isinstance(act, PlayerFile.Event) else None
    match_id = MatchId(subject) if isinstance(act, MatchFile.Event) else None
    tournament_id = TournamentId(subject) if isinstance(act, TournamentFile.Event) else None
    kind = ActKind(type(act))
    return RecordedAct(
        position, kind, act.by, act.timestamp, player_id, match_id, tournament_id, reason
    )


def _stands(done: ActKind, undone: ActKind) -> ColumnElement[bool]:
    """The condition for an act of one kind that no later act has undone."""
    later = moderation_events.alias().c
    is_undone = exists().where(
        later.originator_id == _events.originator_id,
        later.originator_version > _events.originator_version,
        later.topic == get_topic(undone.value),
    )
    return and_(_events.topic == get_topic(done.value), ~is_undone)


SUBJECT: Final = _events.originator_id
VOID_MATCHES: Final = select(voids.c.match_id).where(voids.c.is_void)
MODERATORS: Final = select(SUBJECT).where(_stands(ActKind.APPOINT, ActKind.DISMISS))
