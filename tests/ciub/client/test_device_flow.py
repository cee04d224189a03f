import pytest

from ciub import Client, ClientError
from infra.oauth import protocol
from tests.support.accounts import done


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(protocol._DeviceAuthorization, "INTERVAL", 0)


def test_a_client_logs_in_once_the_player_agrees(sqlite_server):
    ada, shown = sqlite_server.register("Ada"), []

    def agree(url, code):
        shown.append(url.removesuffix(code))
        done(ada, "authorizeDevice", userCode=code)

    with Client(sqlite_server.url) as client:
        client.register("Someone else")
        client.log_in_by_device("Café bot", prompt=agree)
        assert client.create_match()["players"][0]["id"] == client.player_id == ada.id
    assert shown == [f"{sqlite_server.url}/device?user_code="]


def test_a_no_and_a_wrong_scope_are_errors(sqlite_server):
    ada = sqlite_server.register("Ada")
    with Client(sqlite_server.url) as client:
        with pytest.raises(ClientError, match="FORBIDDEN: the player refused"):
            client.log_in_by_device(
                prompt=lambda _, code: done(ada, "authorizeDevice", userCode=code, approve=False)
            )
        with pytest.raises(ClientError, match="read or play"):
            client.log_in_by_device(scope="everything")
        assert client.token is None
