"""The query `node`, which finds anything that has a public id."""

from typing import Annotated

import strawberry
from strawberry import argument

from api.common.context import Info
from api.common.fields import resolver
from api.common.node import Node
from api.matches.match import find_match
from api.players.player import find_player
from api.tournaments.tournament import find_tournament


@strawberry.type
class NodeQueries:
    @resolver("The player, match or tournament with this id, if there is one.")
    async def node(
        self, info: Info, id: Annotated[strawberry.ID, argument(description="Its `id`.")]
    ) -> Node | None:
        found = await find_player(info, id) or await find_match(info, id)
        return found or await find_tournament(info, id)
