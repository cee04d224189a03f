"""`ciub verify`"""

import re
from collections.abc import Iterable
from typing import Final

import click

from ciub.cli.findings import Finding
from ciub.cli.record_sources import read_file
from domain.match.entry import Entry
from domain.record.reader import UnreadableRecord
from domain.record.verification import Outcome, Verdict, examine_record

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
@click.argument("files", metavar="FILE...", nargs=-1)
@click.option("--commitment", metavar="HEX", callback=_hash, help="The commitment that you saw.")
@click.option(
    "--head",
    metavar="HEX",
    callback=_hash,
    help="The last event hash that you saw. It pins that event and all before it.",
)
@click.option(
    "--receipt",
    "receipts",
    metavar="FILE",
    multiple=True,
    help="Signed receipts or checkpoints that the records must fit. It can be repeated.",
)
@click.option("--keys", metavar="FILE", help="The signer's keys: a saved /.well-known/jwks.json.")
@click.option("--server", metavar="URL", help="Ask this server for its keys, proofs and losses.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def verify(
    files: tuple[str, ...],
    commitment: str | None,
    head: str | None,
    receipts: tuple[str, ...],
    keys: str | None,
    server: str | None,
    as_json: bool,
) -> None:
    """Check records: the hash chain, every shuffle and throw, every move and the result.

    It needs no server and no database. A FILE of - is standard input. With --receipt, it also says
    who vouches for each record, and whether the signed statements agree.

    The exit status is 0 if every record is complete and true, 1 if one is false, 2 if one cannot be
    read, and 3 if a match is unfinished.
    """
    if not (files or receipts):
        raise click.UsageError("Missing argument 'FILE...'.")
    if bool(receipts) != bool(keys or server):
        raise click.UsageError("--receipt and either --keys or --server go together")
    records = ((name, *_examine(name, commitment, head)) for name in files)
    findings: Iterable[Finding] = (Finding(name, verdict) for name, verdict, _ in records)
    if receipts:
        from ciub.cli.receipts import findings_with_receipts  # so that the rest starts quickly

        findings = findings_with_receipts(records, receipts, keys, server)
    outcomes = set()
    for finding in findings:
        outcomes.add(finding.verdict.outcome)
        click.echo(finding.as_json() if as_json else finding.as_text())
    raise click.exceptions.Exit(next(s for each, s in EXIT_STATUS.items() if each in outcomes))


def _examine(name: str, commitment: str | None, head: str | None) -> tuple[Verdict, list[Entry]]:
    try:
        return examine_record(read_file(name), commitment=commitment, head=head)
    except UnreadableRecord as error:
        return Verdict(Outcome.UNREADABLE, str(error)), []
