"""The events that a legal move causes."""

from collections.abc import Iterator
from functools import reduce

from domain.game import events, moves, turns
from domain.game.cards import CARDS, OPUS_MAGNUM, CardCode
from domain.game.chance import Chance
from domain.game.dice import Color, Face, in_dice_order
from domain.game.events import GameEvent, KeepCause, ShownFace
from domain.game.evolve import evolve
from domain.game.position import Position
from domain.game.rules import DICE_AFTER_A_CLAIM, Phase, RuleSet


def effects(position: Position, move: moves.TurnMove, chance: Chance) -> list[GameEvent]:
    """The events of a legal move, with all that then happens by itself."""
    caused = list(_own_effects(position, move, chance))
    if position.phase is Phase.REDUCING:
        caused += _after_reducing(reduce(evolve, caused, position))
    elif position.phase is Phase.ROLLING or isinstance(move, moves.Roll):
        caused += _after_rolling(reduce(evolve, caused, position))
    return caused


def _own_effects(position: Position, move: moves.TurnMove, chance: Chance) -> Iterator[GameEvent]:
    seat, supply = position.mover, position.supply
    match move:
        case moves.Keep(dice):
            kept = [die for die in position.player.dice if die.code in dice]
            shown = tuple(ShownFace(die.code, die.face) for die in kept if die.face)
            yield events.DiceKept(seat, shown, KeepCause.CHOICE)
        case moves.Roll():
            if position.phase is Phase.PREPARING:
                yield events.PhaseStarted(seat, Phase.ROLLING)
            yield _roll(position, chance)
        case moves.Swap(die, color):
            yield events.DieSwapped(seat, given=die, taken=supply.first(color))
        case moves.Reroll(die, target):
            yield events.DieRerolled(seat, die, target, chance.throw(target, position.dice_thrown))
        case moves.Adjust(die, target, face):
            yield events.DieAdjusted(seat, die, target, face)
            used = ShownFace(die, face if die == target else Face.ADJUST)
            yield events.DiceKept(seat, (used,), KeepCause.ADJUST)
        case moves.Mark(card):
            yield events.MarkerPlaced(seat, card)
            yield events.PhaseStarted(seat, Phase.ROLLING)
        case moves.Remove(card):
            yield events.CardRemoved(seat, card)
            yield _draw(position, chance, in_place_of=card)
            yield events.PhaseStarted(seat, Phase.ROLLING)
        case moves.Claim():
            yield from _claim(position, move, chance)
        case moves.Bonus(bonus_color):
            yield events.BonusDieTaken(seat, supply.first(bonus_color) if bonus_color else None)
            yield events.PhaseStarted(seat, Phase.EXCHANGING)
        case moves.Return(dice):
            yield events.DiceReturned(seat, in_dice_order(dice))
        case moves.Trade():
            yield _trade(position, move)
        case moves.Exchange(die):
            yield events.DieExchanged(seat, given=die, taken=supply.first(Color.WHITE))
        case moves.End():
            yield from turns.end_turn(position)


def _after_rolling(position: Position) -> Iterator[GameEvent]:
    """What happens by itself after any move of the rolling phase."""
    if skulls := _skulls_for_the_tray(position):
        kept = events.DiceKept(position.mover, skulls, KeepCause.SKULL)
        position = evolve(position, kept)
        yield kept
    if not position.dice_to_throw:
        yield events.PhaseStarted(position.mover, Phase.CLAIMING)


def _after_reducing(position: Position) -> Iterator[GameEvent]:
    if len(position.player.dice) <= DICE_AFTER_A_CLAIM:
        yield events.PhaseStarted(position.mover, Phase.EXCHANGING)


def _skulls_for_the_tray(position: Position) -> tuple[ShownFace, ...]:
    if position.rules is not RuleSet.STANDARD:
        return ()
    hand = position.player.hand
    return tuple([ShownFace(die.code, Face.SKULL) for die in hand if die.face is Face.SKULL])


def _roll(position: Position, chance: Chance) -> events.DiceRolled:
    throws = enumerate(position.dice_to_throw, start=position.dice_thrown)
    shown = tuple([ShownFace(die.code, chance.throw(die.code, count)) for count, die in throws])
    return events.DiceRolled(position.mover, shown)


def _claim(position: Position, move: moves.Claim, chance: Chance) -> Iterator[GameEvent]:
    seat = position.mover
    yield events.CardClaimed(seat, move.card, CARDS[move.card].points)
    if move.promote:
        yield events.CardPromoted(seat, move.promote, slot=position.bottom_row.index(move.card))
        yield _draw(position, chance, in_place_of=move.promote)
    elif position.opus_magnum_seat is None:
        yield events.OpusMagnumWon(seat, OPUS_MAGNUM.points)
    must_reduce = len(position.player.dice) > DICE_AFTER_A_CLAIM
    yield events.PhaseStarted(seat, Phase.REDUCING if must_reduce else Phase.EXCHANGING)


def _draw(position: Position, chance: Chance, in_place_of: CardCode) -> events.CardDrawn:
    card = chance.deck()[-position.pile_size]
    return events.CardDrawn(position.mover, card, slot=position.top_row.index(in_place_of))


def _trade(position: Position, move: moves.Trade) -> events.DieTraded:
    supply = position.supply.plus([move.die])
    first = supply.first(move.colors[0])
    second = supply.minus([first]).first(move.colors[1])
    return events.DieTraded(position.mover, given=move.die, taken=in_dice_order((first, second)))
