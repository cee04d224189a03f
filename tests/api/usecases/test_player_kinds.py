"""People and bots are paired only if both ask, and a rated bot stays a bot."""

from datetime import timedelta

import pytest

from infra.matches import wanted_opponents
from tests.support.accounts import done
from tests.support.api import Game
from tests.support.play import finished
from tests.support.waiting import eventually


@pytest.fixture
def ada(server):
    return server.register("Ada")


@pytest.fixture
def bot(server):
    bot = server.register("Robbie")
    done(bot, "updateAccount", isBot=True)
    return bot


def reason(player, mutation, **input):
    refusal = player.mutate(mutation, "refusal { reason }", **input)["refusal"]
    return refusal and refusal["reason"]


@pytest.mark.parametrize(
    ("hers", "its", "meet"),
    [
        (None, None, False),
        (None, "ANY", False),
        ("ANY", None, False),
        ("ANY", "PEOPLE", True),
        ("BOTS", "ANY", True),
    ],
)
def test_a_person_and_a_bot_meet_only_if_both_ask(ada, bot, hers, its, meet):
    asking = [(ada, hers), (bot, its)]
    for length, order in ("SHORT", asking), ("NORMAL", asking[::-1]):
        tables = {
            who.must("quickMatch", opponents=kind, length=length)["id"] for who, kind in order
        }
        assert (len(tables) == 1) == meet


def test_nobody_comes_in_by_another_way(server, ada, bot):
    hers, its = ada.must("quickMatch")["id"], bot.must("quickMatch")["id"]
    assert reason(bot, "joinMatch", matchId=hers) == "table-wants-people"
    assert reason(ada, "joinMatch", matchId=its) == "table-wants-bots"
    assert server.register("Bob").must("joinMatch", matchId=hers)["status"] == "PLAYING"
    plain = ada.must("createMatch", maxPlayers=2, autoStart=True, length="SHORT")["id"]
    assert bot.must("quickMatch", length="SHORT", opponents="ANY")["id"] != plain
    assert bot.must("joinMatch", matchId=plain)["status"] == "PLAYING"


def test_asking_again_changes_the_wish_which_goes_with_its_table(server, ada, bot, monkeypatch):
    monkeypatch.setattr(wanted_opponents, "SEATING_TIME", timedelta(0))
    table = ada.must("quickMatch", maxPlayers=3)["id"]
    assert ada.must("quickMatch", maxPlayers=3, opponents="ANY")["id"] == table
    assert bot.must("quickMatch", maxPlayers=3, opponents="ANY")["id"] == table
    own = bot.must("quickMatch", maxPlayers=3)["id"]
    assert own != table
    ada.must("leaveMatch", matchId=table)
    eventually(lambda: server.call(server.services.play.wanted_opponents.old_matches()) <= {own})


def test_a_bot_with_a_rated_result_stays_a_bot(server, ada, bot):
    finished([ada, bot], rated=False)
    assert reason(bot, "updateAccount", isBot=False) is None
    finished([ada, bot])
    for is_bot in (True, False, True):  # that result is a person's
        assert reason(bot, "updateAccount", isBot=is_bot) is None

    game = Game([ada, bot])
    assert reason(bot, "updateAccount", isBot=False) == "bot-stays-a-bot"
    game.play("resign", ada)
    assert reason(bot, "updateAccount", isBot=True) is None
    assert reason(bot, "updateAccount", isBot=False, name="Robert") == "bot-stays-a-bot"
    assert bot.query("{ me { name isBot } }")["me"] == {"name": "Robbie", "isBot": True}
