import asyncio

import pytest
from sqlalchemy import event

from projections.history import HistoryKey, MatchFilter
from tests.support.history import invent_history
from tests.support.results import player_ids

ONE, OTHER = player_ids(2)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("wanted", "before"),
    [
        (MatchFilter(), None),
        (MatchFilter(), HistoryKey(9, "")),
        (MatchFilter(private=True), None),
        (MatchFilter(ONE, private=True), None),
        (MatchFilter(OTHER, opponent=ONE, private=True), None),
    ],
)
def test_a_page_passes_over_no_other_matches(store, wanted, before):
    """Counts the steps of SQLite's virtual machine, which a bad query plan would multiply."""
    counted = []

    @event.listens_for(store.database.engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: counted.append(1), 10)

    def steps(matches):
        history = invent_history(store, matches)
        for _ in range(2):  # the first reads the schema
            counted.clear()
            assert len(asyncio.run(history.page(wanted, 5, before))) == 5
        return len(counted)

    assert steps(2000) < 1.5 * steps(100)
