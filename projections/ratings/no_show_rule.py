"""From which result on a no-show is left out of the rating. Release 1.0 rated them."""

from datetime import timedelta
from typing import Final, NamedTuple

from sqlalchemy import Connection, insert, select

from domain.game.events import MatchFinished
from domain.match.ids import MatchId
from infra.database.sql import take_turn
from infra.database.tables import rule_changes
from infra.live.formats import first_release_runs
from infra.store import Store

NAME: Final = "no-shows"
SILENCE: Final = timedelta(seconds=3)  # shorter than any turn, so no new match ends before that


class RuleChange(NamedTuple):
    """The last result under the old rule, if any, and its position when the rule changed."""

    after_match_id: MatchId | None
    after_position: int


def rule_change(connection: Connection) -> RuleChange | None:
    """None while the old rule is in force."""
    query = select(*rule_changes.c[RuleChange._fields]).where(rule_changes.c.name == NAME)
    row = connection.execute(query).first()
    return RuleChange(*row) if row else None


def leaves_out_no_shows(store: Store, connection: Connection, position: int) -> bool:
    """Whether the new rule covers the result at this position. The answer never changes."""
    take_turn(connection, NAME)
    if (change := rule_change(connection)) is None:
        return False
    # A dump and restore can renumber the log.
    now_at = change.after_match_id and store.log.last_position(change.after_match_id)
    return position > (now_at or change.after_position)


def change_rule(store: Store) -> bool:
    """Puts the new rule in force once release 1.0 stores no more results. True if it is."""
    database, log = store
    with database.reading() as connection:
        if rule_change(connection):
            return True
        if first_release_runs(connection, database.clock.now(), SILENCE):
            return False
    with database.writing() as connection:
        take_turn(connection, NAME)
        if rule_change(connection) is None:
            last = RuleChange(*log.last_of_type(MatchFinished) or (None, 0))
            connection.execute(insert(rule_changes), {"name": NAME, **last._asdict()})
    return True
