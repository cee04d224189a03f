"""`ciub serve`"""

from typing import Any, Final

import click

from ciub.cli.key_file import KEY_FILE_SETTING, read_key_file
from ciub.cli.options import WholeNumber, setting
from ciub.cli.public_url import public_url_option
from ciub.cli.server_process import PORT, process_options, run_process
from ciub.server import ApiServer
from ciub.settings import ExecutorName, Settings
from domain.refusals import Refused
from domain.user_text import tidy_line
from infra.accounts.invites import Registration

MAX_NAME: Final = 60


def _read_name(ctx: click.Context, option: click.Parameter, text: str) -> str:
    try:
        return tidy_line(text, "name", MAX_NAME) or Settings.server_name
    except Refused as refused:
        raise click.BadParameter(refused.message) from None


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
@public_url_option
@setting(
    "CIUB_SERVER_NAME",
    "--server-name",
    metavar="TEXT",
    default=Settings.server_name,
    callback=_read_name,
    help="What the page and the consent screens call the server.",
)
@setting(
    "CIUB_MEMBERS_ONLY",
    "--members-only/--no-members-only",
    default=Settings.members_only,
    help="Give nothing about players, matches or tournaments without a member's token.",
)
@setting(
    "CIUB_REGISTRATION",
    "--registration",
    type=click.Choice(Registration, case_sensitive=False),
    help="With invite, registering takes a code from `ciub invite`. "
    "By default it is open, unless the server is for members only.",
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
