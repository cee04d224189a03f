"""What each release can read, and holding a feature back while an older process is running.

A format is the name of something stored that a release may not know: an event type, a command,
a version of the rules or of chance, or a token's scope.
"""

from collections.abc import Iterable, Set
from datetime import datetime, timedelta
from typing import Final, get_args

from sqlalchemy import Connection, select

from domain.match import versions
from domain.match.commands import Command
from domain.match.entry import Entry
from domain.match.event_types import EVENT_TYPES, UPCASTERS
from domain.match.events import MatchCreated
from infra.accounts.tokens import TokenScope
from infra.database.database import Database
from infra.database.tables import announcements, heartbeats
from infra.errors import UpgradeUnderWay

ALIVE: Final = timedelta(seconds=10)  # for how long after its last heartbeat a process counts

# Release 1.0 announces nothing, and reads these. The list is history, and never changes.
FIRST_FORMATS: Final = frozenset(
    """
    match-created.1 player-joined.1 player-left.1 match-started.1 clock-restarted.1
    match-cancelled.1 turn-started.1 phase-started.1 marker-placed.1 card-removed.1 card-drawn.1
    dice-rolled.1 dice-kept.1 die-swapped.1 die-rerolled.1 die-adjusted.1 card-claimed.1
    card-promoted.1 opus-magnum-won.1 bonus-die-taken.1 dice-returned.1 die-traded.1
    die-exchanged.1 turn-ended.1 player-resigned.1 player-timed-out.1 match-finished.1
    command:create command:join command:add-bot command:leave command:remove-player command:start
    command:play command:cancel command:expire command:time-out command:restart-clock
    rules:1 chance:1 scope:FULL scope:READ_ONLY
    """.split()  # noqa: SIM905 - as a list, it would take a line for each
)

# A worker of release 1.0 has no heartbeat, but its connections have this name. Ours add a version.
_FIRST_RELEASE_IS_CONNECTED: Final = """
    SELECT current_setting('application_name') <> 'ciub' AND EXISTS (
        SELECT FROM pg_stat_activity
        WHERE application_name = 'ciub' AND datname = current_database() AND usename = session_user
    )
"""


def readable_formats() -> set[str]:
    """The formats that this release reads."""
    return {
        *EVENT_TYPES,
        *UPCASTERS,
        *map(command_format, get_args(Command)),
        *(f"rules:{number}" for number in versions.RULEBOOKS),
        *(f"chance:{number}" for number in versions.DERIVATIONS),
        *map(scope_format, TokenScope),
    }


def scope_format(scope: TokenScope) -> str:
    return f"scope:{scope}"


def command_format(kind: type[Command]) -> str:
    return f"command:{kind.__struct_config__.tag}"


def formats_of(entries: Iterable[Entry]) -> set[str]:
    """The formats that a process must know to read these entries."""
    used = set()
    for entry in entries:
        used.add(entry.type)
        if entry.command is not None:
            used.add(command_format(type(entry.command)))
        if isinstance(created := entry.event, MatchCreated):
            used |= {f"rules:{created.rules_version}", f"chance:{created.chance_version}"}
    return used


async def require_readable(database: Database, formats: Set[str]) -> None:
    """Raises `UpgradeUnderWay` unless every running process can read these formats."""
    if formats <= FIRST_FORMATS:
        return
    readers = await database.read(lambda db: _running(db, database.clock.now()))
    if unknown := {each for known in readers for each in formats - known}:
        raise UpgradeUnderWay(
            f"a process of an older release is still running, and cannot read "
            f"{', '.join(sorted(unknown))}; try again when the upgrade is done"
        )


def first_release_runs(connection: Connection, now: datetime, within: timedelta) -> bool:
    """Whether a process of release 1.0 has given a sign of life `within` this time."""
    silent = select(heartbeats.c.name).where(
        heartbeats.c.last_seen.between(now - within, now + ALIVE),
        heartbeats.c.name.not_in(select(announcements.c.name)),
    )
    return bool(
        connection.scalar(silent.limit(1))
        or (
            connection.dialect.name == "postgresql"
            and connection.exec_driver_sql(_FIRST_RELEASE_IS_CONNECTED).scalar()
        )
    )


def _running(connection: Connection, now: datetime) -> list[Set[str]]:
    """What each running process reads."""
    recently = now - ALIVE, now + ALIVE
    announced = select(announcements.c.formats).where(announcements.c.last_seen.between(*recently))
    readers: list[Set[str]] = [set(each.split()) for each in connection.scalars(announced)]
    if first_release_runs(connection, now, ALIVE):
        readers.append(FIRST_FORMATS)
    return readers
