"""`ciub export`"""

import json
import re

import click

from ciub.cli.options import database_option
from ciub.cli.record_sources import fetch_record, record_server_option


@click.command()
@click.argument("match_id")
@database_option
@record_server_option
def export(match_id: str, database_url: str, server_url: str | None) -> None:
    """Print a match's record as JSON."""
    click.echo(_in_ascii(fetch_record(match_id, database_url, server_url)))


def _in_ascii(record: bytes) -> bytes:
    """The same JSON, in a form that survives a shell that re-encodes what it redirects."""
    text = record.decode(errors="replace")
    return re.sub(r"[^\0-~]+", lambda found: json.dumps(found[0])[1:-1], text).encode()
