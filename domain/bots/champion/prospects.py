"""What a seat that is rolling has to play for: each card, a trade, and each swap."""

from collections.abc import Callable
from operator import attrgetter
from typing import Final, TypeAlias

from domain.bots import basics
from domain.bots.champion.closing import HOARD
from domain.bots.champion.endings import Ending, Search, endings_of, utility
from domain.bots.champion.hands import Hands
from domain.bots.model.model import Model, Worth
from domain.bots.probability.goals import MET, Goal, goals_for
from domain.bots.probability.pool import ONE, colors_in, count, pool_of
from domain.bots.probability.roll_plan import Stakes
from domain.bots.probability.suitability import SIDES, SWAP_TARGETS, is_within_reach
from domain.game.dice import Color, Face
from domain.game.position import Position
from domain.game.rules import RuleSet

Aims: TypeAlias = list[tuple[Goal, Stakes]]
Measure: TypeAlias = Callable[[Worth], float]

_LEAST_WITH_A_HOARD: Final = 0.001  # that a card counts for


class Prospects:
    """The best endings of the turn with each card that is within reach, and with no further one."""

    def __init__(self, position: Position, model: Model) -> None:
        self._position = position
        self._endings = endings = endings_of(model, position)
        hand, tray = position.player.hand, position.player.tray
        self._colors = colors_in(pool := pool_of(hand))
        can_turn = any({Face.ADJUST, Face.REROLL} & set(SIDES[c]) for c in self._colors)
        with_swaps = can_turn or position.rules is RuleSet.DESIGNER
        goals = {
            card: [
                g for g in goals_for(card, tray) if is_within_reach(g, pool, with_swaps=with_swaps)
            ]
            for card in basics.claimable(position)
        }
        cards = [card for card in goals if goals[card]]
        self._hands = Hands.of(position, claims=False, with_trades=False)
        five = Hands.of(position, claims=True, with_trades=False)
        searches = [Search(endings.tables(card), five) for card in cards]
        bonus, *claims = endings.best([Search(endings.tables(None), self._hands), *searches])

        self._hoards = len(position.player.dice) >= HOARD
        met = [ending for card, ending in zip(cards, claims, strict=True) if MET in goals[card]]
        self.sure = max(met if met and self._hoards else [bonus, *met], key=utility)
        self._must_claim = self._hoards and not met
        self._better = [
            (goals[card], ending)
            for card, ending in zip(cards, claims, strict=True)
            if self._must_claim or utility(ending) > utility(self.sure)
        ]
        self._trades, self._swaps = self._dice_to_win()

    def aims(self, measure: Measure = attrgetter("utility")) -> Aims:
        """What each goal would add to the ending that is sure. The first is to take no more."""
        sure = measure(self.sure.worth)
        trade = {old: measure(new.worth) - measure(old.worth) for old, new in self._trades.items()}
        swaps = {
            old: {new: measure(ending.worth) - sure for new, ending in endings.items()}
            for old, endings in self._swaps.items()
        }
        as_it_is = trade.get(self.sure, 0.0)
        aims = [(MET, Stakes(0.0, as_it_is, as_it_is, swaps))]
        for goals, ending in self._better:
            gain = measure(ending.worth) - sure
            if self._must_claim:
                gain = max(gain, _LEAST_WITH_A_HOARD)
            aims += [
                (goal, Stakes(gain, trade.get(ending, 0.0), as_it_is, swaps)) for goal in goals
            ]
        return aims

    def _dice_to_win(self) -> tuple[dict[Ending, Ending], dict[Color, dict[Color, Ending]]]:
        """What a trade would make of each ending, and what each swap would of the sure one."""
        if self._must_claim:
            return {}, {}
        position, sure = self._position, self.sure
        can_trade = any(Face.TRADE in SIDES[die.color] for die in position.player.dice)
        trades = {
            ending: [ending, *self._with_one_more(ending)]
            for ending in (sure, *(ending for _, ending in self._better))
            if can_trade and (position.rules is RuleSet.DESIGNER or not ending.table.claim)
        }
        room = [color for color in basics.colors_with_room(position) if color in SWAP_TARGETS]
        swaps = {
            old: {new: self._swapped(old, new) for new in room}
            for old in self._colors
            if room and Face.SWAP in SIDES[old] and position.opus_magnum_seat is None
        }
        groups = [*trades.values(), *(each for news in swaps.values() for each in news.values())]
        self._endings.judge(ending for group in groups for ending in group)
        return (
            {ending: max(group, key=utility) for ending, group in trades.items()},
            {
                old: {new: max(group, key=utility) for new, group in news.items()}
                for old, news in swaps.items()
            },
        )

    def _with_one_more(self, ending: Ending) -> list[Ending]:
        table, hand = ending
        return [Ending(table, hand + ONE[color]) for color in self._hands.with_room_in(hand)]

    def _swapped(self, old: Color, new: Color) -> list[Ending]:
        """The endings that the sure one could become after a swap."""
        table, hand = self.sure
        if table.claim:
            out = colors_in(hand) if count(hand, old) < count(self._hands.owned, old) else [old]
        else:
            out = [old if count(hand, old) else Color.WHITE]
        fits = new in self._hands.with_room_in(hand)
        changed = [Ending(table, hand - ONE[c] + ONE[new]) for c in out if fits and count(hand, c)]
        # An exchange brings a white die back, and a die that is not kept is not missed.
        loses_nothing = old is Color.WHITE or out != [old] or not changed
        return [self.sure, *changed] if loses_nothing else changed
