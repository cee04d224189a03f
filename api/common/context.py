"""What a resolver knows about the operation that it runs in."""

from collections.abc import Awaitable, Callable, Collection, Hashable, Mapping
from typing import Any, TypeAlias, TypeVar

import strawberry
from strawberry.dataloader import DataLoader

from api.services import Services
from domain.refusals import RefusalCode, Refused
from infra.accounts.accounts import Viewer

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

Batch: TypeAlias = Callable[[Services, Collection[K]], Awaitable[Mapping[K, V]]]


class Context:
    def __init__(self, services: Services, token: str | None = None, address: str = "") -> None:
        self.services = services
        self.address = address
        self.looked_at_viewer = False  # if so, the answer is never shared with another viewer
        self._token = token
        self._loaders: dict[object, DataLoader[Any, Any]] = {}

    async def viewer(self) -> Viewer | None:
        """The only way to learn who is asking."""
        self.looked_at_viewer = True
        return await self.services.accounts.authenticate(self._token) if self._token else None

    async def caller(self, *, may_be_read_only: bool = False) -> Viewer:
        """The viewer, who must have a valid token."""
        viewer = await self.viewer()
        if viewer is None:
            invalid = "the token is unknown, revoked or expired, or its account is banned"
            problem = invalid if self._token else "no token came"
            message = f"{problem}; register or log in, and send Authorization: Bearer <token>"
            raise Refused(RefusalCode.UNAUTHENTICATED, message)
        if viewer.is_read_only and not may_be_read_only:
            raise Refused(RefusalCode.FORBIDDEN, "this token can only read")
        return viewer

    def load(self, batch: Batch[K, V], key: K) -> Awaitable[V | None]:
        """One key's value. The keys that an operation asks for together reach `batch` together."""
        if batch not in self._loaders:
            services = self.services

            async def load_all(keys: list[K]) -> list[V | None]:
                found = await batch(services, set(keys))
                return [found.get(key) for key in keys]

            # No cache: a subscription's context lives long, and must not serve old values.
            self._loaders[batch] = DataLoader(load_all, max_batch_size=500, cache=False)
        return self._loaders[batch].load(key)


Info: TypeAlias = strawberry.Info[Context, None]
