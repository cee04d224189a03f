"""Every projection that the program runs."""

from typing import Any, Final

from projections.boards import Boards
from projections.lobbies import Lobbies
from projections.projection import Projection

PROJECTIONS: Final[tuple[type[Projection[Any]], ...]] = (Lobbies, Boards)
