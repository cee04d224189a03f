"""A tournament's standings as a CSV file."""

import csv
import io
import re
from typing import Final

from api.services import Services
from infra.accounts.profiles import UNKNOWN_NAME
from projections.tournaments.rows import Summary

_HEADINGS: Final = "rank", "name", "score", "opponents_score", "points", "status", "player_id"
_BYTE_ORDER_MARK: Final = "\ufeff"  # without which Excel does not read UTF-8
# Where a cell can start: a spreadsheet may be set to split at semicolons, even inside our quotes.
_CELL_STARTS: Final = re.compile(r"(?:^|(?<=;))(?=[^;])")
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NO_TEXT: Final = re.compile(
    r"[\W\d_]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.I
)


async def standings_csv(services: Services, tournament: Summary) -> str:
    rows = await services.views.tournaments.standings(tournament.id, tournament.players, 0)
    profiles = await services.accounts.profiles([row.player_id for row in rows])
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(_HEADINGS)
    for row in rows:
        name = profiles[row.player_id].name if row.player_id in profiles else UNKNOWN_NAME
        figures = f"{row.score:g}", f"{row.opponents_score:g}", row.points
        status = "DISQUALIFIED" if row.is_disqualified else row.status
        writer.writerow([row.rank, as_text(name), *figures, status, row.player_id])
    return _BYTE_ORDER_MARK + file.getvalue()


def as_text(name: str) -> str:
    """The name, with an apostrophe wherever a spreadsheet would not keep it as text."""
    return _CELL_STARTS.sub(lambda at: "'" if _NO_TEXT.match(name, at.start()) else "", name)
