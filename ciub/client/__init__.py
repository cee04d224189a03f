"""The Python client. It imports nothing of the server's; its public names are those of `ciub`."""

from ciub.client.client import Client
from ciub.client.errors import ClientError, Refused

__all__ = ["Client", "ClientError", "Refused"]
