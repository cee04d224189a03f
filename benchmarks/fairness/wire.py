"""Light clients for all three transports. Each sends from a loopback address of its own."""

import asyncio
import json
from collections.abc import AsyncIterator
from itertools import count
from typing import Any, NamedTuple

from websockets.asyncio.client import ClientConnection, connect

Json = dict[str, Any]


class Origin(NamedTuple):
    """The server's port, and who speaks to it."""

    port: int
    address: str
    token: str | None = None


class Http:
    """One keep-alive connection."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def ask(self, query: str, **variables: Any) -> Json:
        await self.send("/graphql", {"query": query, "variables": variables})
        return json.loads((await self.receive())[1])

    async def get(self, path: str) -> int:
        await self.send(path)
        return (await self.receive())[0]

    async def send(self, path: str, body: Json | None = None, accept: str = "*/*") -> None:
        port, address, token = self.origin
        if self._streams is None:
            self._streams = await asyncio.open_connection(
                "127.0.0.1", port, local_addr=(address, 0)
            )
        content = json.dumps(body).encode() if body else b""
        lines = [f"{'POST' if body else 'GET'} {path} HTTP/1.1", "Host: ciub", f"Accept: {accept}"]
        lines += ["Content-Type: application/json", f"Content-Length: {len(content)}"]
        lines += [f"Authorization: Bearer {token}"] if token else []
        self._streams[1].write("\r\n".join(lines).encode() + b"\r\n\r\n" + content)

    async def receive(self) -> tuple[int, bytes]:
        assert self._streams
        head = (await self._streams[0].readuntil(b"\r\n\r\n")).lower()
        length = int(head.partition(b"content-length:")[2].split()[0])
        return int(head.split()[1]), await self._streams[0].readexactly(length)

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()

    async def chunks(self) -> AsyncIterator[bytes]:
        """An event stream, as it comes."""
        assert self._streams
        while chunk := await self._streams[0].read(2**16):
            yield chunk


class Socket:
    """One graphql-transport-ws connection."""

    def __init__(self, connection: ClientConnection) -> None:
        self.connection = connection
        self._ids = count()

    @classmethod
    async def open(cls, origin: Origin) -> "Socket":
        connection = await connect(
            f"ws://127.0.0.1:{origin.port}/graphql",
            subprotocols=["graphql-transport-ws"],
            local_addr=(origin.address, 0),
            proxy=None,
            max_size=None,
            open_timeout=None,
            ping_interval=None,
        )
        payload = {"authorization": f"Bearer {origin.token}"} if origin.token else {}
        await connection.send(json.dumps({"type": "connection_init", "payload": payload}))
        await connection.recv()
        return cls(connection)

    async def start(self, query: str, **variables: Any) -> None:
        payload = {"query": query, "variables": variables}
        message = {"id": str(next(self._ids)), "type": "subscribe", "payload": payload}
        await self.connection.send(json.dumps(message))

    async def ask(self, query: str, **variables: Any) -> Json:
        await self.start(query, **variables)
        while (message := json.loads(await self.connection.recv()))["type"] == "complete":
            pass
        return message["payload"] if message["type"] == "next" else {"errors": message["payload"]}


def mutation(name: str, selection: str = "match { id }") -> str:
    """A document that takes `$input`, and calls the mutation's payload `it`."""
    input_type = f"{name[0].upper()}{name[1:]}Input"
    selection += " refusal { code retryAfterSeconds }"
    return f"mutation($input: {input_type}!) {{ it: {name}(input: $input) {{ {selection} }} }}"


async def registered(origin: Origin, name: str) -> Origin:
    answer = await Http(origin).ask(mutation("register", "token"), input={"name": name})
    return origin._replace(token=answer["data"]["it"]["token"])
