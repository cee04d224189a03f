"""The flags of the commands that can read a server in place of a database."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from ciub.cli.options import setting
from ciub.records.server_access import ServerAccess


def server_options(help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds --server and --token, which the command gets as `access`, or None without a server."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @click.option("--server", "url", metavar="URL", help=help)
        @setting(
            "CIUB_TOKEN",
            "--token",
            metavar="TOKEN",
            help="Send this to the --server, if that is for members only.",
        )
        @wraps(command)
        def run(url: str | None, token: str | None, **arguments: Any) -> None:
            command(access=None if url is None else ServerAccess(url, token), **arguments)

        return run

    return decorate


record_server_option = server_options(
    "Download the match from this server instead of reading a database."
)
