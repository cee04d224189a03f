"""The tables' rows. Their names and types are public: add columns only at the end."""

from datetime import datetime
from typing import Final, NamedTuple


class MatchRow(NamedTuple):
    match_id: str
    cursor: str
    rules: str
    length: str
    players: int
    rated: bool
    private: bool
    turn_seconds: int
    rematch_of: str | None
    tournament_id: str | None
    round: int | None
    created_at: datetime
    started_at: datetime
    finished_at: datetime
    finish_reason: str
    starting_seat: int
    turns: int
    events: int
    head: str


class SeatRow(NamedTuple):
    match_id: str
    seat: int
    player_id: str
    bot: str | None
    rank: int
    points: int
    dice: int
    departure: str | None


class MoveRow(NamedTuple):
    match_id: str
    version: int
    turn: int
    seat: int
    phase: str
    kind: str
    move: str
    played_at: datetime


class ThrowRow(NamedTuple):
    match_id: str
    version: int
    turn: int
    seat: int
    number: int
    die: str
    color: str
    face: str
    is_reroll: bool


class ClaimRow(NamedTuple):
    match_id: str
    version: int
    turn: int
    seat: int
    card: str
    points: int
    dice: int
    won_opus_magnum: bool


class DisplayRow(NamedTuple):
    match_id: str
    card: str
    row: str
    came_by: str
    came_version: int
    came_turn: int
    left_by: str | None = None
    left_version: int | None = None
    left_turn: int | None = None
    left_seat: int | None = None


class HandRow(NamedTuple):
    match_id: str
    version: int
    turn: int
    seat: int
    dice: int
    white: int
    yellow: int
    orange: int
    pink: int
    green: int
    purple: int
    blue: int


class PlayerRow(NamedTuple):
    player_id: str
    name: str
    is_bot: bool
    is_banned: bool
    is_deleted: bool


class RatingRow(NamedTuple):
    match_id: str
    player_id: str
    rated_at: datetime
    rating_before: float
    mean_before: float
    deviation_before: float
    rating_after: float
    mean_after: float
    deviation_after: float


class VoidRow(NamedTuple):
    match_id: str
    voided_at: datetime


# Those that follow from the records, and so only grow.
TABLES: Final = {
    "matches": MatchRow,
    "seats": SeatRow,
    "moves": MoveRow,
    "throws": ThrowRow,
    "claims": ClaimRow,
    "displays": DisplayRow,
    "hands": HandRow,
}
IN_EVERY_EXPORT: Final = "matches", "seats", "moves", "throws", "claims"  # release 1.1 had no more
CHANGING_TABLES: Final = {"players": PlayerRow, "ratings": RatingRow, "voids": VoidRow}
