"""Finding the best way to end a turn: the card to promote, and the dice to be left with."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import Final, NamedTuple

from msgspec.structs import replace

from domain.bots.champion.hands import Hands
from domain.bots.model.encoding import encode
from domain.bots.model.model import Model, Worth, final_worths
from domain.bots.probability.pool import Pool, size
from domain.game import moves
from domain.game.cards import CardCode
from domain.game.dice import COLOR_OF, Die
from domain.game.evolve import evolve, with_seat
from domain.game.position import Position
from domain.game.rules import Phase
from domain.game.supply import Supply
from domain.game.supposing import suppose
from domain.game.turns import end_turn

_ANY_SUPPLY: Final = Supply.full()
_ANY_DICE: Final = tuple(map(Die, COLOR_OF))


class Table:
    """The position after the active seat's turn, but for its dice, and what it is worth to it."""

    def __init__(self, position: Position, claim: moves.Claim | None) -> None:
        self.claim = claim
        self.seat = position.mover
        self.worths: dict[Pool, Worth] = {}
        position = suppose(position, claim) if claim else position
        self.after = reduce(evolve, end_turn(position), position)
        self.encoded = None if self.after.is_over else encode(self.after)


class Ending(NamedTuple):
    """One way to end a turn."""

    table: Table
    hand: Pool

    @property
    def worth(self) -> Worth:
        """What it is worth to the seat. `Endings.judge` must have seen it."""
        return self.table.worths[self.hand]


class Search(NamedTuple):
    """Some endings to choose from: any of these tables with any of these hands."""

    tables: tuple[Table, ...]
    hands: Hands


class Endings:
    """The ways to end one turn. It remembers each worth, since every move asks much the same."""

    def __init__(self, model: Model, position: Position) -> None:
        self._model = model
        self._position = position
        self._tables: dict[moves.Claim | None, Table] = {}
        self._best: dict[Search, Ending] = {}

    def tables(self, card: CardCode | None) -> tuple[Table, ...]:
        """The table after each way to claim the card, or without a card, the one as it is."""
        promotions = self._position.top_row if self._position.pile_size else (None,)
        claims = [moves.Claim(card, promoted) for promoted in promotions] if card else [None]
        for claim in claims:
            if claim not in self._tables:
                self._tables[claim] = Table(self._position, claim)
        return tuple(self._tables[claim] for claim in claims)

    def best(self, searches: Sequence[Search]) -> list[Ending]:
        """The best ending of each search. It changes one die, or the table, while that helps."""
        new = (search for search in searches if search not in self._best)
        climbing = {search: Ending(search.tables[0], search.hands.first()) for search in new}
        while climbing:
            steps = {search: _next_to(ending, search) for search, ending in climbing.items()}
            self.judge(ending for endings in steps.values() for ending in endings)
            for search, endings in steps.items():
                best = max(endings, key=utility)
                if best == climbing[search]:
                    self._best[search] = climbing.pop(search)
                else:
                    climbing[search] = best
        return [self._best[search] for search in searches]

    def judge(self, endings: Iterable[Ending]) -> None:
        """Has the model judge all that are new, in one batch."""
        rows, places = [], []
        for table, hand in dict.fromkeys(endings):
            if hand in table.worths:
                continue
            if table.encoded is None:
                over = _with_dice(table.after, table.seat, _ANY_DICE[: size(hand)])
                table.worths[hand] = final_worths(over)[table.seat]
            else:
                rows.append(table.encoded.with_dice(table.seat, hand))
                places.append((table.worths, hand, table.encoded.seats.index(table.seat)))
        if rows:
            for (worths, hand, place), judged in zip(places, self._model.judge(rows), strict=True):
                worths[hand] = judged[place]


def utility(ending: Ending) -> float:
    return ending.worth.utility


def endings_of(model: Model, position: Position) -> Endings:
    """The endings of the active seat's turn, which its dice and the phase do not bear on."""
    same_all_turn = replace(
        _with_dice(position, position.mover, ()),
        supply=_ANY_SUPPLY,
        phase=Phase.CLAIMING,
        kept_since_roll=False,
        swapped_since_roll=False,
        has_rolled=True,
        dice_thrown=0,
    )
    return _endings(model, same_all_turn)


_endings: Final = lru_cache(maxsize=64)(Endings)


def _next_to(ending: Ending, search: Search) -> list[Ending]:
    hands = search.hands.next_to(ending.hand)
    others = search.tables if hands[0] == ending.hand else ()
    return [Ending(ending.table, hand) for hand in hands] + [
        Ending(table, ending.hand) for table in others
    ]


def _with_dice(position: Position, number: int, dice: tuple[Die, ...]) -> Position:
    return with_seat(position, number, replace(position.seats[number], dice=dice))
