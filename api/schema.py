"""The schema, put together from the features."""

from datetime import datetime
from typing import Final

import strawberry
from strawberry.schema.config import StrawberryConfig

from api.accounts import roots as accounts
from api.common.date_time import DATE_TIME
from api.execution.inputs import build_flat_inputs_directly
from api.game.components import ComponentQueries
from api.matches import roots as matches
from api.matches.events import MatchEvent
from api.players.player import PlayerQueries
from api.rankings import roots as rankings


def _root(name: str, description: str, *parts: type) -> type:
    return strawberry.type(type(name, parts, {}), description=description)


schema: Final = strawberry.Schema(
    query=_root(
        "Query",
        "Everything can be read without a token, except what is the caller's own.",
        PlayerQueries,
        *matches.QUERIES,
        ComponentQueries,
        *rankings.QUERIES,
        *accounts.QUERIES,
    ),
    mutation=_root(
        "Mutation",
        "A mutation answers once its change is durable. An expected no comes back as `refusal`.",
        *accounts.MUTATIONS,
        *matches.MUTATIONS,
    ),
    subscription=_root(
        "Subscription",
        "Over WebSocket (graphql-transport-ws) or server-sent events.",
        *matches.SUBSCRIPTIONS,
        *rankings.SUBSCRIPTIONS,
    ),
    types=MatchEvent.__subclasses__(),
    config=StrawberryConfig(scalar_map={datetime: DATE_TIME}),
)
build_flat_inputs_directly(schema._schema)
