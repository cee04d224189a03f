"""How well each seat has played so far."""

from statistics import fmean
from typing import Final, NamedTuple, Self

from domain.bots.model.encoding import Skill

_TURNS: Final = 8  # of each seat, from its first. Each one that counts must be judged in training.
_USUAL_ACCURACY: Final = 70


class Skills(NamedTuple):
    """The accuracy of each seat's first turns."""

    accuracies: tuple[tuple[float, ...], ...]

    @classmethod
    def unknown(cls, seats: int) -> Self:
        return cls(((),) * seats)

    def is_open(self, seat: int) -> bool:
        """Whether the seat's next turn still counts."""
        return len(self.accuracies[seat]) < _TURNS

    def after(self, seat: int, accuracy: float) -> Self:
        """These, with the seat's next turn."""
        accuracies = list(self.accuracies)
        accuracies[seat] = (*accuracies[seat], accuracy)[:_TURNS]
        return type(self)(tuple(accuracies))

    def by_seat(self) -> list[Skill]:
        return [
            Skill(round(fmean([_USUAL_ACCURACY, *each]) - _USUAL_ACCURACY), len(each))
            for each in self.accuracies
        ]
