"""A page costs the same few SQL statements, however long it is."""

import re

import pytest
from sqlalchemy import event

from infra.event_log import EventLog
from infra.store import open_store
from projections.boards import Boards
from tests.support.results import add_accounts, counted, fill, player_ids, resigned

BACKGROUND = re.compile(r"rowid|roster|log_losses|damaged_matches\.retired_at")
PLAYERS = player_ids(40)
PLAYER = f"""player {{
    name rank rating {{ value }} statistics {{ wins }} ratingHistory(first: 2) {{ nodes {{ at }} }}
    headToHead(opponentId: "{PLAYERS[0]}") {{ wins }}
}}"""
MATCH = f"""
    board {{ turn }} statistics {{ turns }}
    standings {{ ratingChange {{ at }} {PLAYER} }}
"""


@pytest.mark.parametrize(
    ("field", "selection", "most"),
    [
        ("leaderboard", f"totalCount nodes {{ rank {PLAYER} }}", 9),
        ("matches", f"nodes {{ {MATCH} }}", 13),
        ("results", f"nodes {{ match {{ {MATCH} }} }}", 13),
    ],
)
def test_a_page_loads_in_batches(sqlite_url, serve, monkeypatch, field, selection, most):
    with open_store(sqlite_url) as store:
        add_accounts(store, PLAYERS)
        matches = fill(store, [resigned(PLAYERS[n : n + 2]) for n in range(0, 40, 2)])
    server = serve(sqlite_url, work=False)
    counted(server, matches[-1])
    server.call(server.services.views.projector.up_to_date(Boards))
    statements = []

    @event.listens_for(server.services.store.database.engine, "before_cursor_execute")
    def record(connection, cursor, statement, *_):
        if "SELECT" in statement and not BACKGROUND.search(statement):
            statements.append(statement)

    read_stream = EventLog.rows

    def record_stream(*arguments, **named):
        statements.append("a match's events")
        return read_stream(*arguments, **named)

    monkeypatch.setattr(EventLog, "rows", record_stream)

    for size in (2, 20):
        statements.clear()
        page = server.anonymous().query(f"{{ {field}(first: {size}) {{ {selection} }} }}")
        assert len(page[field]["nodes"]) == size
        assert 0 < len(statements) <= most, statements
