"""Streaming the records of all finished matches."""

import re
from collections import deque
from contextlib import suppress
from typing import Final

from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.routing import Route
from starlette.types import Send

from api.common.reads import reading
from api.limits import prices
from api.rankings.results import results_after
from api.routes.compression import Compression
from api.routes.download import Download
from api.routes.failures import EXPECTED
from api.services import Services
from domain.match.ids import MatchId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.concurrency.clients import keep_to_the_rate
from infra.cursors import result_before
from infra.matches.record_lines import record_line
from infra.telemetry import metrics
from projections.history import History

MAX_RECORDS: Final = 1000
PART_BYTES: Final = 2**19  # read in one turn, and held until the client has taken it

_HEADERS: Final = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class _Lines:
    """The lines of one answer, part by part."""

    def __init__(self, services: Services, request: Request) -> None:
        self.compression = Compression(request)
        self.left = _first(request.query_params.get("first", "").strip())
        self._services = services
        self._last = result_before(request.query_params.get("after", "").strip() or None)
        self._waiting: deque[MatchId] = deque()

    async def next_part(self) -> bytes:
        """Some lines, packed. It is empty only if none are left."""
        while self.left:
            if not self._waiting:
                self._waiting += await results_after(self._services, self._last, self.left)
            if not self._waiting:
                self.left = 0
            elif part := await self._services.store.database.in_reader(self._read):
                return part
        return b""

    def _read(self) -> bytes:
        lines: list[bytes] = []
        while self._waiting and sum(map(len, lines)) < PART_BYTES:
            line = record_line(self._services.store, self._waiting[0])
            self._last = self._waiting.popleft()
            lines += [line] if line else []
        self.left -= len(lines)
        metrics.RECORDS_STREAMED.inc(len(lines))
        return self.compression.pack(b"".join(lines), is_last=False) if lines else b""


async def _stream(services: Services, address: str, request: Request, send: Send) -> None:
    """Each part is a read of its own. What fails after the first only ends the answer early."""
    lines = _Lines(services, request)
    response = StreamingResponse(
        (), 200, _HEADERS | lines.compression.headers, "application/x-ndjson"
    )

    async def deliver(part: bytes) -> None:
        await send({"type": "http.response.body", "body": part, "more_body": True})
        await send({"type": "http.response.body", "more_body": True})  # waits for the buffer

    async with reading(services, address, prices.RECORD):
        await services.views.projector.wait_for(History)
        part = await lines.next_part()
        await send({"type": "http.response.start", "status": 200, "headers": response.raw_headers})
        await deliver(part)
        del part  # or each open stream would hold it to the end
    with suppress(*EXPECTED):
        while (
            lines.left
            and request.method == "GET"
            and not services.play.pending_moves.draining_since
        ):
            await keep_to_the_rate()
            async with reading(services, address, prices.RECORD, can_be_shed=False):
                await deliver(await lines.next_part())
    await send({"type": "http.response.body", "body": lines.compression.pack(b"", is_last=True)})


def _first(text: str) -> int:
    if text and not (re.fullmatch("[0-9]{1,4}", text) and 1 <= int(text) <= MAX_RECORDS):
        raise Refused(Reason.WRONG_NUMBER_OF_RECORDS, most=MAX_RECORDS, first=text)
    return int(text or MAX_RECORDS)


ROUTES = [Route("/records.ndjson", Download(_stream), methods=["GET"])]
