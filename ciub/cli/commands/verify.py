"""`ciub verify`"""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from typing import Final

import click
from tqdm import tqdm

from ciub.cli.options import env_file_option
from ciub.cli.server_options import server_options
from ciub.records.examining import Examiner
from ciub.records.findings import Finding
from ciub.records.server_access import ServerAccess
from domain.record.verification import Outcome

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
@env_file_option
@server_options("Ask this server for its keys, proofs, records and losses.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def verify(
    files: tuple[str, ...],
    commitment: str | None,
    head: str | None,
    receipts: tuple[str, ...],
    keys: str | None,
    access: ServerAccess | None,
    as_json: bool,
) -> None:
    """Check records: the hash chain, every shuffle and throw, every move and the result.

    It needs no server and no database. A FILE holds one record, or all that ciub export --all
    wrote, and may be gzipped; - is standard input. With --receipt, it also says who vouches for
    each record, and whether the signed statements agree.

    The exit status is 0 if every record is complete and true, 1 if one is false, 2 if one cannot be
    read, and 3 if a match is unfinished.
    """
    if not (files or receipts):
        raise click.UsageError("Missing argument 'FILE...'.")
    if bool(receipts) != bool(keys or access):
        raise click.UsageError("--receipt and either --keys or --server go together")
    records = Examiner(commitment, head, keeps_entries=bool(receipts)).examine_all(files)
    findings: Iterable[Finding] = (finding for finding, _ in records)
    if receipts:
        from ciub.records.receipts import findings_with_receipts  # so that the rest starts quickly

        findings = findings_with_receipts(records, receipts, keys, access)
    outcomes: Counter[Outcome] = Counter()
    has_lines = False
    # On a terminal, the findings themselves show the progress.
    for finding in tqdm(
        findings, unit=" records", disable=sys.stdout.isatty() or None, leave=False, delay=1
    ):
        outcomes[finding.verdict.outcome] += 1
        has_lines |= finding.line is not None
        click.echo(finding.as_json() if as_json else finding.as_text())
    if has_lines:
        counts = (f"{outcomes[each]:,} {each}" for each in Outcome if outcomes[each])
        click.echo(f"In all: {', '.join(counts)}", err=True)
    raise click.exceptions.Exit(next(s for each, s in EXIT_STATUS.items() if each in outcomes))
