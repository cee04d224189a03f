"""STRONG: chooses cards, markers and dice by its own outlook and by its opponents'."""

from collections.abc import Sequence

from domain.bots import basics, strong_rolling
from domain.bots.estimate import card_chance
from domain.bots.outlook import Outlook, opponents, threat
from domain.bots.pool import ONE, Pool, colors_in, count, pool_of, size
from domain.game import moves
from domain.game.cards import CardCode
from domain.game.dice import COLORS, DIE_KINDS, Color, in_dice_order
from domain.game.legality import objection
from domain.game.position import Position
from domain.game.rules import DICE_AFTER_A_CLAIM, Phase

_PROTECT = 0.5
_HURRY = 0.03
_HARM = 1.0


def choose(position: Position) -> moves.TurnMove:
    match position.phase:
        case Phase.PREPARING:
            return _prepare(position)
        case Phase.ROLLING:
            return strong_rolling.choose(position) if position.has_rolled else moves.Roll()
        case Phase.CLAIMING:
            return _claim(position) or _bonus(position)
        case Phase.REDUCING:
            return _reduce(position)
        case _:
            return _trade(position) or _exchange(position) or basics.end_turn(position)


def _their_worth(position: Position, cards: Sequence[CardCode]) -> float:
    """What these cards promise an opponent, on average."""
    seats = opponents(position)
    return sum(
        Outlook.of(position, seat, cards).worth(pool_of(position.seats[seat].dice))
        for seat in seats
    ) / len(seats)


def _prepare(position: Position) -> moves.TurnMove:
    values = _marker_values(position)
    marker = position.player.marker
    staying = values.get(marker, 0.0) if marker else 0.0
    options: dict[moves.TurnMove, float] = {moves.Roll(): staying}
    options.update((moves.Mark(card), value) for card, value in values.items() if card != marker)
    removable = [c for c in position.top_row if position.marked_by(c) is None]
    if position.pile_size and removable:
        pool = pool_of(position.player.dice)
        mine = Outlook.of(position, position.mover, removable).gains(pool)
        card = max(removable, key=lambda c: _their_worth(position, [c]) - mine[c])
        options[moves.Remove(card)] = staying + _shortening_value(position)
    return max(options, key=options.__getitem__)


def _marker_values(position: Position) -> dict[CardCode, float]:
    """A marker keeps a card for later, and keeps it from the opponents."""
    pool = pool_of(position.player.dice)
    cards = basics.claimable(position)
    theirs = {
        seat: Outlook.unmarked(position, seat).gains(pool_of(position.seats[seat].dice))
        for seat in opponents(position)
    }
    mine = Outlook.unmarked(position, position.mover).gains(pool)
    values = {}
    for card in mine:
        denied = sum(
            Outlook.blend(gains.values()) - Outlook.blend(g for c, g in gains.items() if c != card)
            for gains in theirs.values()
        ) / len(theirs)
        now = card_chance(card, pool, position.rules) if card in cards else 0.0
        values[card] = (denied + _PROTECT * mine[card] * threat(position, card)) * (1 - now / 2)
    return values


def _shortening_value(position: Position) -> float:
    """A shorter game favours the leader, and an empty pile whoever claims next."""
    lead = position.player.points - max(position.seats[s].points for s in opponents(position))
    if position.pile_size > 1:
        return _HURRY * (lead - 4)
    pool = pool_of(position.player.dice)
    chance = max(
        (card_chance(c, pool, position.rules) for c in basics.claimable(position)), default=0
    )
    return 8 * (chance - 0.3) if lead > -8 else -1


def _claim(position: Position) -> moves.Claim | None:
    cards = basics.fulfilled(position)
    if not cards:
        return None
    card = max(
        cards, key=lambda c: (basics.points(c), position.marked_by(c) is None, threat(position, c))
    )
    if not position.pile_size:
        return moves.Claim(card)
    row = [other for other in position.bottom_row if other != card]
    five = _best_five(
        Outlook.of(position, position.mover, [*row, *position.top_row]),
        pool_of(position.player.dice),
    )

    def merit(promoted: CardCode) -> float:
        mine = Outlook.of(position, position.mover, [*row, promoted]).worth(five)
        return mine - _HARM * _their_worth(position, [*row, promoted])

    return moves.Claim(card, max(position.top_row, key=merit))


def _bonus(position: Position) -> moves.Bonus:
    outlook, pool = Outlook.of(position, position.mover), pool_of(position.player.dice)
    colors = basics.colors_with_room(position)
    if not colors:
        return basics.any_bonus(position)
    return moves.Bonus(max(colors, key=lambda color: outlook.worth(pool + ONE[color])))


def _reduce(position: Position) -> moves.Return:
    player = position.player
    outlook, pool = Outlook.of(position, position.mover), pool_of(player.dice)
    may_trade = position.rules.value == "DESIGNER"
    traders = [die for die in player.dice if basics.shows_trade(die) and may_trade][
        :DICE_AFTER_A_CLAIM
    ]
    kept = _best_five(outlook, pool, pool_of(traders))
    dice = sorted(player.dice, key=basics.shows_trade, reverse=True)
    returned = []
    for color in colors_in(pool):
        returned += [die.code for die in dice if die.color is color][count(kept, color) :]
    return moves.Return(in_dice_order(returned))


def _best_five(outlook: Outlook, pool: Pool, fixed: Pool = 0) -> Pool:
    def worth(pool: Pool) -> float:
        surplus = sum(max(count(pool, c) - DIE_KINDS[c].limit, 0) for c in colors_in(pool))
        return outlook.worth(pool) - surplus

    while size(pool) > DICE_AFTER_A_CLAIM:
        pool = max((pool - ONE[color] for color in colors_in(pool - fixed)), key=worth)
    return pool


def _trade(position: Position) -> moves.Trade | None:
    for die in filter(basics.shows_trade, position.player.dice):
        outlook = Outlook.of(position, position.mover)
        pool = pool_of(position.player.dice) - ONE[die.color]
        supply = {c: position.supply.count(c) + (c is die.color) for c in COLORS}
        taken: list[Color] = []
        for _ in range(2):
            room = [
                c
                for c in COLORS
                if supply[c] > taken.count(c) and count(pool, c) < DIE_KINDS[c].limit
            ]
            if room:
                taken.append(max(room, key=lambda c: outlook.worth(pool + ONE[c])))
                pool += ONE[taken[-1]]
        if len(taken) == 2:
            low, high = sorted(taken, key=COLORS.index)
            if objection(position, trade := moves.Trade(die.code, (low, high))) is None:
                return trade
    return None


def _exchange(position: Position) -> moves.Exchange | None:
    if Color.WHITE not in basics.colors_with_room(position) or position.is_last_turn:
        return None
    outlook, pool = Outlook.of(position, position.mover), pool_of(position.player.dice)
    after = {
        c: outlook.worth(pool - ONE[c] + ONE[Color.WHITE])
        for c in colors_in(pool)
        if c is not Color.WHITE
    }
    color = max(after, key=after.__getitem__, default=None)
    if color is None or after[color] <= outlook.worth(pool) + 1e-9:
        return None
    return moves.Exchange(next(die.code for die in position.player.dice if die.color is color))
