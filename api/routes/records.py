"""Downloading a match's record."""

import re
from functools import partial
from typing import Final

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import Send

from api.common.reads import deliver, reading
from api.limits import prices
from api.routes.compression import Compression
from api.routes.download import Download
from api.services import Services
from domain.match.ids import MatchId
from domain.match.state import Match
from infra.ids import parse_match_id
from projections.boards import Boards

# Not for ever, since a database that is restored from a backup can take an ending back.
CACHE_SECONDS: Final = 24 * 3600


async def _record(services: Services, address: str, request: Request, send: Send) -> None:
    match_id = parse_match_id(request.path_params["match_id"])
    async with reading(services, address, prices.RECORD) as place:
        ended = await _ended(services, match_id) if match_id else None
        head, headers = ended and ended.head, await _caching(services, ended)
        if head and {head, "*"} & {
            *re.findall(r"[\w*]+", request.headers.get("if-none-match", ""))
        }:
            await deliver(Response(None, 304, headers | {"Vary": "Accept-Encoding"}), send)
            return
        record = await services.views.facts.record(match_id) if match_id else None
        if record is None:
            await deliver(PlainTextResponse("there is no such match\n", 404), send)
            return
        place.hold_answer(len(record))
        compression = Compression(request)
        body = await services.store.database.in_reader(
            partial(compression.pack, record, is_last=True)
        )
        headers |= compression.headers
        headers["Content-Disposition"] = f'attachment; filename="ciub-{match_id}.json"'
        await deliver(Response(body, headers=headers, media_type="application/json"), send)


async def _ended(services: Services, match_id: MatchId) -> Match | None:
    match = (await services.views.projector[Boards].current([match_id], services.play.matches)).get(
        match_id
    )
    return match if isinstance(match, Match) and match.has_ended else None


async def _caching(services: Services, ended: Match | None) -> dict[str, str]:
    """The caching headers. An ended match's last hash is its ETag."""
    if ended is None:
        return {"Cache-Control": "no-store"}
    visibility = services.visibility
    is_hidden = visibility.is_members_only or await visibility.hidden_among([ended.id])
    caches = "private" if is_hidden else "public"
    return {"Cache-Control": f"{caches}, max-age={CACHE_SECONDS}", "ETag": f'W/"{ended.head}"'}


ROUTES = [Route("/matches/{match_id}/record.json", Download(_record), methods=["GET"])]
