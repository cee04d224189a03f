"""`ciub simulate`"""

import json
from typing import Any, Final

import click
from tqdm import tqdm

from ciub.parallel import MOST_WORKERS
from ciub.simulation.own_bots import BotFailure, is_own_bot
from ciub.simulation.series import CONFIDENCE, PERCENTILES, Series, play_series, report_on
from domain.bots.self_play import STRATEGY_NAMES
from domain.game.rules import MAX_PLAYERS, MIN_PLAYERS, GameLength, RuleSet
from domain.printable import printable

_MOST_MATCHES: Final = 100_000


class _Name(click.Choice[str]):
    """A choice that takes any letter case, and shows the names as the API spells them."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).strip().upper()


class _Bot(_Name):
    """One of the server's bots by name, or an author's own function."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return value.strip() if is_own_bot(value.strip()) else super().convert(value, param, ctx)

    def get_invalid_choice_message(self, value: Any, ctx: click.Context | None) -> str:
        return f"{super().get_invalid_choice_message(value, ctx)} Yours is FILE.py:FUNCTION."


@click.command()
@click.argument("bots", nargs=-1, type=_Bot(STRATEGY_NAMES), metavar="[BOT BOT [BOT [BOT]]]")
@click.option(
    "--matches",
    type=click.IntRange(1, _MOST_MATCHES),
    default=100,
    show_default=True,
    help="How many matches to play.",
)
@click.option(
    "--rules", type=_Name(RuleSet), default="STANDARD", show_default=True, help="The rule set."
)
@click.option(
    "--length", type=_Name(GameLength), default="NORMAL", show_default=True, help="The game length."
)
@click.option("--seed", default=0, show_default=True, help="The same seed plays the same matches.")
@click.option(
    "--workers",
    type=click.IntRange(1, MOST_WORKERS),
    default=1,
    show_default=True,
    help="How many processes play. It does not change who wins.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def simulate(
    bots: tuple[str, ...],
    matches: int,
    rules: str,
    length: str,
    seed: int,
    workers: int,
    as_json: bool,
) -> None:
    """Play bots against each other, and report win rates and move times.

    Each BOT is RANDOM, EASY, MEDIUM, STRONG, CHAMPION, or your own FILE.py:FUNCTION, which takes a
    ciub.Board and returns a move. With none, STRONG plays MEDIUM. The bots move on by one seat
    after every match. No server is needed.
    """
    bots = bots or ("STRONG", "MEDIUM")
    if not MIN_PLAYERS <= len(bots) <= MAX_PLAYERS:
        raise click.UsageError(
            f"a match needs {MIN_PLAYERS} to {MAX_PLAYERS} bots, not {len(bots)}"
        )
    series = Series(bots, RuleSet(rules), GameLength(length), seed)
    played = tqdm(
        play_series(series, matches, workers),
        total=matches,
        unit="match",
        leave=False,
        disable=None,
    )
    try:
        report = report_on(series, matches, played)
    except BotFailure as failure:
        if failure.details:
            click.echo("\n".join(map(printable, failure.details.splitlines())) + "\n", err=True)
        raise click.ClickException(printable(failure.message)) from None
    click.echo(json.dumps(report, indent=2) if as_json else _table(report))


def _table(report: dict[str, Any]) -> str:
    times = "".join(f"{label + ' ms':>9}" for label in PERCENTILES)
    width = max(7, *(len(printable(bot["bot"])) + 1 for bot in report["bots"]))
    lines = [
        "Matches: {matches}, rules: {rules}, length: {length}, seed: {seed}, "
        "mean turns: {meanTurns:.1f}, most: {mostTurns}".format(**report),
        "",
        f"{'bot':<{width}}{'wins':>7}{f'{CONFIDENCE:.0%} interval':>18}{'points':>8}{times}",
    ]
    for bot in report["bots"]:
        interval = "{:.1%} to {:.1%}".format(*bot["winRateInterval"])
        times = "".join(f"{each:>9.2f}" for each in bot["moveMilliseconds"].values())
        figures = f"{bot['winRate']:>7.1%}{interval:>18}{bot['meanPoints']:>8.1f}{times}"
        lines.append(f"{printable(bot['bot']):<{width}}{figures}")
    return "\n".join(lines)
