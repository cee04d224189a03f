from contextlib import closing
from itertools import count

import pytest

from api.limits.limits import Limits
from tests.support.servers import ThreadServer

_numbers = count()


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    """For tests that leave the server as they found it."""
    url = f"sqlite:///{tmp_path_factory.mktemp('transport') / 'ciub.db'}"
    with closing(ThreadServer(url)) as server:
        yield server


@pytest.fixture
def player(shared_server):
    return shared_server.register(f"Player {next(_numbers)}")


@pytest.fixture
def serve_with(serve, sqlite_url):
    """`serve_with(**limits)`, with rates off unless a test turns them on."""
    return lambda **limits: serve(sqlite_url, limits=Limits(**{"rate_limit": False, **limits}))
