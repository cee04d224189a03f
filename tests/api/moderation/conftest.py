import pytest

from tests.support.accounts import appointed


@pytest.fixture
def moderator(server):
    return appointed(server)
