"""Every projection that the program runs."""

from typing import Any, Final

from projections.active_matches import ActiveMatches
from projections.boards import Boards
from projections.history import History
from projections.lobbies import Lobbies
from projections.projection import BaseProjection
from projections.ratings.ratings import Ratings
from projections.results.results import Results
from projections.statistics import Statistics

PROJECTIONS: Final[tuple[type[BaseProjection[Any]], ...]] = (
    Lobbies,
    ActiveMatches,
    Boards,
    History,
    Results,
    Ratings,
    Statistics,
)
