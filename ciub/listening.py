"""Opening the server's port."""

import socket

from infra.errors import SetupError


def listen(host: str, port: int, *, is_shared: bool = False) -> socket.socket:
    """A listening socket. Raises `SetupError` if the address cannot be used."""
    host = _bare(host)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port),
            family=family,
            backlog=2048,
            reuse_port=is_shared,
            dualstack_ipv6=host == "::",
        )
    except (OSError, TypeError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).split(" (while")[0]
        raise SetupError(f"cannot listen on {host!r}, port {port}: {cause}") from None
    # Connections inherit this. asyncio would not set it on those of a socket made here.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(host: str, listener: socket.socket) -> str:
    host = _bare(host)
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


def _bare(host: str) -> str:
    return host.removeprefix("[").removesuffix("]")
