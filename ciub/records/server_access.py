"""Which server a command reads, and with which token."""

from typing import NamedTuple


class ServerAccess(NamedTuple):
    """A server's URL, and a member's token if it takes one."""

    url: str
    token: str | None = None
