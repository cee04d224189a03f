"""What the ratings need of a match, and what it does to scores. An outside audit uses it too."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from domain.game.events import MatchFinished, Standing
from domain.game.rules import MIN_PLAYERS
from domain.match.entry import Entry
from domain.match.events import MatchStarted
from domain.match.ids import PlayerId
from domain.match.no_shows import no_shows
from projections.ratings.leaderboard import Score
from projections.ratings.skill import rate


class RatedResult(NamedTuple):
    """Each player's standing, in seat order, and who never played."""

    standings: dict[PlayerId, Standing]
    no_shows: set[PlayerId]

    def counted_players(self, *, leaves_out_no_shows: bool) -> list[PlayerId]:
        """Those for whom it counts. One player alone is not rated."""
        left_out = self.no_shows if leaves_out_no_shows else set()
        players = [player for player in self.standings if player not in left_out]
        return players if len(players) >= MIN_PLAYERS else []

    def scores_after(self, scores: Mapping[PlayerId, Score]) -> dict[PlayerId, Score]:
        """These players' scores with this result in them, rated among themselves."""
        ranks = [self.standings[player].rank for player in scores]
        skills = rate([score.skill for score in scores.values()], ranks)
        return {
            player: score.after(self.standings[player], skill)
            for (player, score), skill in zip(scores.items(), skills, strict=True)
        }


def rated_result(entries: Sequence[Entry]) -> RatedResult | None:
    """The result of a finished match, or None if that is not rated."""
    [start] = [entry.event for entry in entries if isinstance(entry.event, MatchStarted)]
    finish = entries[-1].event
    assert isinstance(finish, MatchFinished)
    if not start.rated:
        return None
    return RatedResult(dict(zip(start.players, finish.standings, strict=True)), no_shows(entries))
