"""What `ciub serve` and `ciub work` share: their flags, logging, the event loop and signals."""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import Callable
from typing import Any, Final

import click
import uvicorn
from redis.asyncio.connection import parse_url

from api.limits.limits import Limits
from api.transport.open_files import raise_open_file_limit
from ciub.cli.options import F, WholeNumber, database_option, redis_option, setting
from ciub.memory import share_one_heap, tune_garbage_collector
from ciub.server import Server, run_server
from ciub.settings import Settings
from ciub.supervisor import fork_servers
from infra.telemetry import logging_setup

PORT: Final = WholeNumber(0, 65535)
# A move changes threads a dozen times, and may wait this long for the GIL each time.
SWITCH_SECONDS: Final = 0.0003
_YEAR: Final = 365 * 24 * 60 * 60

logger = logging.getLogger(__name__)


def archive_age_option(flag: str) -> Callable[[F], F]:
    return setting(
        "CIUB_ARCHIVE_AFTER_DAYS",
        flag,
        type=WholeNumber(0, 36_500),
        default=Settings.archive_after_days,
        help="Archive a match this many days after its end.",
    )


_OPTIONS: Final[list[Callable[[Any], Any]]] = [
    setting(
        "CIUB_HOST",
        "--host",
        default=Settings.host,
        help="The address to listen on; 0.0.0.0 for all.",
    ),
    setting(
        "CIUB_METRICS_PORT",
        "--metrics-port",
        type=PORT,
        help="Answer /metrics on this port, which should not be public.",
    ),
    database_option,
    redis_option,
    setting(
        "CIUB_LOBBY_IDLE_SECONDS",
        "--lobby-idle-seconds",
        type=WholeNumber(1, _YEAR),
        default=Settings.lobby_idle_seconds,
        help="Cancel a lobby in which nothing has happened for this long.",
    ),
    archive_age_option("--archive-after-days"),
    setting(
        "CIUB_SHUTDOWN_DELAY_SECONDS",
        "--shutdown-delay-seconds",
        type=WholeNumber(0, 600),
        default=Settings.shutdown_delay_seconds,
        help="After SIGTERM, go on serving for this long, while /readyz says no.",
    ),
    setting(
        "CIUB_LOG_LEVEL",
        "--log-level",
        type=click.Choice(logging_setup.LEVELS, case_sensitive=False),
        default="info",
        help="debug adds a line for each operation.",
    ),
    setting(
        "CIUB_LOG_FORMAT",
        "--log-format",
        type=click.Choice(logging_setup.FORMATS, case_sensitive=False),
        default="auto",
        help="auto is text on a terminal and json elsewhere.",
    ),
]


def process_options(command: F) -> F:
    """A decorator that adds the shared flags to a command."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def run_process(kind: type[Server], log_level: str, log_format: str, **chosen: Any) -> None:
    """Runs a server of this kind until it is stopped. `chosen` holds fields of `Settings`."""
    settings = Settings(**chosen, limits=Limits.from_environment(os.environ))
    logging_setup.configure_logging(log_level, log_format)
    # Until the server takes it over. `SystemExit` would be lost if it struck in a `__del__`.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    raise_open_file_limit()
    share_one_heap()
    sys.setswitchinterval(SWITCH_SECONDS)
    child = fork_servers(settings) if settings.workers > 1 else None
    if child:
        settings = child.settings
        logging_setup.mark_every_line(worker=child.number)

    def on_ready(server: Server, url: str | None) -> None:
        tune_garbage_collector()
        places = {"database": str(server.services.store.database)}
        if settings.redis_url:
            places["redis"] = _redis_address(settings.redis_url.strip())
        if server.metrics_url:
            places["metrics"] = server.metrics_url
        logger.info("ciub is %s%s", server.activity, f" at {url}" if url else "", extra=places)
        if child:
            child.report_ready()

    loop_factory = uvicorn.Config("", log_config=None).get_loop_factory()
    with asyncio.Runner(loop_factory=loop_factory) as runner:
        runner.run(run_server(settings, on_ready, kind, child.metrics if child else None))
    logger.info("ciub has stopped")


def _redis_address(url: str) -> str:
    """Where Redis is, built anew from the parts of its URL that cannot be a password."""
    parts: dict[str, Any] = {"host": "localhost", "port": 6379, "db": 0, **parse_url(url)}
    scheme, host = url.partition(":")[0], parts["host"]
    if scheme == "unix":
        return f"unix://{parts.get('path', '')}?db={parts['db']}"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{parts['port']}/{parts['db']}"
