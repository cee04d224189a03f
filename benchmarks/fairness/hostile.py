"""The means of a hostile address. It tries again whenever it is refused."""

import asyncio
import itertools
import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from benchmarks.fairness.wire import Http, Json, Origin, Socket, mutation, registered

PER_SOCKET = 200
MOST_EVENT_STREAMS = 400
_CODE = re.compile(r'"code":"([A-Z_]{5,})"')


class Hostile:
    """One address. `outcomes` counts what came back, to show that a load was felt."""

    def __init__(self, origin: Origin, finished: list[str]) -> None:
        self.origin = origin
        self.outcomes: Counter[str] = Counter()
        self.longest = finished[0]
        self.aim_at(finished[1:])
        self._kept: list[object] = []  # connections that nobody reads

    def match(self) -> str:
        """The next of the matches that it aims at, which are at first the finished ones."""
        return next(self._matches)

    def aim_at(self, match_ids: list[str]) -> None:
        self._matches = itertools.cycle(match_ids)

    async def account(self) -> Origin:
        return await registered(self.origin, f"Hostile {secrets.token_hex(6)}")

    async def command(
        self, client: Http, name: str, selection: str = "match { id }", **input: Any
    ) -> Json | None:
        """The payload, or None after a refusal."""
        answer = await client.ask(mutation(name, selection), input=input)
        refusal = answer["data"]["it"]["refusal"] if answer.get("data") else {"code": "error"}
        self.outcomes[refusal["code"] if refusal else "answered"] += 1
        return None if refusal else answer["data"]["it"]

    async def keep_asking(
        self, at_once: int, query: Callable[[], str], origin: Origin | None = None
    ) -> None:
        """So many at a time, half over HTTP and half over WebSocket. `$id` is the next match."""

        async def over_http() -> None:
            client = Http(origin or self.origin)
            while True:
                await client.send("/graphql", {"query": query(), "variables": {"id": self.match()}})
                await self._note((await client.receive())[1][:300].decode(errors="replace"))

        async def over_a_socket(count: int) -> None:
            socket = await Socket.open(origin or self.origin)
            for _ in range(count):
                await socket.start(query(), id=self.match())
            async for message in socket.connection:
                if '"type":"complete"' not in message[:60]:
                    await self._note(str(message[:300]))
                    await socket.start(query(), id=self.match())

        half = at_once // 2
        sockets = [over_a_socket(min(100, half - start)) for start in range(0, half, 100)]
        await asyncio.gather(*(over_http() for _ in range(min(half, MOST_EVENT_STREAMS))), *sockets)

    async def subscribe(
        self,
        query: str,
        variables: Iterable[Json],
        *,
        reads: bool = True,
        origin: Origin | None = None,
    ) -> None:
        """One subscription for each set of variables. Every tenth is an event stream."""
        readers, socket, on_sockets = [], None, 0
        origin = origin or self.origin
        for number, each in enumerate(variables):
            if number % 10 == 9 and number < 10 * MOST_EVENT_STREAMS:
                self._kept.append(stream := Http(origin))
                await stream.send(
                    "/graphql", {"query": query, "variables": each}, "text/event-stream"
                )
                readers += [asyncio.create_task(self._read_stream(stream))] if reads else []
            else:
                if socket is None or on_sockets % PER_SOCKET == 0:
                    self._kept.append(socket := await Socket.open(origin))
                    readers += [asyncio.create_task(self._read_socket(socket))] if reads else []
                await socket.start(query, **each)
                on_sockets += 1
            self.outcomes["subscribed"] += 1
        await asyncio.gather(*readers, asyncio.Event().wait())

    async def leave_unread(self, connections: int, query: str) -> None:
        for _ in range(connections):
            self._kept.append(client := Http(self.origin))
            await client.send("/graphql", {"query": query, "variables": {"id": self.match()}})
            self.outcomes["sent"] += 1
        await asyncio.Event().wait()

    async def _read_socket(self, socket: Socket) -> None:
        async for message in socket.connection:
            found = _CODE.search(str(message[:300]))
            self.outcomes[found[1] if found else "pushed"] += 1

    async def _read_stream(self, stream: Http) -> None:
        async for chunk in stream.chunks():
            self.outcomes["pushed"] += chunk.count(b"event: next")

    async def _note(self, answer: str) -> None:
        found = _CODE.search(answer)
        self.outcomes[found[1] if found else "answered"] += 1
        if found and found[1] == "RATE_LIMITED":
            await asyncio.sleep(0.01)  # or this process, and not the server, would be the load
