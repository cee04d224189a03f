"""Hashing and checking passwords with argon2, away from the event loop."""

import unicodedata
from collections.abc import Callable
from typing import Final, TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from domain.reasons import Reason
from domain.refusals import Refused
from infra.concurrency.thread_lane import ThreadLane

T = TypeVar("T")

MIN_PASSWORD: Final = 6
MAX_PASSWORD: Final = 1024
THREADS: Final = 2
MAX_WAITING: Final = 200

# A hash names its own parameters, so these can be raised without locking anyone out.
_HASHER: Final = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class Passwords:
    """Hashes and checks passwords in a few threads, and refuses when too many are waiting."""

    def __init__(self) -> None:
        self._threads = ThreadLane("ciub-password", THREADS, for_clients=THREADS)
        self._waiting = 0

    async def hash(self, password: str) -> str:
        if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
            raise Refused(Reason.WRONG_PASSWORD_LENGTH, least=MIN_PASSWORD, most=MAX_PASSWORD)
        return await self._in_thread(lambda: _HASHER.hash(_encoded(password)))

    async def verify(self, hashed: str | None, password: str) -> bool:
        """Whether the password matches the hash.

        Without a hash it does the same work, so that its time gives nothing away.
        """
        if len(password) > MAX_PASSWORD:
            return False
        return await self._in_thread(lambda: _verify(hashed, _encoded(password)))

    async def _in_thread(self, work: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            raise Refused(Reason.TOO_MANY_PASSWORDS_WAITING, retry_after=2)
        self._waiting += 1
        try:
            return await self._threads.run(work)
        finally:
            self._waiting -= 1


def _verify(hashed: str | None, password: bytes) -> bool:
    if hashed is None:
        _HASHER.hash(password)
        return False
    try:
        return _HASHER.verify(hashed, password)
    except VerificationError:
        return False


def _encoded(password: str) -> bytes:
    """The password as normalised bytes, which are the same whichever keyboard typed it."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
