"""The schema, put together from the features."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Final, TypeAlias

import strawberry
from strawberry.extensions import SchemaExtension
from strawberry.schema.config import StrawberryConfig

from api.accounts import roots as accounts
from api.apps import roots as apps
from api.common.date_time import DATE_TIME
from api.game.components import ComponentQueries
from api.library_internals import StrawberryExecutor
from api.matches import roots as matches
from api.matches.events import MatchEvent
from api.moderation import roots as moderation
from api.nodes import NodeQueries
from api.players.player import PlayerQueries
from api.proofs.tree import TreeQueries
from api.rankings import roots as rankings
from api.site.amendments import AmendmentQueries, AmendmentSubscriptions
from api.site.invites import InviteMutations, InviteQueries
from api.site.server import ServerMutations, ServerQueries, ServerSubscriptions
from api.tournaments.finding import TournamentQueries, TournamentSubscriptions
from api.tournaments.organising import TournamentMutations

Extension: TypeAlias = Callable[[], SchemaExtension]

# strawberry's schema extensions for every server. With any, strawberry executes all operations.
EXTENSIONS: Final[list[Extension]] = []


def _root(name: str, description: str, *parts: type) -> type:
    """A root type with the fields of all its `parts`."""
    return strawberry.type(type(name, parts, {}), description=description)


_QUERY: Final = _root(
    "Query",
    "Everything can be read without a token, except what is the caller's own, or for moderators. "
    "A server for members only asks for one nearly everywhere.",
    NodeQueries,
    PlayerQueries,
    *matches.QUERIES,
    TournamentQueries,
    ComponentQueries,
    *rankings.QUERIES,
    TreeQueries,
    *accounts.QUERIES,
    *apps.QUERIES,
    *moderation.QUERIES,
    ServerQueries,
    AmendmentQueries,
    InviteQueries,
)
_MUTATION: Final = _root(
    "Mutation",
    "A mutation answers once its change is durable. An expected no comes back as `refusal`.",
    *accounts.MUTATIONS,
    *matches.MUTATIONS,
    TournamentMutations,
    *apps.MUTATIONS,
    *moderation.MUTATIONS,
    ServerMutations,
    InviteMutations,
)
_SUBSCRIPTION: Final = _root(
    "Subscription",
    "Over WebSocket (graphql-transport-ws) or server-sent events.",
    *matches.SUBSCRIPTIONS,
    TournamentSubscriptions,
    *rankings.SUBSCRIPTIONS,
    ServerSubscriptions,
    AmendmentSubscriptions,
)


class _Schema(strawberry.Schema):
    """strawberry's schema, without its own logging of errors."""

    def process_errors(self, *_: object, **__: object) -> None:
        """Logs nothing: api/execution/errors.py logs those errors that are the server's fault."""


def build_schema(extensions: Iterable[Extension] = ()) -> strawberry.Schema:
    """A new instance of the whole schema, with these extensions."""
    return _Schema(
        _QUERY,
        _MUTATION,
        _SUBSCRIPTION,
        types=MatchEvent.__subclasses__(),
        extensions=extensions,
        execution_context_class=StrawberryExecutor,
        config=StrawberryConfig(scalar_map={datetime: DATE_TIME}),
    )


schema: Final = build_schema()
