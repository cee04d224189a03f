"""Ending the subscriptions of a token that is no longer valid."""

import asyncio
from contextvars import Context
from typing import Final

from api.execution.errors import RequestError
from domain.reasons import RefusalCode
from infra.accounts.accounts import Accounts
from infra.concurrency.interruption import Interruptible
from infra.concurrency.loops import repeat

CHECK_SECONDS: Final = 3.0
BATCH: Final = 500


class TokenWatch:
    """Checks the tokens of running subscriptions every few seconds.

    One task checks them all, for as long as there are any, so sending a message needs no check.
    """

    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts
        self._tokens: dict[Interruptible, str] = {}
        self._checking: asyncio.Task[None] | None = None

    async def watch(self, block: Interruptible, token: str | None, *, is_needed: bool) -> None:
        """Until `forget`, interrupts the block with a `RequestError` if its token ends.

        A token that `is_needed` is watched even if it has just ended: the block must end too.
        """
        if token is None or not (is_needed or await self._accounts.authenticate(token)):
            return  # without a valid token, there are no rights to lose
        self._tokens[block] = token
        if self._checking is None:
            checks = repeat("checking subscribers' tokens", self._check, every=CHECK_SECONDS)
            self._checking = asyncio.create_task(checks, context=Context())

    def forget(self, block: Interruptible) -> None:
        self._tokens.pop(block, None)
        if not self._tokens and self._checking:
            self._checking.cancel()
            self._checking = None

    async def _check(self) -> None:
        tokens, lost = list(set(self._tokens.values())), set()
        for start in range(0, len(tokens), BATCH):
            batch = tokens[start : start + BATCH]  # asked together, they are read together
            viewers = await asyncio.gather(*map(self._accounts.authenticate, batch))
            lost |= {token for token, viewer in zip(batch, viewers, strict=True) if viewer is None}
        for block, token in self._tokens.items():
            if token in lost:
                message = "the token was revoked or has expired, or its account is gone"
                block.interrupt(RequestError(RefusalCode.UNAUTHENTICATED, message))
