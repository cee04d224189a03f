"""`ciub work`"""

from typing import Any

import click

from ciub.cli.options import setting
from ciub.cli.server_process import PORT, process_options, run_process
from ciub.server import WorkerServer


@click.command()
@setting(
    "CIUB_WORK_PORT",
    "--port",
    type=PORT,
    help="Answer /healthz and /readyz on this port.",
)
@process_options
def work(**chosen: Any) -> None:
    """Run the projections, clocks and bots, without the API."""
    run_process(WorkerServer, **chosen)
