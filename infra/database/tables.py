"""The ordinary tables, which hold all but the matches' events and their projections.

Every change here needs a migration in infra/database/migrations/versions.
"""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    text,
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


# Text that sorts as Python sorts it, whatever the database's locale.
PLAIN_TEXT = Text().with_variant(Text(collation="C"), "postgresql")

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
    # Both are empty once the account is erased.
    Column("shown_skeleton", Text, index=True),
    Column("key_skeleton", Text, index=True),
    Column("renames_refill_at", UtcDateTime),
    Column("recovery_hash", Text),
    Column("origin", Integer),  # see infra/accounts/origins.py
    Column("bot_since", UtcDateTime),  # NULL if it has been one from the start
    # Of the name that its owner chose, for as long as it has one from a moderator.
    Column("former_name_key", Text, index=True),
)
_IS_CLOSED = text("banned_at IS NOT NULL OR erased_at IS NOT NULL")
Index("ix_accounts_closed", accounts.c.id, sqlite_where=_IS_CLOSED, postgresql_where=_IS_CLOSED)

# For the search: each name from each of its words on.
name_parts = Table(
    "name_parts",
    metadata,
    Column("part", PLAIN_TEXT, primary_key=True),
    Column("word", Integer, primary_key=True, autoincrement=False),  # its first, from 0
    Column("account_id", PLAIN_TEXT, primary_key=True, index=True),
)

# A row for each ban, erasure or change of `is_bot` that the leaderboards have yet to follow.
pending_listings = Table(
    "pending_listings",
    metadata,
    Column("id", Text, primary_key=True),
    Column("player_id", Text, nullable=False),
)

# Whom each player who asked for a quick match is willing to play.
wanted_opponents = Table(
    "wanted_opponents",
    metadata,
    Column("match_id", Text, primary_key=True),
    Column("player_id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("asked_at", UtcDateTime, nullable=False),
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
    Column("app", Text),
)

app_grants = Table(
    "app_grants",
    metadata,
    Column("code_hash", Text, primary_key=True),
    Column("client_id", Text, nullable=False),
    Column("app", Text, nullable=False),
    Column("scope", Text, nullable=False),
    Column("expires_at", UtcDateTime, nullable=False, index=True),
    Column("redirect_uri", Text),
    Column("code_challenge", Text),
    Column("user_code", Text, unique=True),
    Column("polled_at", UtcDateTime),
    Column("is_approved", Boolean),  # NULL until the player has decided
    Column("account_id", Text),
    Column("token_id", Text),  # the one that the player agreed with
    Column("issued_token_hash", Text),  # of the token that its code gave
)

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("account_id", Text, nullable=False, index=True),
    Column("token_id", Text),  # the one that it ends with, if any
    Column("request_id", Text),
    Column("url", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("topics", Text, nullable=False),  # separated by spaces
    Column("created_at", UtcDateTime, nullable=False),
    Column("after_position", BigInteger, nullable=False),  # the log's head when it was made
    Column("due_at", UtcDateTime, index=True),  # the first of its deliveries'
    Column("busy_until", UtcDateTime, nullable=False),  # a sender has it, or it rests
    Column("failures", Integer, nullable=False),  # in a row
    Column("off_reason", Text),
    Column("made_by", Text),  # a token's id, if it is known
    # Only a push subscription has one: the browser's public key. `secret` is then its `auth`.
    Column("push_key", Text),
)

# It has at most one row.
vapid_key = Table(
    "vapid_key",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("private_key", Text, nullable=False),  # PEM
)

webhook_deliveries = Table(
    "webhook_deliveries",
    metadata,
    Column("webhook_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("type", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("due_at", UtcDateTime),  # NULL once it is delivered or given up
    Column("attempts", Integer, nullable=False),
    Column("attempted_at", UtcDateTime),
    Column("status_code", Integer),
    Column("problem", Text),
    Index("ix_webhook_deliveries_due", "webhook_id", "due_at"),
)

reactor_cursors = Table(
    "reactor_cursors",
    metadata,
    Column("name", Text, primary_key=True),
    Column("position", BigInteger, nullable=False),
    # The event at that position, by which it is found again if the log is renumbered.
    Column("match_id", Text),
    Column("version", BigInteger),
)

request_secrets = Table(
    "request_secrets",
    metadata,
    Column("secret_hash", Text, primary_key=True),
    Column("account_id", Text, nullable=False),
    Column("salt", Text, nullable=False),
    Column("expires_at", UtcDateTime, nullable=False),
)

blocks = Table(
    "blocks",
    metadata,
    Column("blocker_id", Text, primary_key=True),
    Column("blocked_id", Text, primary_key=True, index=True),
)

messages = Table(
    "messages",
    metadata,
    Column("id", Text, primary_key=True),
    Column("match_id", Text, nullable=False),
    Column("sent", BigInteger, nullable=False, index=True),  # in microseconds
    Column("author_id", Text, nullable=False),
    Column("request_id", Text),
    Column("text", Text, nullable=False),
    UniqueConstraint("match_id", "sent"),
    UniqueConstraint("author_id", "request_id"),
)

# The last minute's changes that are in no event. They hold ids only.
amendments = Table(
    "amendments",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("at", UtcDateTime, nullable=False),
    Column("match_id", Text),  # of a message
)

reports = Table(
    "reports",
    metadata,
    Column("id", Text, primary_key=True),
    Column("filed", BigInteger, nullable=False, index=True),  # in microseconds
    Column("reporter_id", Text, nullable=False, index=True),
    Column("player_id", Text, nullable=False),
    Column("match_id", Text),
    Column("message_id", Text),
    Column("reason", Text, nullable=False),
    Column("message_sent", BigInteger),
    Column("match_ids", Text),  # the evidence of an automatic one, separated by spaces
)

moderation_events = Table(
    "moderation_events",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("originator_id", Text, nullable=False),
    Column("originator_version", BigInteger, nullable=False),
    Column("topic", Text, nullable=False, index=True),
    Column("state", LargeBinary, nullable=False),
    UniqueConstraint("originator_id", "originator_version"),
)

moderation_reasons = Table(
    "moderation_reasons",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),  # of its event
    Column("player_id", Text, index=True),  # whom it is about, and is erased with
    Column("reason", Text, nullable=False),
)

# The last act that voided or restored each match. It commits with that act.
voids = Table(
    "voids",
    metadata,
    Column("match_id", Text, primary_key=True),
    Column("position", BigInteger, nullable=False, index=True),
    Column("is_void", Boolean, nullable=False),
)

# What a moderator has begun that takes more than one transaction.
pending_acts = Table(
    "pending_acts",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("by", Text),
    Column("at", UtcDateTime, nullable=False),
    Column("reason", Text),
    Column("about", Text),
)

# A row for each deletion whose bytes may still be in a SQLite file.
pending_scrubs = Table(
    "pending_scrubs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("table_name", Text),  # NULL for the write-ahead log
)

database_identity = Table("database_identity", metadata, Column("identity", Text, primary_key=True))

match_secrets = Table(
    "match_secrets",
    metadata,
    Column("match_id", Text, primary_key=True),
    Column("seed", Text, nullable=False),
    Column("host_id", Text, nullable=False),
    Column("request_id", Text),
    Column("title", Text),
    Column("invitation_code", Text, unique=True),  # a match is private if it has one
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

roster = Table(
    "roster",
    metadata,
    Column("process", Text, primary_key=True),
    Column("key", Text),  # in hex, for what it sends through Redis; NULL once it has stopped
    Column("is_worker", Boolean, nullable=False),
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

log_origin = Table(
    "log_origin",
    metadata,
    Column("id", Text, primary_key=True),  # the log's first, from which the later ones follow
    Column("created_at", UtcDateTime, nullable=False),
)

signing_keys = Table(
    "signing_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("public_key", Text, nullable=False),
    Column("private_key", Text),  # NULL once it is rotated out, or if it is in a file
    Column("created_at", UtcDateTime, nullable=False),
)

result_leaves = Table(
    "result_leaves",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),  # from 0
    Column("match_id", Text, nullable=False, unique=True),
    Column("head", Text, nullable=False),
    Column("hashes", LargeBinary, nullable=False),
)

analyses = Table(
    "analyses",
    metadata,
    Column("match_id", Text, primary_key=True),
    Column("method_version", Integer, primary_key=True, autoincrement=False),
    Column("head", Text, nullable=False),  # a restore can give a match another ending
    Column("result", LargeBinary, nullable=False),  # JSON
)

tournament_events = Table(
    "tournament_events",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("originator_id", Text, nullable=False),
    Column("originator_version", BigInteger, nullable=False),
    Column("topic", Text, nullable=False),
    Column("state", LargeBinary, nullable=False),
    UniqueConstraint("originator_id", "originator_version"),
)

tournament_secrets = Table(
    "tournament_secrets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seed", Text, nullable=False),
    Column("organizer_id", Text, nullable=False),
    Column("request_id", Text),
    Column("title", Text),
    Column("invitation_code", Text),
    UniqueConstraint("organizer_id", "request_id"),
)

# The next four follow from `tournament_events`, and commit with them.
tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("created", BigInteger, nullable=False, index=True),  # in microseconds
    Column("status", Text, nullable=False, index=True),
    Column("organizer_id", Text, nullable=False, index=True),
    Column("listed", Boolean, nullable=False),
    Column("due_at", UtcDateTime, index=True),
    Column("summary", Text, nullable=False),  # JSON
    Index("ix_tournaments_listed", "listed", "created", "id"),
    Index("ix_tournaments_listed_by_status", "listed", "status", "created", "id"),
)

tournament_standings = Table(
    "tournament_standings",
    metadata,
    Column("tournament_id", Text, primary_key=True),
    Column("player_id", Text, primary_key=True, index=True),
    Column("status", Text, nullable=False),
    Column("place", Integer, nullable=False),  # from 1, and never shared
    Column("rank", Integer, nullable=False),
    Column("score", Double, nullable=False),
    Column("opponents_score", Double, nullable=False),
    Column("points", Integer, nullable=False),
    Column("is_disqualified", Boolean, nullable=False, server_default=false()),
    Column("missed_match_id", Text),
)

tournament_rounds = Table(
    "tournament_rounds",
    metadata,
    Column("tournament_id", Text, primary_key=True),
    Column("round", Integer, primary_key=True, autoincrement=False),
    Column("tables", Integer, nullable=False),
    # Players' ids, separated by spaces. A comma separates two tables.
    Column("byes", Text, nullable=False),
    Column("forfeit_winners", Text, nullable=False, server_default=""),
    Column("removed", Text, nullable=False, server_default=""),
    Column("cancelled_tables", Text, nullable=False, server_default=""),
)

tournament_tables = Table(
    "tournament_tables",
    metadata,
    Column("tournament_id", Text, primary_key=True),
    Column("round", Integer, primary_key=True, autoincrement=False),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("match_id", Text, nullable=False, unique=True),
    Column("ending", Text, index=True),
)

archived_matches = Table(
    "archived_matches",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),  # in the order of endings
    Column("match_id", Text, nullable=False, unique=True),
    Column("packed", LargeBinary, nullable=False),
)

invites = Table(
    "invites",
    metadata,
    Column("id", Text, primary_key=True),
    Column("code_hash", Text, nullable=False, unique=True),
    Column("created_by", Text),  # null for the operator
    Column("created_at", UtcDateTime, nullable=False),
    Column("expires_at", UtcDateTime, nullable=False),
    Column("uses", Integer, nullable=False),
    Column("uses_left", Integer, nullable=False),
)

# It has at most one row.
server_announcement = Table(
    "server_announcement",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("text", Text, nullable=False),
)
