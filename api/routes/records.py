"""Downloading a match's record."""

import math
from typing import Final

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from api.common.reads import ClientGone, deliver, reading, while_connected
from api.limits import prices
from api.limits.addresses import client_address
from api.services import Services
from domain.refusals import Refused
from infra.errors import (
    DamagedMatch,
    NeedsNewerRelease,
    Overloaded,
    StorageUnavailable,
    UnreadableMatch,
)
from infra.ids import parse_match_id

OPERATIONS_PER_DOWNLOAD: Final = 10


class RecordEndpoint:
    """The ASGI application that answers with a match's record. It counts as a read."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            async with while_connected(receive):
                await _download(Request(scope), send)
        except ClientGone:
            pass
        except (Refused, Overloaded, StorageUnavailable, UnreadableMatch) as problem:
            await deliver(_failure(problem), send)


async def _download(request: Request, send: Send) -> None:
    services: Services = request.app.state.services
    match_id = parse_match_id(request.path_params["match_id"])
    address = client_address(request, services.limits.trusted_proxies)
    await services.rates.admit_operation(address, None, OPERATIONS_PER_DOWNLOAD)
    async with reading(services, address, None, prices.RECORD) as place:
        record = await services.facts.record(match_id) if match_id else None
        if record is None:
            await deliver(PlainTextResponse("there is no such match\n", 404), send)
            return
        place.hold_answer(len(record))
        headers = {"Content-Disposition": f'attachment; filename="ciub-{match_id}.json"'}
        await deliver(Response(record, headers=headers, media_type="application/json"), send)


def _failure(problem: Exception) -> Response:
    match problem:
        case Refused(message=message, retry_after=wait):
            return PlainTextResponse(
                f"{message}\n", 429, {"Retry-After": str(math.ceil(wait or 1))}
            )
        case DamagedMatch():
            return PlainTextResponse(f"{problem}\n", 410)
        case StorageUnavailable():
            return PlainTextResponse(
                "the database is unavailable; try again\n", 503, {"Retry-After": "1"}
            )
        case NeedsNewerRelease():
            return PlainTextResponse(f"{problem}\n", 503, {"Retry-After": "5"})
        case _:
            return PlainTextResponse(f"{problem}\n", 503, {"Retry-After": "1"})


ROUTES = [Route("/matches/{match_id}/record.json", RecordEndpoint(), methods=["GET"])]
