"""The ordinary tables, which hold what cannot be rebuilt and must not be in an event.

Every change here needs a migration in infra/database/migrations/additions.
"""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)


class UtcDateTime(TypeDecorator[datetime]):
    """An aware time on both databases. SQLite by itself forgets the zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


metadata = MetaData()

accounts = Table(
    "accounts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, index=True),
    Column("name_key", Text, unique=True),
    Column("password_hash", Text),
    Column("is_bot", Boolean, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("banned_at", UtcDateTime),
    Column("erased_at", UtcDateTime),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("account_id", Text, ForeignKey("accounts.id"), nullable=False, index=True),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("scope", Text, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("expires_at", UtcDateTime),
)

match_secrets = Table(
    "match_secrets",
    metadata,
    Column("match_id", Text, primary_key=True),
    Column("seed", Text, nullable=False),
    Column("host_id", Text, nullable=False),
    Column("request_id", Text),
    Column("title", Text),
    Column("invitation_code", Text, unique=True),
    Column("rematch_of", Text, unique=True),
    UniqueConstraint("host_id", "request_id"),
)

projection_cursors = Table(
    "projection_cursors",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("position", BigInteger, nullable=False),
)

projection_bookmarks = Table(
    "projection_bookmarks",
    metadata,
    Column("name", Text, primary_key=True),
    Column("position", BigInteger, nullable=False),
    Column("match_id", Text, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("hash", Text, nullable=False),
)

heartbeats = Table(
    "heartbeats",
    metadata,
    Column("name", Text, primary_key=True),
    Column("up_since", UtcDateTime, nullable=False),
    Column("last_seen", UtcDateTime, nullable=False),
)

announcements = Table(
    "announcements",
    metadata,
    Column("name", Text, primary_key=True),  # a process that serves the API uses its heartbeat's
    Column("formats", Text, nullable=False),  # separated by spaces
    Column("last_seen", UtcDateTime, nullable=False),
)

move_lanes = Table(
    "move_lanes",
    metadata,
    Column("process", Text, primary_key=True),
    Column("settled_until", UtcDateTime, nullable=False),
)

stalls = Table(
    "stalls",
    metadata,
    Column("id", Text, primary_key=True),
    Column("began_at", UtcDateTime, nullable=False),
    Column("ended_at", UtcDateTime, nullable=False),
)

damaged_matches = Table(
    "damaged_matches",
    metadata,
    Column("match_id", Text, primary_key=True),
    Column("reason", Text, nullable=False),
    Column("found_at", UtcDateTime, nullable=False),
    Column("retired_at", UtcDateTime),
)

log_losses = Table(
    "log_losses",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("reason", Text, nullable=False),
    Column("found_at", UtcDateTime, nullable=False),
)
