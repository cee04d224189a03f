import pytest

from ciub import Client, ClientError


def test_a_challenge_and_leaving_a_tournament(sqlite_server):
    with Client(sqlite_server.url) as ada, Client(sqlite_server.url) as bob:
        ada.register("Ada")
        bob.register("Bob")
        challenge = ada.arrange_match([bob.player_id, ada.player_id], turn_seconds=60)
        assert [each["name"] for each in bob.join_match(challenge)["players"]] == ["Bob", "Ada"]

        cup = ada.create_tournament(format="ROUND_ROBIN")
        assert bob.join_tournament(cup)["playerCount"] == 1
        assert bob.leave_tournament(cup["id"])["playerCount"] == 0
        with pytest.raises(ClientError, match="only the organiser"):
            bob.start_tournament(cup)
        for missing in (bob.tournament, lambda id: next(bob.tournament_turns(id))):
            with pytest.raises(ClientError, match=r"no .*tournament"):
                missing(challenge["id"])
