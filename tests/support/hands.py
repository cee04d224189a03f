"""Positions in which seat 0 holds given dice, and playing its turn for one card."""

from functools import reduce

from msgspec.structs import replace

from domain.bots.odds import plan_for
from domain.game import moves
from domain.game.cards import CARDS
from domain.game.chance import Chance
from domain.game.dice import DICE_ORDER, Color, Die, DieStatus, Face
from domain.game.evolve import evolve
from domain.game.position import Position, Seat
from domain.game.rules import GameLength, Phase, RuleSet
from domain.game.supply import Supply
from tests.support.rules import decide

# The most that a player can begin a turn with.
EVERY_COLOR = "white " + "white yellow orange pink green purple blue " * 4


def holding(hand, *, tray="", bottom="A1", top="", rules="STANDARD", theirs="white " * 5, **fields):
    """A die is a colour, with the face that it shows, if any: `holding("pink:6 white")`."""
    supply = Supply.full()

    def take(dice, status=DieStatus.ACTIVE):
        nonlocal supply
        for color, _, face in (die.partition(":") for die in dice.split()):
            code = supply.first(Color(color))
            supply = supply.minus([code])
            yield Die(code, status, Face(face)) if face else Die(code)

    mine = [*take(hand), *take(tray, DieStatus.IN_TRAY)]
    seats = tuple(
        Seat(tuple(sorted(dice, key=lambda die: DICE_ORDER[die.code])))
        for dice in (mine, list(take(theirs)))
    )
    rows = tuple(top.split()), tuple(bottom.split())
    position = Position(RuleSet(rules), seats, supply, *rows, pile_size=5, turn=1, active_seat=0)
    has_rolled = any(die.face for die in mine)
    return replace(position, **{"phase": Phase.ROLLING, "has_rolled": has_rolled, **fields})


def with_seat(position, number, **fields):
    seats = list(position.seats)
    seats[number] = replace(seats[number], **fields)
    return replace(position, seats=tuple(seats))


def luck(number, players=2, length=GameLength.NORMAL):
    return Chance(f"luck {number}".encode(), length, players)


def after(position, move, chance):
    return reduce(evolve, decide(position, position.mover, move, chance), position)


def frequency(position, card, turns):
    """How often playing for that card alone fulfils it, through the real rules."""
    fulfilled = 0
    for number in range(turns):
        now, chance = position, luck(number)
        while now.phase in (Phase.PREPARING, Phase.ROLLING):
            if CARDS[card].is_fulfilled_by(now.player.tray):
                break
            move = plan_for(now, card).first_move(now) if now.has_rolled else moves.Roll()
            now = after(now, move, chance)
        fulfilled += CARDS[card].is_fulfilled_by(now.player.tray)
    return fulfilled / turns
