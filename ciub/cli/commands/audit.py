"""`ciub audit`"""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing

import click
import msgspec

from ciub.auditing.audit_state import UnusableAuditState, open_audit_state
from ciub.auditing.database_audit import audit_database
from ciub.auditing.evidence import Evidence
from ciub.auditing.remote_server import RemoteServer, ServerFailure
from ciub.auditing.report import Report
from ciub.auditing.server_audit import audit_server
from ciub.cli.options import database_option
from ciub.cli.server_options import server_options
from ciub.records.server_access import ServerAccess
from ciub.records.small_files import UnreadableFile
from ciub.records.statement_files import read_checkpoints, read_keys
from domain.game.dice import COLORS
from domain.match.face_tally import ColorFrequencies
from infra.store import open_store


@click.command()
@database_option
@server_options("Audit this server instead of a database.")
@click.option(
    "--since", metavar="FILE", help="A saved signed checkpoint, with which the tree must begin."
)
@click.option(
    "--state",
    metavar="FILE",
    help="With --server: keep the audit's place here, so that the next reads only what is new.",
)
@click.option("--keys", metavar="FILE", help="Trust only these keys: a saved jwks.json.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object.")
def audit(
    database_url: str,
    access: ServerAccess | None,
    since: str | None,
    state: str | None,
    keys: str | None,
    as_json: bool,
) -> None:
    """Verify every match and the tree of results, and test each colour's dice for fairness.

    It can run beside a live server. With --server it needs no database: it verifies
    every result, the signed checkpoint and the leaderboard.

    The exit status is 1 if anything fails but a retired match, and 2 if a server or a file cannot
    be read.
    """
    if state and access is None:
        raise click.UsageError("--state is for an audit with --server")
    try:
        checkpoints = [] if since is None else read_checkpoints(since)
        pinned = None if keys is None else read_keys(keys)
        if access is None:
            with open_store(database_url, must_exist=True) as store:
                report = audit_database(store, checkpoints, pinned)
        else:
            with closing(RemoteServer(*access)) as server, open_audit_state(state) as audit_state:
                report = audit_server(Evidence(server, pinned), audit_state, checkpoints)
    except (UnreadableFile, UnusableAuditState, ServerFailure) as error:
        raise click.UsageError(str(error)) from None
    dice = [report.dice.frequencies(color) for color in COLORS]
    if as_json:
        click.echo(json.dumps(msgspec.to_builtins(_as_object(report) | {"dice": dice})))
    else:
        click.echo("\n".join([*_frequencies(dice), "", *report.findings()]))
    if report.failures:
        raise click.exceptions.Exit(1)


def _as_object(report: Report) -> dict[str, object]:
    return {
        "matches": dict(report.outcomes),
        "failures": report.failures,
        "retired": report.retired,
        "notices": report.notices,
        "tree": report.root and {"size": report.size, "root": report.root},
        "checkpoint": report.checkpoint,
        "players": report.players,
        "tournaments": report.tournaments,
    }


def _frequencies(dice: Iterable[ColorFrequencies]) -> Iterator[str]:
    yield "colour    throws  chi-squared  df      p  times each face came up"
    for each in dice:
        statistic = "too few" if each.chi_squared is None else f"{each.chi_squared:.2f}"
        p_value = "-" if each.p_value is None else f"{each.p_value:.3f}"
        faces = ", ".join(f"{face}: {count}" for face, count in each.observed.items())
        test = f"{statistic:>13}{each.degrees_of_freedom:>4}{p_value:>7}"
        yield f"{each.color:<7}{each.throws:>9}{test}  {faces}"
