"""What the audit of a tournament needs of one of its matches."""

from collections.abc import Sequence
from typing import Self

from domain.match.entry import Entry
from domain.match.events import TableArranged
from domain.match.evolve import replay
from domain.match.fairness import commitment_to
from domain.match.ids import MatchId
from domain.match.no_shows import no_shows
from domain.tournament.draw import match_seed
from domain.tournament.rounds import Result
from domain.value import Value


class TournamentMatch(Value, frozen=True):
    """`result` is None while it is being played, and takes no notice of a void."""

    id: MatchId
    table: TableArranged
    entropy: tuple[str, ...]
    commitment: str
    result: Result | None

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self | None:
        """None for a match of no tournament."""
        table = entries[1].event if len(entries) > 1 else None
        if not (isinstance(table, TableArranged) and table.tournament):
            return None
        match = replay(entries)
        result = Result.of(match, no_shows(entries), is_void=False)
        return cls(match.id, table, match.entropy, match.commitment, result)

    def follows_from(self, seed: bytes) -> bool:
        """Whether its seed is the one that its tournament's gives."""
        return self.commitment == commitment_to(match_seed(seed, self.id))
