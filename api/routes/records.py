"""Downloading a match's record."""

from typing import Final

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from api.common.reads import ClientGone, deliver, reading, while_connected
from api.limits import prices
from api.limits.addresses import client_address
from api.routes.failures import EXPECTED, failure_response
from api.services import Services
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
        except EXPECTED as problem:
            await deliver(failure_response(problem), send)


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


ROUTES = [Route("/matches/{match_id}/record.json", RecordEndpoint(), methods=["GET"])]
