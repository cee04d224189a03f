"""Signing receipts and checkpoints, under the log's current id."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Final, NamedTuple, TypeVar

from joserfc.jwk import OKPKey

from domain.proofs.statements import Checkpoint, Receipt
from infra.errors import LogRewound
from infra.event_log import Head
from infra.event_log.losses import Losses
from infra.matches.log_poll import LogPoll
from infra.proofs.keyring import Keyring
from infra.proofs.log_ids import LogId, log_ids
from infra.proofs.result_tree import hashes_of, tree_size
from infra.proofs.signatures import Signed, sign
from infra.store import Store
from infra.telemetry import metrics

T = TypeVar("T")

ATTEMPTS: Final = 3


class _Seal(NamedTuple):
    key: OKPKey
    log: LogId


class Signer:
    """Signs receipts and checkpoints when asked.

    It looks for a loss before each signature. Otherwise it might, just after a failover, sign a
    second history under the id of the first.
    """

    def __init__(self, store: Store, keyring: Keyring, poll: LogPoll, losses: Losses) -> None:
        self.keyring = keyring
        self._database, self._log = store
        self._poll = poll
        self._losses = losses

    def prepare(self) -> None:
        """Makes the key and the log's first id, unless there are any. It blocks."""
        self.keyring.prepare()
        log_ids(self._database)

    async def receipts(self, heads: Collection[Head]) -> dict[Head, str | LogRewound]:
        """A signed receipt for each head, or an error if the log has lost that event."""
        (key, log), lost = await self._read_and_confirm(partial(self._log.lacking, list(heads)))
        signed: dict[Head, str | LogRewound] = {}
        for head in heads:
            receipt = Receipt(log.id, self._now(), *head)
            signed[head] = LogRewound() if head.match_id in lost else sign(receipt, key).text
        metrics.SIGNATURES.labels("receipt").inc(len(heads) - len(lost))
        return signed

    async def checkpoint(self) -> Signed[Checkpoint]:
        """The tree as it is stored."""
        (key, log), (size, root) = await self._read_and_confirm(self._size_and_root)
        metrics.SIGNATURES.labels("checkpoint").inc()
        return sign(Checkpoint(log.id, self._now(), size, root.hex()), key)

    async def _read_and_confirm(self, read: Callable[[], T]) -> tuple[_Seal, T]:
        for _ in range(ATTEMPTS):
            seal, found = await self._database.in_reader(lambda: (self._seal(), read()))
            await self._poll.look()
            if self._losses.count <= seal.log.losses:
                return seal, found
        raise LogRewound

    def _seal(self) -> _Seal:
        return _Seal(self.keyring.current(), log_ids(self._database)[-1])

    def _size_and_root(self) -> tuple[int, bytes]:
        with self._database.reading() as connection:
            size = tree_size(connection)
            return size, hashes_of(connection, [range(size)])[0]

    def _now(self) -> int:
        return int(self._database.clock.now().timestamp())
