"""What the lists of lobbies, active matches and invitations consist of."""

from typing import NamedTuple

from domain.match.ids import MatchId


class ListedMatch(NamedTuple):
    """A match in a list, with the position in the log that the list is ordered by."""

    position: int
    match_id: MatchId
