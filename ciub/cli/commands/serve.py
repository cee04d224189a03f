"""`ciub serve`"""

from typing import Any

import click

from ciub.cli.options import setting
from ciub.cli.server_process import PORT, process_options, run_process
from ciub.server import ApiServer
from ciub.settings import Settings


@click.command()
@setting("CIUB_PORT", "--port", type=PORT, default=Settings.port, help="0 picks a free port.")
@process_options
@setting(
    "CIUB_WORK",
    "--work/--no-work",
    default=Settings.work,
    help="Also run the projections, clocks and bots. Otherwise, run `ciub work` beside it.",
)
def serve(**chosen: Any) -> None:
    """Serve the GraphQL API and the web page."""
    run_process(ApiServer, **chosen)
