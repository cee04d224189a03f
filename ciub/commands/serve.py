"""`ciub serve`"""

import asyncio
import logging
import os

import click
import uvicorn

from api.limits.limits import Limits
from ciub.options import database_option, redis_option
from ciub.server import run_server
from ciub.settings import Settings


@click.command(context_settings={"show_default": True})
@click.option("--host", envvar="CIUB_HOST", show_envvar=True, default=Settings.host)
@click.option(
    "--port",
    envvar="CIUB_PORT",
    show_envvar=True,
    default=Settings.port,
    type=click.IntRange(0, 65535),
)
@database_option
@redis_option
def serve(host: str, port: int, database_url: str, redis_url: str | None) -> None:
    """Serve the GraphQL API and the web page."""
    limits = Limits.from_environment(os.environ)
    settings = Settings(database_url, redis_url, host, port, limits=limits)
    logging.basicConfig(level=logging.WARNING)
    with asyncio.Runner(loop_factory=uvicorn.Config("").get_loop_factory()) as runner:
        runner.run(run_server(settings, lambda _, url: click.echo(f"ciub is serving at {url}")))
