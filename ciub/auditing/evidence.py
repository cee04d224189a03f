"""What a server says of its tree and its log, and whether that bears out a signed statement."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Annotated, Final

from msgspec import Meta

from ciub.auditing.remote_server import RemoteServer, ServerFailure
from ciub.client.answers import Shape
from domain.match.ids import MatchId
from domain.proofs.leaf import Leaf
from domain.proofs.merkle import proves_consistency, proves_inclusion
from domain.proofs.statements import Checkpoint, Hash, Statement
from infra.proofs.signatures import KEYS_PATH, BadSignature, Keys, Signed, public_keys_in, verified

MAX_KEYS_BYTES: Final = 2**20
LEAVES_AT_A_TIME: Final = 1000
OPERATIONS_PER_LEAVES: Final = 21

_CHECKPOINT: Final = "{ checkpoint { logId size root signed } }"
_CONSISTENCY: Final = "query($old: Int!, $new: Int!) { consistencyProof(from: $old, to: $new) }"
_INCLUSION: Final = (
    "query($id: ID!, $size: Int!) { inclusionProof(matchId: $id, size: $size) { index path } }"
)
_PRIVACY: Final = "query($id: ID!) { match(id: $id) { private } }"
_LEAVES: Final = """query($start: Int!, $first: Int!, $damaged: Boolean!) {
    resultLeaves(from: $start, first: $first, damagedOnly: $damaged) {
        index matchId head cursor isRetired
    }
}"""


class ListedLeaf(Shape):
    index: int
    match_id: Annotated[MatchId, Meta(pattern=r"\A[0-9a-f-]{36}\Z")]
    head: Hash
    cursor: Annotated[str, Meta(pattern=r"\A[ -~]{1,200}\Z")]
    is_retired: bool

    @property
    def leaf(self) -> Leaf:
        return Leaf(self.match_id, self.head)


class LogId(Shape):
    log_id: str
    since: datetime


class _Checkpoint(Shape):
    log_id: str
    size: int
    root: str
    signed: str


class _Inclusion(Shape):
    index: int
    path: list[Hash]


class _Privacy(Shape):
    private: bool


class Evidence:
    """Asks a server for its keys, checkpoints and proofs. Only `pinned` keys count, if any."""

    def __init__(self, server: RemoteServer, pinned: Keys | None = None) -> None:
        self.server = server
        self.keys = pinned or self._published_keys()
        self._is_pinned = bool(pinned)

    def checkpoint(self) -> Signed[Checkpoint]:
        """The tree as it is now. Raises `BadSignature`."""
        plain = self.server.ask(_CHECKPOINT, _Checkpoint)
        try:
            said, key_id, text = verified(plain.signed, self.keys)
        except BadSignature:
            if self._is_pinned:
                raise
            self.keys = self._published_keys()  # it may have just been rotated
            said, key_id, text = verified(plain.signed, self.keys)
        shown = plain.log_id, plain.size, plain.root
        if not isinstance(said, Checkpoint) or (said.log_id, said.size, said.root) != shown:
            raise BadSignature("it is not the one that is shown beside it")
        return Signed(said, key_id, text)

    def extends(self, new: Checkpoint, old: Checkpoint) -> bool:
        """Whether the server proves that its tree of the `new` checkpoint begins with the `old`."""
        if old.size > new.size:
            return False
        path = _bytes(self.server.ask(_CONSISTENCY, list[Hash], old=old.size, new=new.size))
        old_root, new_root = _bytes([old.root, new.root])
        return proves_consistency(path, old.size, old_root, new.size, new_root)

    def index_of(self, leaf: Leaf, tree: Checkpoint) -> int | None:
        """Where the server proves that a tree holds this leaf. None if it does not."""
        proof = self.server.ask(_INCLUSION, _Inclusion | None, id=leaf.match_id, size=tree.size)
        root = bytes.fromhex(tree.root)
        if proof and proves_inclusion(_bytes(proof.path), leaf.hash, proof.index, tree.size, root):
            return proof.index
        return None

    def holds(self, leaf: Leaf) -> bool:
        """Whether the tree has this leaf now. It asks twice, since it may just be taking it in."""
        return any(self.index_of(leaf, self.checkpoint().statement) is not None for _ in range(2))

    def leaves(self, start: int, stop: int, *, damaged_only: bool = False) -> Iterator[ListedLeaf]:
        """The leaves that the server lists between two indexes."""
        while start < stop:
            first = min(stop - start, LEAVES_AT_A_TIME)
            variables = {"start": start, "first": first, "damaged": damaged_only}
            page = self.server.ask(_LEAVES, list[ListedLeaf], OPERATIONS_PER_LEAVES, **variables)
            yield from (each for each in page if start <= each.index < stop)
            if len(page) < first or page[-1].index < start:
                return
            start = page[-1].index + 1

    def log_ids(self) -> list[LogId]:
        return self.server.ask("{ logIds { logId since } }", list[LogId])

    def _published_keys(self) -> Keys:
        published = self.server.download(KEYS_PATH, MAX_KEYS_BYTES) or b""
        if keys := public_keys_in(published):
            return keys
        raise ServerFailure(f"there are no keys at {self.server.url}{KEYS_PATH}")


def is_private(server: RemoteServer, match_id: MatchId) -> bool:
    """Whether the server says that the match is private. Not every record shows that."""
    found = server.ask(_PRIVACY, _Privacy | None, id=match_id)
    return bool(found and found.private)


def loss_between(one: Statement, other: Statement, listed: Sequence[LogId] | None) -> str:
    """Says whether a loss was announced between two statements. `listed` is the server's word."""
    ids = [each.log_id for each in listed or ()]
    if one.log_id == other.log_id:
        return "they name the same log, so the server had announced no loss between them"
    if listed is None:
        return "they name different logs, so the server had announced a loss between them"
    if one.log_id not in ids or other.log_id not in ids:
        return "they name different logs, as after a loss, but the server does not list both"
    first_loss = listed[min(ids.index(one.log_id), ids.index(other.log_id)) + 1]
    return f"the server had announced a loss between them, at {shown_time(first_loss.since)}"


def shown_time(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S %Z}".strip()


def _bytes(hashes: list[str]) -> list[bytes]:
    return [bytes.fromhex(each) for each in hashes]
