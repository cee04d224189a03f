"""Every projection that the program runs."""

from typing import Any, Final

from projections.active_matches import ActiveMatches
from projections.boards import Boards
from projections.history import History
from projections.lobbies import Lobbies
from projections.projection import Projection
from projections.ratings.ratings import Ratings
from projections.statistics.statistics import Statistics

PROJECTIONS: Final[tuple[type[Projection[Any]], ...]] = (
    Lobbies,
    ActiveMatches,
    Boards,
    History,
    Ratings,
    Statistics,
)
