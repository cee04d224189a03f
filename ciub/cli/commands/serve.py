"""`ciub serve`"""

from typing import Any

import click

from ciub.cli.key_file import KEY_FILE_SETTING, read_key_file
from ciub.cli.options import WholeNumber, setting
from ciub.cli.public_url import read_public_url
from ciub.cli.server_process import PORT, process_options, run_process
from ciub.server import ApiServer
from ciub.settings import ExecutorName, Settings


@click.command()
@setting("CIUB_PORT", "--port", type=PORT, default=Settings.port, help="0 picks a free port.")
@setting(
    "CIUB_WORKERS",
    "--workers",
    type=WholeNumber(1, 256),
    default=Settings.workers,
    help="Serve from this many processes, such as one for each core. "
    "More than one needs Linux, PostgreSQL and Redis.",
)
@setting(
    "CIUB_PUBLIC_URL",
    "--public-url",
    metavar="URL",
    callback=read_public_url,
    help="Where clients reach the server through a proxy, such as https://example.org/ciub.",
)
@setting(
    KEY_FILE_SETTING,
    "--signing-key-file",
    "signing_key",
    metavar="FILE",
    callback=read_key_file,
    help="An Ed25519 private key, as PEM or JWK, to sign with in place of the database's.",
)
@process_options
@setting(
    "CIUB_WORK",
    "--work/--no-work",
    default=Settings.work,
    help="Also run clocks, bots and projections in the background. "
    "Otherwise, run `ciub work` beside it.",
)
@setting(
    "CIUB_EXECUTOR",
    "--executor",
    type=click.Choice(ExecutorName, case_sensitive=False),
    default=Settings.executor.value,
    help="With strawberry, that library executes every operation by itself, more slowly.",
)
@setting(
    "CIUB_TRACING",
    "--tracing/--no-tracing",
    default=Settings.tracing,
    help="Send OpenTelemetry spans to OTEL_EXPORTER_OTLP_ENDPOINT. Implies --executor strawberry.",
)
def serve(**chosen: Any) -> None:
    """Serve the GraphQL API and the web page."""
    run_process(ApiServer, **chosen)
