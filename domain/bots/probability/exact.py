"""The exact chance of a card, from every position that the rest of the turn can reach.

Dice of one colour are interchangeable, and so are the faces that neither help nor act, which keeps
the graph of a small hand small. Rerolls and swaps can lead back to an earlier position, so the
chances are found by value iteration.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from typing import Final, NamedTuple, TypeAlias

from domain.bots.probability.goals import MET, Goal, goals_for
from domain.bots.probability.pool import ONE
from domain.bots.probability.suitability import SIDES, is_within_reach
from domain.game.cards import CardCode
from domain.game.dice import COLORS, NUMBER_ON, Color, Die, DieStatus, Face
from domain.game.position import Position
from domain.game.rules import RuleSet

MOST_BRANCHES: Final = 6_000
# Larger hands hardly ever fit in that many branches, so no time is spent on trying.
_MOST_PLAIN_DICE: Final = 5
_MOST_DICE_WITH_ACTIONS: Final = 3
_PRECISION: Final = 1e-12

_BLANK: Final = "blank"  # thrown, and good for nothing but being kept
_UNTHROWN: Final = "unthrown"
_TURNS_OTHERS: Final = frozenset(c for c in COLORS if {Face.REROLL, Face.ADJUST} & set(SIDES[c]))

_Die: TypeAlias = tuple[Color, str]
_Hand: TypeAlias = tuple[_Die, ...]
_Scarce: TypeAlias = tuple[tuple[Color, int], ...]


class _Stage(IntEnum):
    """Where a state stands between one roll and the next."""

    THROWING = 0
    MUST_EARN_A_ROLL = 1
    MAY_ROLL = 2


class _State(NamedTuple):
    """A node of the graph: the goals still within reach, and the dice in the hand."""

    goals: frozenset[Goal]
    hand: _Hand
    stage: _Stage
    scarce: _Scarce  # what the supply has of the colours that swaps could use up


_Outcomes: TypeAlias = list[tuple[float, _State]]
_WON: Final = _State(frozenset([MET]), (), _Stage.MAY_ROLL, ())
_LOST: Final = _State(frozenset(), (), _Stage.MAY_ROLL, ())


def exact_chance(position: Position, card: CardCode) -> float | None:
    """The chance of fulfilling the card with best play, or None if the hand is too large.

    The active seat must be still to roll, or rolling.
    """
    graph, hand = _Graph(position.rules), position.player.hand
    if not position.has_rolled:
        stage, dice = _Stage.THROWING, [(die.color, _BLANK) for die in hand]
    else:
        stage = _Stage.MAY_ROLL if position.has_earned_roll else _Stage.MUST_EARN_A_ROLL
        dice = [(die.color, _shown(die)) for die in hand]
    supply = [(color, position.supply.count(color)) for color in COLORS]
    scarce = tuple((color, left) for color, left in supply if left < len(hand))
    start = graph.state(goals_for(card, position.player.tray), dice, stage, scarce)
    has_actions = any(color in _TURNS_OTHERS for color, _ in start.hand) or graph.swaps_count(
        start.hand
    )
    if len(start.hand) > (_MOST_DICE_WITH_ACTIONS if has_actions else _MOST_PLAIN_DICE):
        return None
    return _solve(start, position.rules)


def _shown(die: Die) -> str:
    return _BLANK if die.status is DieStatus.SPENT else die.face or _UNTHROWN


@lru_cache(maxsize=5_000)
def _solve(start: _State, rules: RuleSet) -> float | None:
    """The chance of winning from `start`, or None if the graph exceeds `MOST_BRANCHES`."""
    graph = _Graph(rules)
    numbers = {_WON: 0, _LOST: 1}
    queue = [] if start in numbers else [start]
    numbers.setdefault(start, 2)
    layers: dict[int, list[tuple[int, list[list[tuple[float, int]]]]]] = {}
    branches = 0
    for state in queue:
        choices = []
        for outcomes in graph.choices(state):
            if (branches := branches + len(outcomes)) > MOST_BRANCHES:
                return None
            for _, then in outcomes:
                if then not in numbers:
                    numbers[then] = len(numbers)
                    queue.append(then)
            choices.append([(chance, numbers[then]) for chance, then in outcomes])
        layers.setdefault(len(state.hand), []).append((numbers[state], choices))

    # A hand never grows, so each size settles once the smaller ones have.
    chances = [1.0] + [0.0] * len(numbers)
    for _, layer in sorted(layers.items()):
        change = 1.0
        while change > _PRECISION:
            change = 0.0
            for number, choices in reversed(layer):
                best = max([sum([p * chances[then] for p, then in each]) for each in choices])
                change = max(change, best - chances[number])
                chances[number] = best
    return min(chances[numbers[start]], 1.0)


class _Graph:
    """The states and moves of the rolling phase, as far as they bear on one card."""

    def __init__(self, rules: RuleSet) -> None:
        self._is_standard = rules is RuleSet.STANDARD

    def swaps_count(self, hand: Iterable[_Die]) -> bool:
        """Whether a swap could change this hand's chance.

        Under STANDARD, a die that sits out comes back only through a reroll or an adjust.
        """
        if self._is_standard:
            return any(color in _TURNS_OTHERS and face != _UNTHROWN for color, face in hand)
        return any(Face.SWAP in SIDES[color] for color, _ in hand)

    def state(
        self, goals: Iterable[Goal], hand: list[_Die], stage: _Stage, scarce: _Scarce
    ) -> _State:
        """The state after what happens by itself, with all that does not matter left out."""
        if self._is_standard:
            for skull in [die for die in hand if die[1] is Face.SKULL]:
                hand.remove(skull)
                goals, stage = _after(goals, Face.SKULL), _Stage.MAY_ROLL
        if MET in goals:
            return _WON
        if not (swaps := self.swaps_count(hand)):
            scarce = ()
            if self._is_standard:
                hand = [die for die in hand if die[1] != _UNTHROWN]
        pool = sum([ONE[color] for color, _ in hand])
        left = frozenset([goal for goal in goals if is_within_reach(goal, pool, with_swaps=swaps)])
        if not left:
            return _LOST
        relevant = _relevant_faces(left, swaps)
        hand = [die if die[1] in relevant else (die[0], _BLANK) for die in hand]
        return _State(left, tuple(sorted(hand)), stage, scarce)

    def choices(self, state: _State) -> Iterator[_Outcomes]:
        """What each move can lead to, and how likely that is."""
        goals, hand, stage, scarce = state
        if stage is _Stage.THROWING:
            yield self._throw(state)
            return
        if stage is _Stage.MAY_ROLL and all(face is not Face.SKULL for _, face in hand):
            sits_out = _UNTHROWN if self._is_standard else None
            dice = [(color, face if face == sits_out else _BLANK) for color, face in hand]
            yield [(1.0, self.state(goals, dice, _Stage.THROWING, scarce))]
        for die in dict.fromkeys(hand):
            color, face = die
            others = _without(hand, die)
            if face != _UNTHROWN and (face != _BLANK or stage is _Stage.MUST_EARN_A_ROLL):
                yield [(1.0, self.state(_after(goals, face), others[:], _Stage.MAY_ROLL, scarce))]
            if face is Face.SWAP:
                yield from self._swaps(state, color, others)
            elif face is Face.REROLL:
                yield from self._rerolls(state, [*others, (color, _BLANK)])
            elif face is Face.ADJUST:
                yield from self._adjusts(state, color, others)

    def _throw(self, state: _State) -> _Outcomes:
        relevant = _relevant_faces(state.goals, self.swaps_count(state.hand))
        hands: dict[_Hand, float] = {(): 1.0}
        for color, face in state.hand:
            sides = Counter(side if side in relevant else _BLANK for side in SIDES[color])
            before, hands = hands, {}
            for hand, chance in before.items():
                for side, times in ({face: 6} if face == _UNTHROWN else sides).items():
                    longer = tuple(sorted((*hand, (color, side))))
                    hands[longer] = hands.get(longer, 0.0) + chance * times / 6
        return [
            (chance, self.state(state.goals, list(hand), _Stage.MUST_EARN_A_ROLL, state.scarce))
            for hand, chance in hands.items()
        ]

    def _swaps(self, state: _State, old: Color, others: list[_Die]) -> Iterator[_Outcomes]:
        stage = state.stage if self._is_standard else _Stage.MAY_ROLL
        for new in COLORS:
            if new is not old and (new, 0) not in state.scarce:
                scarce = tuple((c, left + (c is old) - (c is new)) for c, left in state.scarce)
                yield [(1.0, self.state(state.goals, [*others, (new, _UNTHROWN)], stage, scarce))]

    def _rerolls(self, state: _State, hand: list[_Die]) -> Iterator[_Outcomes]:
        for target in dict.fromkeys(hand):
            color, others = target[0], _without(hand, target)
            yield [
                (times / 6, self.state(state.goals, [*others, (color, side)], *state[2:]))
                for side, times in Counter(SIDES[color]).items()
            ]

    def _adjusts(self, state: _State, color: Color, others: list[_Die]) -> Iterator[_Outcomes]:
        goals, scarce = state.goals, state.scarce
        for side in SIDES[color]:
            if side in NUMBER_ON:
                yield [(1.0, self.state(_after(goals, side), others[:], _Stage.MAY_ROLL, scarce))]
        for target in dict.fromkeys(others):
            for side in dict.fromkeys(SIDES[target[0]]):
                hand = [*_without(others, target), (target[0], side)]
                yield [(1.0, self.state(goals, hand, _Stage.MAY_ROLL, scarce))]


@lru_cache(maxsize=2_000)
def _relevant_faces(goals: frozenset[Goal], with_swaps: bool) -> frozenset[str]:
    """The faces that help a goal or have an effect. All others count as blank."""
    actions = [Face.REROLL, Face.ADJUST, Face.SKULL, *[Face.SWAP] * with_swaps]
    return frozenset([_UNTHROWN, *actions, *(face for goal in goals for face in goal.after)])


def _after(goals: Iterable[Goal], face: str) -> list[Goal]:
    return [goal.after.get(face, goal) if isinstance(face, Face) else goal for goal in goals]


def _without(hand: Iterable[_Die], die: _Die) -> list[_Die]:
    others = list(hand)
    others.remove(die)
    return others
