"""The least that a durable move takes: Starlette, `advance`, the legal moves and a group commit.

It has no GraphQL, accounts, limits, projections, clocks or recovery.
"""

import secrets
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket

from domain.match.advance import advance
from domain.match.commands import Command, Create, Join, Play
from domain.match.options import Options
from domain.match.request import Request
from domain.match.state import Match
from domain.match.versions import rulebook_of
from infra.event_log import EventRow, Head
from infra.event_log.group_commit import GroupCommit
from infra.ids import new_id
from infra.store import open_store


class Table:
    """Two sockets, and the match that they play."""

    def __init__(self, writer: GroupCommit) -> None:
        self.sockets: list[WebSocket] = []
        self._writer = writer

    async def start(self) -> None:
        self._id, self._seed = new_id(), secrets.token_bytes(32)
        self._match: Match | None = None
        await self._commit(Create(Options(max_players=2, auto_start=True)), 0)
        await self._tell(await self._commit(Join(), 1))

    async def play(self, seat: int, move: str, request_id: str) -> None:
        await self._tell(await self._commit(Play(move), seat, request_id))
        if self._match and self._match.has_ended:
            await self.start()

    async def _commit(self, command: Command, seat: int, request_id: str | None = None) -> list:
        request = Request(self._id, command, f"player {seat}", datetime.now(UTC), request_id)
        after = Head.of(self._match) if self._match else None
        self._match, entries = advance(self._match, request, self._seed)
        rows = [EventRow.of(self._id, entry) for entry in entries]
        await self._writer.append(rows, after, lambda: None)
        return [msgspec.Raw(row.stored) for row in rows]

    async def _tell(self, events: list) -> None:
        match = self._match
        assert match and match.position
        legal = [str(move) for move in rulebook_of(match).legal_moves(match.position)]
        news = {"events": events, "activeSeat": match.position.active_seat, "legalMoves": legal}
        text = msgspec.json.encode(news).decode()
        for socket in self.sockets:
            await socket.send_text(text)


TABLES: dict[str, Table] = {}


async def sit(socket: WebSocket) -> None:
    table = TABLES.setdefault(socket.path_params["table"], Table(socket.state.writer))
    seat = len(table.sockets)
    table.sockets.append(socket)
    await socket.accept()
    if seat:
        await table.start()
    async for asked in socket.iter_json():
        await table.play(seat, asked["move"], asked["requestId"])


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[dict[str, GroupCommit]]:
    with open_store(sys.argv[2]) as store:
        yield {"writer": GroupCommit(store.log, after_batch=lambda rows: None)}


if __name__ == "__main__":
    app = Starlette(routes=[WebSocketRoute("/{table}", sit)], lifespan=lifespan)
    uvicorn.run(app, port=int(sys.argv[1]), log_level="error", ws_per_message_deflate=False)
