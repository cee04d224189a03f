"""Opening a lobby, with a tidy title and within the host's limit."""

import re
import unicodedata
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from api.services import Services
from domain.match.commands import Create
from domain.match.ids import PlayerId
from domain.match.request import check_request_id
from domain.refusals import InvalidInput, RefusalCode, Refused
from infra.matches.command_path import CommandResult
from projections.lobbies import Lobbies

MAX_TITLE_LENGTH: Final = 80

# Controls, lone surrogates, and the overrides that turn the text after them around.
_FORBIDDEN: Final = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


async def open_lobby(
    services: Services, host: PlayerId, create: Create, title: str | None, request_id: str | None
) -> CommandResult:
    title = _tidy(title or "") or None
    check_request_id(request_id)
    async with room_for_a_lobby(services, host, request_id):
        return await services.commands.create(host, create, title=title, request_id=request_id)


@asynccontextmanager
async def room_for_a_lobby(
    services: Services, host: PlayerId, request_id: str | None = None
) -> AsyncIterator[None]:
    """Refuses a host who is at the limit, unless the request is a repeat."""
    if not services.limits.rate_limit:
        yield
        return
    async with services.locks[Lobbies, host]:
        most = services.limits.max_open_lobbies
        lobbies = await services.projector.up_to_date(Lobbies)
        if await lobbies.count_hosted_by(host) >= most and not (
            request_id and await services.secrets.has_reserved(host, request_id)
        ):
            message = f"an account can host {most} open lobbies; start or cancel one of yours first"
            raise Refused(RefusalCode.RATE_LIMITED, message)
        yield


def _tidy(title: str) -> str:
    title = " ".join(title.replace("\ufeff", "").split())
    if len(title) <= MAX_TITLE_LENGTH * 4:  # composing shortens it at most so much
        title = unicodedata.normalize("NFC", title)
    if len(title) > MAX_TITLE_LENGTH:
        raise InvalidInput(f"title can have at most {MAX_TITLE_LENGTH} characters")
    if found := _FORBIDDEN.search(title):
        raise InvalidInput(f"title cannot hold the control character U+{ord(found[0]):04X}")
    return title
