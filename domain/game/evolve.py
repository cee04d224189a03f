"""Applying an event to a position. No rule is checked and no die is thrown here."""

from collections.abc import Iterable, Mapping, Sequence
from typing import assert_never

from msgspec.structs import replace

from domain.game import events
from domain.game.cards import OPUS_MAGNUM, CardCode
from domain.game.dice import DICE_ORDER, Die, DieCode, DieStatus, Face
from domain.game.position import Position, Seat


def evolve(position: Position, event: events.GameEvent) -> Position:
    match event:
        case events.DiceKept(seat, dice):
            position = _show(position, seat, _dice(dice, DieStatus.IN_TRAY))
            return replace(position, kept_since_roll=True)
        case events.PhaseStarted(_, phase):
            return replace(position, phase=phase)
        case events.DiceRolled(seat, dice):
            return replace(
                _show(position, seat, _dice(dice, DieStatus.ACTIVE)),
                has_rolled=True,
                kept_since_roll=False,
                swapped_since_roll=False,
                dice_thrown=position.dice_thrown + len(dice),
            )
        case events.DieSwapped(seat, given, taken):
            return replace(_transfer(position, seat, [given], [taken]), swapped_since_roll=True)
        case events.DieExchanged(seat, given, taken):
            return _transfer(position, seat, [given], [taken])
        case events.TurnStarted():
            return _start_turn(position, event)
        case events.TurnEnded(seat):
            return with_seat(position, seat, _at_rest(position.seats[seat]))
        case events.BonusDieTaken(seat, bonus):
            return _transfer(position, seat, [], [bonus] if bonus else [])
        case events.MarkerPlaced(seat, card):
            return with_seat(position, seat, replace(position.seats[seat], marker=card))
        case events.DieRerolled(seat, die, target, face):
            spent = Die(die, DieStatus.SPENT, Face.REROLL)
            changed = {die: spent, target: Die(target, DieStatus.ACTIVE, face)}
            return replace(_show(position, seat, changed), dice_thrown=position.dice_thrown + 1)
        case events.DieAdjusted(seat, _, target, face):
            return _show(position, seat, {target: Die(target, DieStatus.ACTIVE, face)})
        case events.DiceReturned(seat, returned):
            return _transfer(position, seat, returned, [])
        case events.DieTraded(seat, given, pair):
            return _transfer(position, seat, [given], pair)
        case events.CardRemoved(_, card):
            return replace(_take_off_display(position, card), removed=(*position.removed, card))
        case events.CardDrawn(_, card, slot):
            top_row = _inserted(position.top_row, card, slot)
            return replace(position, top_row=top_row, pile_size=position.pile_size - 1)
        case events.CardClaimed(seat, card, points):
            position = _award(_take_off_display(position, card), seat, card, points)
            return replace(position, has_claimed=True)
        case events.CardPromoted(_, card, slot):
            bottom_row = _inserted(position.bottom_row, card, slot)
            return replace(
                position, top_row=_without(position.top_row, card), bottom_row=bottom_row
            )
        case events.OpusMagnumWon(seat, points):
            return replace(_award(position, seat, OPUS_MAGNUM.code, points), opus_magnum_seat=seat)
        case (
            events.PlayerResigned(seat, owned)
            | events.PlayerTimedOut(seat, owned)
            | events.PlayerExpelled(seat, owned)
        ):
            position = _transfer(position, seat, owned, [])
            position = with_seat(position, seat, replace(position.seats[seat], marker=None))
            return replace(position, departed=(*position.departed, seat))
        case events.MatchFinished():
            return stop(position)
        case _:
            assert_never(event)


def stop(position: Position) -> Position:
    """The final position: nobody is on turn and every die is at rest."""
    seats = tuple(map(_at_rest, position.seats))
    return replace(
        position, seats=seats, active_seat=None, phase=None, is_last_turn=False, is_over=True
    )


def _start_turn(position: Position, event: events.TurnStarted) -> Position:
    return replace(
        position,
        turn=event.turn,
        active_seat=event.seat,
        phase=event.phase,
        is_last_turn=event.last_turn,
        has_rolled=False,
        kept_since_roll=False,
        swapped_since_roll=False,
        has_claimed=False,
    )


def _dice(shown: Iterable[events.ShownFace], status: DieStatus) -> dict[DieCode, Die]:
    return {each.die: Die(each.die, status, each.face) for each in shown}


def _show(position: Position, number: int, changed: Mapping[DieCode, Die]) -> Position:
    seat = position.seats[number]
    dice = tuple([changed.get(die.code, die) for die in seat.dice])
    return with_seat(position, number, replace(seat, dice=dice))


def _transfer(
    position: Position, number: int, given: Sequence[DieCode], taken: Sequence[DieCode]
) -> Position:
    seat = position.seats[number]
    dice = [die for die in seat.dice if die.code not in given] + [Die(code) for code in taken]
    dice.sort(key=lambda die: DICE_ORDER[die.code])
    position = with_seat(position, number, replace(seat, dice=tuple(dice)))
    return replace(position, supply=position.supply.plus(given).minus(taken))


def _take_off_display(position: Position, card: CardCode) -> Position:
    return replace(
        position,
        top_row=_without(position.top_row, card),
        bottom_row=_without(position.bottom_row, card),
        seats=tuple(replace(s, marker=None) if s.marker == card else s for s in position.seats),
    )


def _award(position: Position, number: int, card: CardCode, points: int) -> Position:
    seat = position.seats[number]
    seat = replace(seat, cards=(*seat.cards, card), points=seat.points + points)
    return with_seat(position, number, seat)


def _at_rest(seat: Seat) -> Seat:
    return replace(seat, dice=tuple([Die(die.code) for die in seat.dice]))


def with_seat(position: Position, number: int, seat: Seat) -> Position:
    return replace(position, seats=(*position.seats[:number], seat, *position.seats[number + 1 :]))


def _without(row: tuple[CardCode, ...], card: CardCode) -> tuple[CardCode, ...]:
    return tuple(other for other in row if other != card)


def _inserted(row: tuple[CardCode, ...], card: CardCode, slot: int) -> tuple[CardCode, ...]:
    return (*row[:slot], card, *row[slot:])
