"""`ciub verify`"""

import json
import re
from typing import Final

import click
import msgspec

from ciub.cli.record_sources import read_file
from domain.printable import printable
from domain.record.reader import UnreadableRecord
from domain.record.verification import Outcome, Verdict, verify_record

# With several files, the status is that of the first of these outcomes that occurs.
EXIT_STATUS: Final = {
    Outcome.INVALID: 1,
    Outcome.UNREADABLE: 2,
    Outcome.UNFINISHED: 3,
    Outcome.VALID: 0,
}


def _hash(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    if text is not None and not re.fullmatch(r"\s*[0-9a-fA-F]{64}\s*", text):
        raise click.BadParameter("give the whole hash, which is 64 hexadecimal digits")
    return text


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--commitment", metavar="HEX", callback=_hash, help="The commitment that you saw.")
@click.option(
    "--head",
    metavar="HEX",
    callback=_hash,
    help="The last event hash that you saw. It pins that event and all before it.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def verify(files: tuple[str, ...], commitment: str | None, head: str | None, as_json: bool) -> None:
    """Check records: the hash chain, every shuffle and throw, every move and the result.

    It needs no server and no database. A FILE of - is standard input.

    The exit status is 0 if every record is complete and true, 1 if one is false, 2 if one cannot be
    read, and 3 if a match is unfinished.
    """
    outcomes = set()
    for name in files:
        try:
            verdict = verify_record(read_file(name), commitment=commitment, head=head)
        except UnreadableRecord as error:
            verdict = Verdict(Outcome.UNREADABLE, str(error))
        outcomes.add(verdict.outcome)
        if as_json:
            click.echo(json.dumps({"file": name, **msgspec.to_builtins(verdict)}))
        else:
            match = f" match {verdict.match_id}:" if verdict.match_id else ""
            click.echo(f"{printable(name)}: {verdict.outcome}:{match} {verdict.message}")
    raise click.exceptions.Exit(next(s for each, s in EXIT_STATUS.items() if each in outcomes))
