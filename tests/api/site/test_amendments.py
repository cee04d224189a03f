"""Who is told of the changes that are in no event."""

from datetime import timedelta

import pytest

from tests.support.accounts import appointed, done
from tests.support.api import Game
from tests.support.play import finished
from tests.support.waiting import eventually

LIVE = "subscription { amendments { kind subject } }"


@pytest.fixture
def players(server):
    return [server.register(name) for name in ("Ada", "Brendan", "Ciara")]


def recent(caller, ids=None):
    document = "query($ids: [ID!]) { recentAmendments(matchIds: $ids) { kind subject } }"
    return {tuple(each.values()) for each in caller.query(document, ids=ids)["recentAmendments"]}


def test_a_rename_is_told_once_every_replica_has_the_new_name(server, serve, players):
    ada, brendan, _ = players
    game = Game([ada, brendan])
    stranger = serve(server.database_url).anonymous()
    stranger.match(game.id, "players { name }")  # which it keeps for some seconds
    with stranger.subscription(LIVE) as amendments:
        done(ada, "updateAccount", name="Adah")
        done(brendan, "deleteAccount")
        told = [next(amendments), next(amendments)]
    assert told == [{"kind": "PLAYER", "subject": each.id} for each in (ada, brendan)]
    names = [each["name"] for each in stranger.match(game.id, "players { name }")["players"]]
    assert names == ["Adah", "Deleted player"]


def test_each_kind_reaches_only_those_who_may_know_of_it(server, players):
    (ada, brendan, ciara), moderator = players, appointed(server)
    public = finished([ada, brendan], title="Rude")
    hidden = finished([ada, brendan], private=True, rated=False)
    message = ada.mutate("sendMessage", "message { id }", matchId=public, text="Hi")["message"][
        "id"
    ]
    tournament = ada.mutate("createTournament", "tournament { id }", format="SWISS", title="Rude")[
        "tournament"
    ]["id"]
    done(moderator, "voidMatch", matchId=hidden, reason="")
    done(moderator, "deleteMessage", messageId=message, reason="")
    done(ada, "blockPlayer", playerId=ciara.id)
    done(moderator, "clearTournamentTitle", tournamentId=tournament, reason="")
    done(moderator, "clearTitle", matchId=public, reason="")

    for_all = {("MATCH", public), ("TOURNAMENT", tournament)}
    at_the_table = for_all | {("MATCH", hidden), ("MESSAGE", message)}
    eventually(lambda: recent(ada) == at_the_table | {("BLOCKS", ada.id)})
    assert recent(brendan) == at_the_table
    assert recent(ciara) == recent(server.anonymous(), [ada.id, public]) == for_all
    assert recent(ciara, [hidden]) == for_all | {("MATCH", hidden)}


def test_a_subscription_begins_with_the_recent_ones_and_old_ones_go(server, players, monkeypatch):
    ada, brendan, _ = players
    done(ada, "blockPlayer", playerId=brendan.id)
    with ada.subscription(LIVE) as amendments:
        assert next(amendments) == {"kind": "BLOCKS", "subject": ada.id}
        done(ada, "unblockPlayer", playerId=brendan.id)
        assert next(amendments) == {"kind": "BLOCKS", "subject": ada.id}
    monkeypatch.setattr("infra.social.amendments.KEPT", timedelta(0))
    eventually(lambda: recent(ada) == set())


def test_too_many_ids_are_refused(sqlite_server):
    document = "query($ids: [ID!]) { recentAmendments(matchIds: $ids) { kind } }"
    [error] = sqlite_server.anonymous().post(document, ids=["x"] * 101)["errors"]
    assert "100" in error["message"]
