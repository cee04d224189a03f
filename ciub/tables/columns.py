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


TABLES: Final = {
    "matches": MatchRow,
    "seats": SeatRow,
    "moves": MoveRow,
    "throws": ThrowRow,
    "claims": ClaimRow,
}
