"""From which result on a no-show is left out of the rating. Release 1.0 rated them."""

from typing import Final, NamedTuple

from sqlalchemy import Connection, select

from domain.match.ids import MatchId
from infra.database.tables import rule_changes
from infra.store import Store

NAME: Final = "no-shows"


class RuleChange(NamedTuple):
    """The last result under the old rule, if any, and its position when the rule changed."""

    after_match_id: MatchId | None
    after_position: int


def rule_change(connection: Connection) -> RuleChange:
    query = select(*rule_changes.c[RuleChange._fields]).where(rule_changes.c.name == NAME)
    return RuleChange(*connection.execute(query).one())


def leaves_out_no_shows(store: Store, connection: Connection, position: int) -> bool:
    """Whether the new rule covers the result at this position. The answer never changes."""
    change = rule_change(connection)
    # A dump and restore can renumber the log.
    now_at = change.after_match_id and store.log.last_position(change.after_match_id)
    return position > (now_at or change.after_position)
