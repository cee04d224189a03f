"""The query `node`, which finds anything that has a public id."""

from typing import Annotated

import strawberry
from strawberry import argument

from api.common.context import Info
from api.common.fields import resolver
from api.common.node import Node
from api.matches.match import find_match
from api.players.player import find_player


@strawberry.type
class NodeQueries:
    @resolver("The player or the match with this id, if there is one.")
    async def node(
        self, info: Info, id: Annotated[strawberry.ID, argument(description="Its `id`.")]
    ) -> Node | None:
        return await find_player(info, id) or await find_match(info, id)
