from tests.support.accounts import name_of, new_token, refusal

NOTIFICATIONS = "subscription { myNotifications { kind } }"


def test_an_open_socket_on_another_replica_loses_its_rights(serve, database_url):
    ada = serve(database_url).register("Ada")
    lost, lost_id = new_token(ada)
    elsewhere = lost.at(serve(database_url))
    with elsewhere.socket() as socket:
        socket.start("news", NOTIFICATIONS)
        socket.start("me", "{ me { name } }")
        while (message := socket.receive())["id"] != "me":
            pass
        assert message["payload"] == {"data": {"me": {"name": "Ada"}}}

        assert refusal(ada, "revokeToken", tokenId=lost_id) is None
        while (message := socket.receive())["type"] != "error":
            pass
        assert message["id"] == "news"
        assert message["payload"][0]["extensions"]["code"] == "UNAUTHENTICATED"
        socket.start("move", "mutation { createMatch(input: {}) { refusal { code } } }")
        answer = socket.receive()["payload"]["data"]["createMatch"]
        assert answer == {"refusal": {"code": "UNAUTHENTICATED"}}
    assert (name_of(elsewhere), name_of(ada)) == (None, "Ada")
