"""The tree of results: its signed root, its leaves, and proofs about it."""

from datetime import datetime
from functools import partial
from typing import Annotated, Final

import strawberry
from strawberry import argument, field

from api.common.context import Info
from api.common.fields import resolver
from api.common.paging import check_page_size
from api.services import Services
from domain.match.ids import MatchId
from domain.proofs.merkle import consistency_subtrees, inclusion_subtrees
from domain.reasons import Reason
from domain.refusals import Refused
from infra.cursors import result_cursor
from infra.errors import StorageUnavailable
from infra.ids import NO_MATCH, parse_match_id
from infra.proofs.log_ids import log_ids
from infra.proofs.result_tree import hashes_of, leaves_from, leaves_of, tree_size

MAX_LEAVES: Final = 1000


@strawberry.type(description="The tree of all results so far (RFC 9162), signed by the server.")
class Checkpoint:
    log_id: str = field(description="Changes only when the server announces that it lost commits.")
    size: int = field(description="The number of leaves.")
    root: str = field(description="The tree's hash, in hex.")
    signed: str = field(
        description="A compact JWS, for the keys at /.well-known/jwks.json. Its payload has "
        "`size` and `root`, beside `kind`, `logId` and `iat`."
    )


@strawberry.type(description="Shows that a tree holds a match's result.")
class InclusionProof:
    index: int = field(description="The leaf's place, from 0.")
    path: list[str] = field(description="The hashes of RFC 9162, section 2.1.3, in hex.")


@strawberry.type(
    description="A public result in the tree. It stays, whatever becomes of the match."
)
class ResultLeaf:
    index: int = field(description="Its place, from 0.")
    match_id: MatchId = field(description="The match.", graphql_type=strawberry.ID)
    head: str = field(description="The hash of its last event.")
    cursor: str = field(description="Its place in `results`.")
    is_damaged: bool = field(description="The match is set aside, and `results` leaves it out.")
    is_retired: bool = field(description="It is damaged, given up, and counts in no rating.")


@strawberry.type(description="An id that the log has had. Each after the first announces a loss.")
class LogId:
    log_id: str = field(description="As signed statements name it.")
    since: datetime = field(description="When it was made, or the loss was found or declared.")


@strawberry.type
class TreeQueries:
    @resolver("The signed size and root of the tree of results.")
    async def checkpoint(self, info: Info) -> Checkpoint:
        await info.context.services.proofs.tree.wait()
        said, _, text = await info.context.services.proofs.signer.checkpoint()
        return Checkpoint(log_id=said.log_id, size=said.size, root=said.root, signed=text)

    @resolver("Null unless the match is among the tree's first `size` leaves.")
    async def inclusion_proof(
        self,
        info: Info,
        match_id: strawberry.ID,
        size: Annotated[int, argument(description="That of a checkpoint.")],
    ) -> InclusionProof | None:
        id = parse_match_id(match_id) or NO_MATCH
        services = info.context.services
        await _require_size(services, "size", size)
        stored = (await services.store.database.read(lambda db: leaves_of(db, [id]))).get(id)
        if stored is None and not await services.proofs.tree.wait():
            # A null would be taken as proof that the result was left out.
            raise StorageUnavailable("the tree of results is behind the log")
        if stored is None or stored.number >= size:
            return None
        path = await _path(services, inclusion_subtrees(stored.number, size))
        return InclusionProof(index=stored.number, path=path)

    @resolver(
        "Shows that the tree of one size begins with that of a smaller one: the hashes of "
        "RFC 9162, section 2.1.4, in hex. Empty if `from` is 0, or equals `to`."
    )
    async def consistency_proof(
        self,
        info: Info,
        old_size: Annotated[int, argument(name="from", description="The smaller size.")],
        size: Annotated[int, argument(name="to", description="The larger size.")],
    ) -> list[str]:
        await _require_size(info.context.services, "to", size)
        _require_range("from", old_size, size)
        return await _path(info.context.services, consistency_subtrees(old_size, size))

    @resolver("The leaves of the tree of results, in order.")
    async def result_leaves(
        self,
        info: Info,
        start: Annotated[int, argument(name="from", description="The first index.")] = 0,
        first: Annotated[int, argument(description=f"How many: 0 to {MAX_LEAVES}.")] = 100,
        damaged_only: Annotated[bool, argument(description="Only `isDamaged` ones.")] = False,
    ) -> list[ResultLeaf]:
        check_page_size(first, MAX_LEAVES)
        await _require_size(info.context.services, "from", start)
        page = partial(leaves_from, start=start, limit=first, damaged_only=damaged_only)
        leaves = await info.context.services.store.database.read(page)
        return [
            ResultLeaf(
                index=number,
                match_id=leaf.match_id,
                head=leaf.head,
                cursor=result_cursor(leaf.match_id),
                is_damaged=is_damaged,
                is_retired=is_retired,
            )
            for number, leaf, _, is_damaged, is_retired in leaves
        ]

    @resolver("Every id that the log has had, oldest first.")
    async def log_ids(self, info: Info) -> list[LogId]:
        database = info.context.services.store.database
        found = await database.in_reader(partial(log_ids, database))
        return [LogId(log_id=each.id, since=each.since) for each in found]


async def _require_size(services: Services, name: str, size: int) -> None:
    most = await services.store.database.read(tree_size)
    if size > most:
        await services.proofs.tree.wait()
        most = await services.store.database.read(tree_size)
    _require_range(name, size, most)


def _require_range(name: str, value: int, most: int) -> None:
    if not 0 <= value <= most:
        raise Refused(Reason.TREE_OUT_OF_RANGE, argument=name, most=most, value=value)


async def _path(services: Services, subtrees: list[range]) -> list[str]:
    hashes = await services.store.database.read(lambda db: hashes_of(db, subtrees))
    return [each.hex() for each in hashes]
