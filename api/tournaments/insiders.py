"""Whether the caller is an insider of a tournament."""

from collections.abc import Collection

from api.common.context import Info
from api.services import Services
from domain.match.ids import TournamentId
from infra.visibility import Visitor


async def is_insider(info: Info, id: TournamentId) -> bool:
    return bool(await info.context.load(_insiders, (await info.context.visitor(), id)))


async def _insiders(
    services: Services, keys: Collection[tuple[Visitor, TournamentId]]
) -> dict[tuple[Visitor, TournamentId], bool]:
    return {
        (visitor, id): True
        for visitor in {visitor for visitor, _ in keys}
        for id in await services.visibility.tournaments_of_insider(visitor, [id for _, id in keys])
    }
