"""Shortcuts for tests of lobbies, clocks and bots."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.api import Game
from tests.support.waiting import eventually


def refusal_code(caller, mutation, /, **input):
    refusal = caller.mutate(mutation, **input)["refusal"]
    return refusal and refusal["code"]


def event_types(caller, match_id):
    events = caller.match(match_id, "events(first: 1000) { __typename }")["events"]
    return [event["__typename"] for event in events]


def await_status(caller, match_id, status):
    eventually(lambda: caller.match(match_id, "status")["status"] == status)


def await_counted(caller, match_id):
    document = "query($id: ID!) { resultCounted(matchId: $id, waitSeconds: 10) }"
    eventually(lambda: caller.query(document, id=match_id)["resultCounted"])


def against_bots(host, *levels, **options):
    """The id of a started match."""
    match_id = host.must("createMatch", length="SHORT", **options)["id"]
    for level in levels:
        host.must("addBot", matchId=match_id, level=level)
    return host.must("startMatch", matchId=match_id)["id"]


def finished(players, **options):
    """The id of a match that all but its host have resigned."""
    game = Game(players, **options)
    for guest in game.players[1:]:
        game.play("resign", guest)
    return game.id


def at_once(calls):
    """The results of calls that all begin at the same moment."""
    calls = list(calls)
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def first(values, condition):
    return next(value for value in values if condition(value))


def play_own_turn(player, match_id):
    """Starts the match, and plays while the first seat is on turn."""
    choose = random.Random(0).choice
    match = player.must("startMatch", matchId=match_id)
    while match["board"]["activeSeat"] == 0:
        move = choose(match["board"]["legalMoves"])["notation"]
        match = player.must("playMove", matchId=match_id, move=move)
