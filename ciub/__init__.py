"""An unofficial, event-sourced server for the dice game ciúb, with a client and an engine."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["SIDES", "Board", "Client", "ClientError", "Game", "IllegalMoveError", "Refused"]

if TYPE_CHECKING:
    from ciub.client import Client, ClientError, Refused
    from ciub.engine import SIDES, Board, Game, IllegalMoveError
else:
    # On first use, so that the `ciub` command and the engine start without the client's libraries.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'ciub' has no attribute {name!r}")
        is_for_playing_offline = name in ("SIDES", "Board", "Game", "IllegalMoveError")
        return getattr(
            import_module(f"ciub.{'engine' if is_for_playing_offline else 'client'}"), name
        )
