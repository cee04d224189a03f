"""A moderator decides nothing that they have a stake in."""

from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from tests.support.accounts import appointed, done
from tests.support.api import Game
from tests.support.tournaments import Contest, registered


def reason(caller, mutation, /, **input):
    refusal = caller.mutate(mutation, "refusal { reason }", reason="", **input)["refusal"]
    return refusal and refusal["reason"]


def test_not_their_own_match_nor_their_opponent(server, moderator):
    bo = server.register("Bo")
    game = Game([moderator, bo])
    assert reason(moderator, "abortMatch", matchId=game.id) == "moderating-own-match"
    assert reason(moderator, "banPlayer", playerId=bo.id) == "moderating-own-opponent"
    assert reason(moderator, "renamePlayer", playerId=bo.id) == "moderating-own-opponent"
    said = bo.mutate("sendMessage", "message { id }", matchId=game.id, text="Hi")["message"]["id"]
    assert reason(moderator, "deleteMessage", messageId=said) == "moderating-own-opponent"
    game.play("resign", moderator)
    assert reason(moderator, "voidMatch", matchId=game.id) == "moderating-own-match"
    assert (
        reason(moderator, "banPlayer", playerId=bo.id, voidMatches=True) == "moderating-own-match"
    )
    assert bo.match(game.id, "isVoid") == {"isVoid": False}

    done(moderator, "banPlayer", playerId=bo.id, reason="")
    server.call(moderation.void_match(server.services, OPERATOR, game.id, ""))
    assert moderator.match(game.id, "isVoid") == {"isVoid": True}


def test_not_their_tournament_nor_its_other_tables(server, moderator):
    players = registered(server, 3)
    contest = Contest(players[0], [moderator, *players])
    assert reason(moderator, "banPlayer", playerId=players[1].id) == "moderating-own-opponent"
    contest.start()
    tables, _ = contest.round(1)
    [(other, rivals)] = [each for each in tables.items() if moderator not in each[1]]
    assert reason(moderator, "abortTournament", tournamentId=contest.id) == "moderating-own-match"
    assert reason(moderator, "abortMatch", matchId=other) == "moderating-own-match"
    assert reason(moderator, "banPlayer", playerId=rivals[0].id) == "moderating-own-opponent"
    rivals[0].must("resign", matchId=other)
    assert reason(moderator, "voidMatch", matchId=other) == "moderating-own-match"
    assert reason(appointed(server, "Another"), "voidMatch", matchId=other) is None
