"""Flattening a record into the tables' rows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import msgspec

from ciub.records.files import RecordLine
from ciub.tables.columns import ClaimRow, DisplayRow, HandRow, MatchRow, MoveRow, SeatRow, ThrowRow
from domain.game import events
from domain.game.dice import COLOR_OF, Color
from domain.match.entry import Entry, UnreadableEntry, decode_entry
from domain.match.events import MatchStarted
from domain.match.evolve import BrokenHistory, replay
from domain.match.plays import PlayedMove, plays_in
from domain.match.state import Match
from domain.record.reader import UnreadableRecord
from domain.record.record import Record
from domain.refusals import Refused

Rows: TypeAlias = Mapping[str, Sequence[tuple[Any, ...]]]  # by table

_BROKEN = msgspec.DecodeError, UnreadableEntry, BrokenHistory, Refused, LookupError


def rows_of(line: RecordLine) -> Rows:
    """A finished match's rows. It does not verify the record. Raises `UnreadableRecord`."""
    try:
        record = msgspec.json.decode(line.record, type=Record)
        entries = [decode_entry(each) for each in record.events]
        plays, match = plays_in(entries)
        turns = [each.event for each in entries if isinstance(each.event, events.TurnStarted)]
        return {
            "matches": [_match(match, line.cursor, turns)],
            "seats": list(_seats(match)),
            "moves": [_move(match, play) for play in plays],
            "throws": [row for play in plays for row in _throws(match, play)],
            "claims": [row for play in plays for row in _claims(match, play)],
            "displays": _displays(match, entries),
            "hands": list(_hands(entries)),
        }
    except _BROKEN as error:
        why = f"the record at the cursor {line.cursor} is no finished match: {error}"
        raise UnreadableRecord(why) from None


def _match(match: Match, cursor: str, turns: Sequence[events.TurnStarted]) -> MatchRow:
    if not (match.result and match.started_at):
        raise BrokenHistory("it has no result")
    return MatchRow(
        match_id=match.id,
        cursor=cursor,
        rules=match.options.rules.value,
        length=match.options.length.value,
        players=len(match.participants),
        rated=match.is_rated,
        private=match.options.private,
        turn_seconds=match.options.turn_seconds,
        rematch_of=match.rematch_of,
        tournament_id=match.tournament,
        round=match.arrangement.round if match.arrangement else None,
        created_at=match.created_at,
        started_at=match.started_at,
        finished_at=match.updated_at,
        finish_reason=match.result.reason.value,
        starting_seat=turns[0].seat,
        turns=len(turns),
        events=match.version,
        head=match.head,
    )


def _seats(match: Match) -> Iterator[SeatRow]:
    for each in match.result.standings if match.result else ():
        sitter, departure = match.participants[each.seat], match.departure_of(each.seat)
        bot, left = (how.value if how else None for how in (sitter.bot, departure))
        yield SeatRow(
            match.id, each.seat, sitter.player, bot, each.rank, each.points, each.dice, left
        )


def _move(match: Match, play: PlayedMove) -> MoveRow:
    first, notation = play.entries[0], str(play.move)
    place = match.id, first.version, play.before.turn, play.seat
    return MoveRow(*place, str(play.before.phase), notation.split()[0].upper(), notation, first.at)


def _throws(match: Match, play: PlayedMove) -> Iterator[ThrowRow]:
    for entry in play.entries:
        match entry.event:
            case events.DiceRolled(dice=dice):
                thrown, is_reroll = [(each.die, each.face) for each in dice], False
            case events.DieRerolled(target=target, face=face):
                thrown, is_reroll = [(target, face)], True
            case _:
                continue
        place = match.id, entry.version, play.before.turn, play.seat
        for number, (die, face) in enumerate(thrown, start=play.before.dice_thrown):
            yield ThrowRow(*place, number, die, COLOR_OF[die].value, face.value, is_reroll)


def _claims(match: Match, play: PlayedMove) -> Iterator[ClaimRow]:
    first, before = play.entries[0], play.before
    if isinstance(claim := first.event, events.CardClaimed):
        won_opus_magnum = before.opus_magnum_seat != play.after.opus_magnum_seat
        place = match.id, first.version, before.turn, play.seat
        yield ClaimRow(*place, claim.card, claim.points, len(before.player.dice), won_opus_magnum)


def _displays(match: Match, entries: Sequence[Entry]) -> list[DisplayRow]:
    ended: list[DisplayRow] = []
    staying: dict[str, DisplayRow] = {}
    turn = 0

    def come(card: str, row: str, how: str, entry: Entry) -> None:
        staying[card] = DisplayRow(match.id, card, row, how, entry.version, turn)

    def leave(card: str, seat: int, how: str, entry: Entry) -> None:
        stay = staying.pop(card)._replace(left_by=how, left_seat=seat)
        ended.append(stay._replace(left_version=entry.version, left_turn=turn))

    for entry in entries:
        match entry.event:
            case MatchStarted(setup=setup):
                for row, cards in ("TOP", setup.top_row), ("BOTTOM", setup.bottom_row):
                    for card in cards:
                        come(card, row, "SET_UP", entry)
            case events.TurnStarted():
                turn += 1
            case events.CardDrawn(_, card):
                come(card, "TOP", "DRAWN", entry)
            case events.CardPromoted(seat, card):
                leave(card, seat, "PROMOTED", entry)
                come(card, "BOTTOM", "PROMOTED", entry)
            case events.CardRemoved(seat, card):
                leave(card, seat, "REMOVED", entry)
            case events.CardClaimed(seat, card):
                leave(card, seat, "CLAIMED", entry)
    return sorted([*ended, *staying.values()], key=lambda stay: stay.came_version)


def _hands(entries: Sequence[Entry]) -> Iterator[HandRow]:
    match = None
    for entry in entries:
        match = replay([entry], match)
        if isinstance(entry.event, events.TurnStarted) and match.position:
            seat = match.position.seats[entry.event.seat]
            place = match.id, entry.version, match.position.turn, entry.event.seat
            yield HandRow(*place, len(seat.dice), *map(seat.count, Color))
