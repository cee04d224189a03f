"""The loads. `python -m benchmarks.fairness.loads NAME PORT ADDRESS SECONDS` runs one.

A load that yields has prepared itself up to there, before anyone is measured.
"""

import asyncio
import itertools
import json
import os
import random
import secrets
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from inspect import isasyncgen
from typing import Any

from graphql import get_introspection_query

from benchmarks.fairness.hostile import Hostile
from benchmarks.fairness.wire import Http, Origin, Socket
from benchmarks.harness import LOAD

LOADS: dict[str, Callable[[Hostile], Any]] = {}
EVENTS = "subscription($id: ID!) { matchEvents(matchId: $id) { version at hash description } }"
ROLL = "mutation($id: ID!) { rollDice(input: {matchId: $id}) { refusal { code } } }"
LARGEST = """{ matches(first: 24, status: FINISHED) { nodes {
    events(first: 1000) { version at hash description move __typename }
} } }"""


def load(function):
    LOADS[function.__name__.replace("_", " ")] = function
    return function


def aliases(count: int, field: str) -> str:
    """The field so many times. `#` in it stands for a version that grows."""
    return " ".join(f"a{n}: {field.replace('#', str(10 + 5 * n))}" for n in range(count))


def of_a_match(selection: str) -> Callable[[], str]:
    return lambda: f"query($id: ID!) {{ match(id: $id) {{ {selection} }} }}"


async def _live_matches(hostile: Hostile) -> list[str]:
    live = await Http(hostile.origin).ask("{ matches(status: PLAYING, first: 9) { nodes { id } } }")
    return [match["id"] for match in live["data"]["matches"]["nodes"]]


@load
def verified_results(hostile):
    query = f"subscription {{ results {{ match {{ {aliases(4, 'verification { valid }')} }} }} }}"
    return hostile.subscribe(query, [{}] * 30)


@load
def verifications(hostile):
    return hostile.keep_asking(24, of_a_match(aliases(24, "verification { valid }")))


@load
def unread_events(hostile):
    return hostile.subscribe(EVENTS, ({"id": hostile.match()} for _ in range(4000)), reads=False)


@load
def idle_lobby_lists(hostile):
    query = "subscription($n: Int) { lobbyUpdates(filter: {minTurnSeconds: $n}) { nodes { id } } }"
    return hostile.subscribe(query, ({"n": 10 + n} for n in range(3000)))


@load
def past_boards(hostile):
    return hostile.keep_asking(24, of_a_match(aliases(95, "board(version: #) { turn }")))


@load
def filtered_events(hostile):
    return hostile.keep_asking(24, of_a_match(aliases(95, "events(seat: 3, first: 1) { version }")))


@load
def match_statistics(hostile):
    selection = aliases(100, "statistics { turns }")
    queries = itertools.cycle(
        [of_a_match(selection)(), f"{{ {aliases(100, 'statistics { matches }')} }}"]
    )
    return hostile.keep_asking(24, lambda: next(queries))


@load
def past_odds(hostile):
    return hostile.keep_asking(24, of_a_match(aliases(22, "board(version: #) { odds { chance } }")))


@load
async def long_lobbies(hostile):
    client = Http(await hostile.account())
    seats = "match { id players { id } }"
    while opened := await hostile.command(client, "createMatch"):
        id = opened["match"]["id"]
        for _ in range(2500):
            if not (
                added := await hostile.command(client, "addBot", seats, matchId=id, level="EASY")
            ):
                break
            bot = added["match"]["players"][1]["id"]
            await hostile.command(client, "removePlayer", matchId=id, playerId=bot)
        await hostile.command(client, "cancelMatch", "match { verification { valid } }", matchId=id)


@load
def largest_answers(hostile):
    return hostile.keep_asking(24, lambda: LARGEST)


@load
def unread_answers(hostile):
    return hostile.leave_unread(400, LARGEST)


@load
def new_documents(hostile):
    def document():
        repeated, tag = "code " * 130, secrets.token_hex(4)
        wide = " ".join(f"a{n}: cards {{ code points }}" for n in range(190))
        return random.choice(
            [f"query q{tag} {{ cards {{ {repeated} }} }}", f"query q{tag} {{ {wide} }}"]
        )

    return hostile.keep_asking(24, document)


@load
def introspection(hostile):
    return hostile.keep_asking(24, get_introspection_query)


@load
def cheap_queries(hostile):
    return hostile.keep_asking(2000, of_a_match("status players { name rank }"))


@load
async def moves_in_ended_matches(hostile):
    await hostile.keep_asking(400, lambda: ROLL, await hostile.account())


@load
async def moves_at_others_tables(hostile):
    hostile.aim_at(await _live_matches(hostile))
    await hostile.keep_asking(2000, lambda: ROLL, await hostile.account())


@load
async def quick_matches(hostile):
    query = "mutation { quickMatch(input: {}) { refusal { code } } }"
    await hostile.keep_asking(400, lambda: query, await hostile.account())


@load
async def writes(hostile):
    query = "mutation { updateAccount(input: {isBot: true}) { refusal { code } } }"
    passwords = (
        'mutation { logIn(input: {name: "Nobody", password: "guess"}) { refusal { code } } }'
    )
    await asyncio.gather(
        hostile.keep_asking(400, lambda: query, await hostile.account()),
        hostile.keep_asking(20, lambda: passwords),
    )


@load
def idle_leaderboards(hostile):
    query = "subscription($n: Int) { leaderboardUpdates(minMatches: $n) { rank } }"
    return hostile.subscribe(query, ({"n": n} for n in range(3000)))


@load
async def spectators(hostile):
    """They watch the bystanders' own matches."""
    hostile.aim_at(await _live_matches(hostile))
    query = "subscription($id: ID!) { matchUpdates(matchId: $id) { ...WholeBoard } }"
    query += (LOAD / "board.graphql").read_text()
    await hostile.subscribe(query, ({"id": hostile.match()} for _ in range(2000)))


@load
def filtered_boards(hostile):
    board = 'leaderboard(includeBots: false, activeSince: "2000-01-01T00:00:00.#Z") { totalCount }'
    return hostile.keep_asking(24, lambda: f"{{ {aliases(10, board)} }}")


@load
async def chatter(hostile):
    """Many accounts each write at a table of their own, and follow its chat many times."""
    query = "subscription($id: ID!) { matchMessages(matchId: $id) { text author { name } } }"

    async def talk():
        client = Http(origin := await hostile.account())
        id = (await hostile.command(client, "createMatch"))["match"]["id"]
        await asyncio.gather(
            hostile.subscribe(query, [{"id": id}] * 50, origin=origin), write(client, id)
        )

    async def write(client, id):
        while True:
            await hostile.command(client, "sendMessage", "", matchId=id, text="🎲" * 500)

    await asyncio.gather(*(talk() for _ in range(40)))


@load
async def records(hostile):
    async def download():
        client = Http(hostile.origin)
        while True:
            status = await client.get(f"/matches/{hostile.match()}/record.json")
            hostile.outcomes[str(status)] += 1
            await asyncio.sleep(0.01)

    await asyncio.gather(*(download() for _ in range(50)))


@load
async def record_streams(hostile):
    async def download(reads):
        while True:
            await (client := Http(hostile.origin)).send("/records.ndjson")
            hostile.outcomes["opened"] += 1
            if not reads:
                await asyncio.Event().wait()
            async for chunk in client.chunks():
                if chunk.endswith(b"0\r\n\r\n"):
                    break

    await asyncio.gather(*(download(reads=number < 25) for number in range(30)))


@load
def analyses(hostile):
    return hostile.keep_asking(24, of_a_match("analysis { seats { luck } }"))


@load
async def tournament_entries(hostile):
    """Forty accounts come and go as often as they may, so that each change reads more events."""
    clients = [Http(await hostile.account()) for _ in range(40)]

    async def come_and_go(client, id):
        for name in ["joinTournament", "leaveTournament"] * 10:
            await hostile.command(client, name, "", tournamentId=id)

    for organizer in itertools.cycle(clients):
        if made := await hostile.command(organizer, "createTournament", "tournament { id }"):
            await asyncio.gather(*(come_and_go(each, made["tournament"]["id"]) for each in clients))


@load
async def tiny_frames(hostile):
    """Pings of both protocols, masked with zeros, as fast as they are taken."""
    frames = (b"\x89\x80\0\0\0\0" + b'\x81\x8f\0\0\0\0{"type":"pong"}') * 10_000

    async def flood():
        transport = (await Socket.open(hostile.origin)).connection.transport
        transport.pause_reading()
        while True:
            if not transport.get_write_buffer_size():
                transport.write(frames)
                hostile.outcomes["sent"] += 20_000
            await asyncio.sleep(0.05)

    await asyncio.gather(*(flood() for _ in range(20)))


@load
async def page_files(hostile):
    """900 connections ask for a file with gzip, and are dropped after four seconds."""
    request = b"GET /web/verifier.js HTTP/1.1\r\nHost: ciub\r\nAccept-Encoding: gzip\r\n\r\n"
    port, address, _ = hostile.origin

    async def ask():
        reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=(address, 0))
        with closing(writer), suppress(TimeoutError, OSError):
            async with asyncio.timeout(4):
                while answer := writer.write(request) or await reader.read(2**16):
                    hostile.outcomes["answered"] += answer.startswith(b"HTTP/1.1 200")

    while True:
        await asyncio.gather(*(ask() for _ in range(900)))


@load
async def erasures(hostile):
    clients = [Http(await hostile.account()) for _ in range(10)]
    yield
    await asyncio.gather(*(hostile.command(each, "deleteAccount", "") for each in clients))
    await asyncio.Event().wait()


@load
def long_analysis(hostile):
    hostile.aim_at([hostile.longest])
    return hostile.keep_asking(2, of_a_match("analysis { seats { luck } }"))


@load
async def tiny_matches(hostile):
    """Each leaves a result for the projections to count."""

    async def play():
        host, guest = Http(await hostile.account()), Http(await hostile.account())
        while True:
            if made := await hostile.command(host, "createMatch", maxPlayers=2, autoStart=True):
                await hostile.command(guest, "joinMatch", matchId=made["match"]["id"])
                await hostile.command(guest, "resign", matchId=made["match"]["id"])

    await asyncio.gather(*(play() for _ in range(20)))


@load
async def tables_against_bots(hostile):
    """A hundred accounts play at 300 tables. Its matches go on, as do those of the next."""
    board = "{ board { activeSeat legalMoves { notation } } }"
    updates = f"subscription($id: ID!) {{ it: matchUpdates(matchId: $id) {board} }}"

    async def sit_down(origin):
        client = Http(origin)
        made = await hostile.command(client, "createMatch", maxPlayers=2, autoStart=True)
        await hostile.command(client, "addBot", matchId=made["match"]["id"], level="STRONG")
        return origin, made["match"]["id"], await Socket.open(origin)

    async def play(origin, id, socket):
        client = Http(origin)
        await socket.start(updates, id=id)
        async for message in socket.connection:
            now = json.loads(message)["payload"]["data"]["it"]["board"]
            if now["activeSeat"] == 0:
                move = random.choice(now["legalMoves"])["notation"]
                await hostile.command(client, "playMove", "", matchId=id, move=move)

    origins = await asyncio.gather(*(hostile.account() for _ in range(100)))
    tables = await asyncio.gather(*map(sit_down, origins * 3))
    yield
    await asyncio.gather(*itertools.starmap(play, tables))


@load
async def abandoned_bots(hostile):
    client = Http(await hostile.account())
    for _ in range(300):
        id = (await hostile.command(client, "createMatch"))["match"]["id"]
        for _ in range(3):
            await hostile.command(client, "addBot", matchId=id, level="STRONG")
        is_started = await hostile.command(client, "startMatch", matchId=id)
        await hostile.command(client, "resign" if is_started else "cancelMatch", matchId=id)
    await asyncio.Event().wait()


async def _run(name: str, origin: Origin, seconds: float) -> None:
    hostile = Hostile(origin, sys.stdin.readline().split())
    work = LOADS[name](hostile)
    if isasyncgen(work):
        await anext(work)
        work = anext(work, None)
    print("ready", flush=True)
    sys.stdin.readline()
    hostile.outcomes.clear()
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await work
    print(json.dumps(hostile.outcomes), flush=True)
    os._exit(0)  # closing its unread connections in good order would take long


if __name__ == "__main__":
    os.nice(10)  # it stands for another machine, and should not take the server's cores
    name, port, address, seconds = sys.argv[1:]
    asyncio.run(_run(name, Origin(int(port), address), float(seconds)))
