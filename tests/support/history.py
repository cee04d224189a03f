"""A long history of matches, written straight into its tables."""

from sqlalchemy import insert

from domain.game.rules import GameLength, RuleSet
from domain.match.state import MatchStatus
from projections.history import _KINDS, History, Kind, _Match
from projections.projection import Tables
from tests.support.results import player_ids


def invent_history(store, count):
    """Finished matches between the same two players. Only the five oldest are private."""
    history = History(store, Tables())
    common = Kind(MatchStatus.FINISHED, RuleSet.STANDARD, GameLength.NORMAL, True, False, True)
    kinds = common, common._replace(private=True)
    matches = (_Match(f"{n:036}", n, kinds[n < 5], player_ids(2)) for n in range(count))
    with store.database.writing() as connection:
        history.tables.metadata.drop_all(connection)
        history.create_tables(connection)
        connection.execute(insert(history._kinds), [{"kind": _KINDS.index(k)} for k in kinds])
        entries = [entry for match in matches for entry in match.entries()]
        connection.execute(insert(history._lists), entries)
        if not store.database.is_sqlite:
            connection.exec_driver_sql("ANALYZE")  # as autovacuum would have
    return history
