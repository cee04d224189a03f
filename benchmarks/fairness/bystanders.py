"""Ordinary clients, each at its own address, whose waiting times are the measure."""

import asyncio
import itertools
import json
import random
import secrets
import time
from collections import defaultdict
from contextlib import closing
from typing import Any

from benchmarks.fairness.wire import Http, Json, Origin, Socket, mutation, registered

TABLES = 8
PAUSE_SECONDS = 0.1  # between a client's requests, on average
BOARD = "match { id status board { activeSeat turn legalMoves { notation } } }"
READS = [
    "{ lobbies { nodes { id title players { name } } } }",
    "{ leaderboard(first: 10) { nodes { rank rating player { name } } } }",
    "{ matches(first: 5) { nodes { id status players { name } } } }",
]


class Bystanders:
    """Matches over HTTP and WebSocket, a game against a bot, a host, two readers and a probe."""

    def __init__(self, port: int, finished: str) -> None:
        self._finished = finished
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)  # by kind of request
        self.failures: list[object] = []
        self.bot_has_moved = asyncio.Event()
        self._origins = (Origin(port, f"127.0.1.{number}") for number in itertools.count(1))

    async def run(self) -> None:
        tables = [self._play(over_http=number % 2 == 0) for number in range(TABLES)]
        others = self._play_a_bot(), self._host(), self._read(), self._download(), self._probe()
        await asyncio.gather(*tables, *others)

    async def _player(self) -> Origin:
        return await registered(next(self._origins), f"Bystander {secrets.token_hex(6)}")

    async def _ask(self, kind: str, client: Http | Socket, query: str, **variables: Any) -> Json:
        """The answer's data. It asks again after a failure, which is noted."""
        while True:
            await asyncio.sleep(random.uniform(0, 2 * PAUSE_SECONDS))
            began = time.perf_counter()
            answer = await client.ask(query, **variables)
            self.seconds[kind].append(time.perf_counter() - began)
            if not (failure := answer.get("errors") or answer["data"].get("it", {}).get("refusal")):
                return answer["data"]
            self.failures.append(failure)

    async def _command(self, client: Http | Socket, name: str, **input: Any) -> Json:
        kind = "moves" if name == "playMove" else "other"
        return (await self._ask(kind, client, mutation(name, BOARD), input=input))["it"]["match"]

    async def _move(self, client: Http | Socket, match: Json) -> Json:
        move = random.choice(match["board"]["legalMoves"])["notation"]
        return await self._command(client, "playMove", matchId=match["id"], move=move)

    async def _play(self, *, over_http: bool) -> None:
        players = [await self._player(), await self._player()]
        seats = [Http(each) if over_http else await Socket.open(each) for each in players]
        while True:
            match = await self._command(seats[0], "createMatch", maxPlayers=2, autoStart=True)
            match = await self._command(seats[1], "joinMatch", matchId=match["id"])
            for _ in range(random.randrange(40, 200)):  # so that results keep coming
                match = await self._move(seats[match["board"]["activeSeat"]], match)
                if match["status"] != "PLAYING":
                    break
            else:
                await self._command(seats[0], "playMove", matchId=match["id"], move="resign")

    async def _play_a_bot(self) -> None:
        """Times the bot's moves as its opponent sees them, through a subscription."""
        me = await self._player()
        client, socket = Http(me), await Socket.open(me)
        match = await self._command(client, "createMatch", maxPlayers=2, autoStart=True)
        match = await self._command(client, "addBot", matchId=match["id"], level="EASY")
        selection = BOARD.removeprefix("match")
        await socket.ask(
            f'subscription {{ it: matchUpdates(matchId: "{match["id"]}") {selection} }}'
        )
        while match["status"] == "PLAYING":
            while match["board"]["activeSeat"] == 0:
                match = await self._move(client, match)
            began, turn = time.perf_counter(), match["board"]["turn"]
            while match["status"] == "PLAYING" and match["board"]["turn"] <= turn:
                update = json.loads(await socket.connection.recv())["payload"]
                match = update["data"]["it"]
            self.seconds["bot's turns"].append(time.perf_counter() - began)
            self.bot_has_moved.set()

    async def _host(self) -> None:
        client = Http(await self._player())
        while True:
            match = await self._command(client, "createMatch")
            await self._command(client, "cancelMatch", matchId=match["id"])
            await asyncio.sleep(3 * PAUSE_SECONDS)

    async def _read(self) -> None:
        client = Http(next(self._origins))
        for query in itertools.cycle(READS):
            await self._ask("other", client, query)

    async def _download(self) -> None:
        origin = next(self._origins)
        while True:
            await self._get("records", origin, f"/matches/{self._finished}/record.json")
            await asyncio.sleep(4 * PAUSE_SECONDS)

    async def _probe(self) -> None:
        origin = next(self._origins)
        while True:
            await self._get("other", origin, "/readyz")

    async def _get(self, kind: str, origin: Origin, path: str) -> None:
        """On a new connection."""
        began = time.perf_counter()
        with closing(Http(origin)) as client:
            if (status := await client.get(path)) != 200:
                self.failures.append(f"{path} said {status}")
        self.seconds[kind].append(time.perf_counter() - began)
        await asyncio.sleep(PAUSE_SECONDS)
