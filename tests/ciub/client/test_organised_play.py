import pytest

from ciub import Client, ClientError
from ciub.client.documents import MY_MATCHES
from tests.support.waiting import eventually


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


def test_an_organiser_runs_a_tournament(sqlite_server):
    with Client(sqlite_server.url) as ada, Client(sqlite_server.url) as bob:
        ada.register("Ada")
        bob.register("Bob")
        cup = ada.create_tournament(title="Cup", manual_rounds=True, entrants="PEOPLE")
        edited = ada.update_tournament(cup, title=None, rounds=3)
        assert (edited["title"], edited["plannedRounds"]) == (None, 3)
        ada.join_tournament(cup), bob.join_tournament(cup), ada.start_tournament(cup)
        [match] = eventually(lambda: bob.execute(MY_MATCHES)["myActiveMatches"]["nodes"])
        ada.play(match["id"], "resign")
        eventually(lambda: ada.tournament(cup)["awaitsOrganizer"])
        assert not ada.start_round(cup)["awaitsOrganizer"]
        ada.remove_from_tournament(cup, bob.player_id)
        assert "2,Bob,1," in ada.standings_csv(cup)
        assert ada.cancel_tournament(ada.create_tournament())["status"] == "CANCELLED"
