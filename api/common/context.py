"""What a resolver knows about the operation that it runs in."""

from collections.abc import Awaitable, Callable, Collection, Hashable, Mapping
from functools import partial
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

import strawberry
from msgspec import Struct
from strawberry.dataloader import DataLoader

from api.limits.read_queue import Place
from api.services import Services
from api.usecases.permissions import Caller, Role, UseCase
from infra.accounts.accounts import Viewer
from infra.matches.match_secrets import codes_in
from infra.visibility import Visitor

P = ParamSpec("P")
K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

Batch: TypeAlias = Callable[[Services, Collection[K]], Awaitable[Mapping[K, V | Exception]]]


class Shared(Struct):
    """A subscription's value, computed only if no other subscriber has an answer for its `key`."""

    key: Hashable
    make: Callable[[], Any]


class Context:
    """One operation's services, caller and batched loads."""

    def __init__(
        self,
        services: Services,
        token: str | None = None,
        address: str = "",
        place: Place | None = None,
    ) -> None:
        self.services = services
        self.place = place  # in the queue of reads, for a subscription to enter before each answer
        self._address = address
        self.looked_at_viewer = False  # if so, the answer is never shared with another viewer
        self.can_share = False  # set by an engine that understands `Shared`
        self._token = token
        self._codes: frozenset[str] = frozenset()
        self._loaders: dict[object, DataLoader[Any, Any]] = {}

    async def viewer(self) -> Viewer | None:
        """The holder of the request's token, if that is valid."""
        self.looked_at_viewer = True
        return await self.services.accounts.authenticate(self._token) if self._token else None

    def show_code(self, pasted: str | None) -> None:
        """Lets the rest of the operation see what this invitation code, or this link, opens."""
        if pasted:
            self._codes |= frozenset(codes_in(pasted))

    async def visitor(self) -> Visitor:
        """Who is asking, in the form that `Visibility` takes."""
        viewer = await self.viewer()
        return Visitor(viewer.player_id if viewer else None, self._codes)

    async def caller(self, needed: Role = Role.ANYONE) -> Caller:
        """Who is asking, in the form that a use case takes.

        Whether that is a moderator takes a query, so it is looked up only if it is `needed`.
        """
        if viewer := await self.viewer():
            self.services.cluster.presence.note_request(viewer.player_id)
        caller = Caller.of_request(viewer, self._address, sent_token=self._token is not None)
        return await caller.with_appointment(self.services) if needed is Role.MODERATOR else caller

    async def run(self, use_case: UseCase[P, Awaitable[V]], *args: P.args, **kwargs: P.kwargs) -> V:
        """Runs a use case for whoever is asking."""
        return await use_case(self.services, await self.caller(use_case.role), *args, **kwargs)

    def shared(self, key: Hashable, make: Callable[P, V], *args: P.args, **kwargs: P.kwargs) -> V:
        """The value for a subscription to yield: `make(...)`, or a `Shared` that defers the call.

        Subscribers who yield one `key` at the same time may get one answer, so equal keys must
        mean equal values.
        """
        if self.can_share:
            return cast(V, Shared(key, partial(make, *args, **kwargs)))
        return make(*args, **kwargs)

    def load(self, batch: Batch[K, V], key: K) -> Awaitable[V | None]:
        """One key's value. The keys that an operation asks for together reach `batch` together.

        An exception in place of a value is raised, for that key alone.
        """
        if batch not in self._loaders:
            services = self.services

            async def load_all(keys: list[K]) -> list[V | Exception | None]:
                found = await batch(services, set(keys))
                return [found.get(key) for key in keys]

            # No cache: a subscription's context lives long, and must not serve old values.
            self._loaders[batch] = DataLoader(load_all, max_batch_size=500, cache=False)
        return self._loaders[batch].load(key)


Info: TypeAlias = strawberry.Info[Context, None]
