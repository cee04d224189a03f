from datetime import datetime, timedelta

from tests.support.api import Game
from tests.support.play import await_status
from tests.support.tournaments import Contest

PAYLOAD = """
    refusal { reason } match { board { deadline } }
    events { description ... on TimeGiven { seat giver deadline } }
"""


def give(player, match_id, **input):
    return player.mutate("giveTime", PAYLOAD, matchId=match_id, **input)


def reason(player, match_id):
    return (give(player, match_id)["refusal"] or {}).get("reason")


def deadline_of(match):
    return datetime.fromisoformat(match["board"]["deadline"])


def test_an_opponent_adds_a_turns_time_up_to_five_times_in_a_turn(sqlite_server):
    game = Game(map(sqlite_server.register, ["Ada", "Bo", "Cy"]), turnSeconds=100)
    mover, giver = game.mover, game.waiter
    [other] = [each for each in game.players if each not in (mover, giver)]
    before = deadline_of(giver.match(game.id, "board { deadline }"))

    given = give(giver, game.id, requestId="once")
    assert give(giver, game.id, requestId="once") == given
    assert deadline_of(given["match"]) == before + timedelta(seconds=100)
    [event], seats = given["events"], (game.players.index(mover), game.players.index(giver))
    assert (event["seat"], event["giver"]) == seats
    assert [reason(other, game.id) for _ in range(5)] == [*[None] * 4, "enough-time-given"]
    assert deadline_of(giver.match(game.id, "board { deadline }")) == before + timedelta(
        seconds=500
    )
    assert reason(mover, game.id) == "time-for-oneself"
    assert reason(sqlite_server.register("Eve"), game.id) == "not-at-table"

    game.play("resign")
    assert reason(mover, game.id) == "seat-has-left"
    assert reason(other if game.mover is giver else giver, game.id) is None
    game.play("resign")
    assert reason(giver, game.id) == "match-over"
    assert giver.match(game.id, "verification { valid } analysis { seats { seat } }")["analysis"]


def test_the_clock_runs_out_at_the_later_deadline(sqlite_server):
    game = Game(map(sqlite_server.register, ["Ada", "Bo"]), turnSeconds=5)
    deadline = deadline_of(give(game.waiter, game.id)["match"])
    await_status(game.waiter, game.id, "FINISHED")
    assert datetime.fromisoformat(game.waiter.match(game.id, "endedAt")["endedAt"]) >= deadline


def test_nobody_gives_time_in_a_tournament(sqlite_server):
    players = [sqlite_server.register("Ada"), sqlite_server.register("Bo")]
    [match_id] = Contest(players[0], players).start().round(1)[0]
    assert [reason(each, match_id) for each in players] == ["time-in-tournament"] * 2
