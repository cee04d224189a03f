"""An unofficial, event-sourced server for the dice game ciúb, and a client for it."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Client", "ClientError", "Refused"]

if TYPE_CHECKING:
    from ciub.client import Client, ClientError, Refused
else:
    # On first use, so that the `ciub` command starts without the client's libraries.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'ciub' has no attribute {name!r}")
        return getattr(import_module("ciub.client"), name)
