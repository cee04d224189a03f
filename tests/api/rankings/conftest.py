import pytest

from tests.support.results import add_accounts, counted, fill, player_ids


@pytest.fixture
def players(server):
    """The ids of 24 accounts, named p0, p1 and so on."""
    ids = player_ids(24)
    add_accounts(server.services.store, ids)
    return ids


@pytest.fixture
def add(server):
    """Stores matches, and waits until the finished ones are counted."""

    def add(*matches):
        fill(server.services.store, matches)
        for match in [match for match in matches if match.match.result][-1:]:
            counted(server, match)
        return [match.id for match in matches]

    return add


@pytest.fixture
def api(server):
    return server.anonymous()
