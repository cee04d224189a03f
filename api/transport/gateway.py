"""What every transport does with a request: check it against the limits, then run it."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, nullcontext, suppress
from typing import Any, Final, NamedTuple, TypeAlias

from api.common.context import Context
from api.common.reads import reading
from api.execution.documents import Documents, Operation
from api.execution.engine import Engine
from api.execution.errors import ErrorCode, RequestError, SubscriptionFailed
from api.library_internals import core_schema
from api.limits import prices
from api.limits.read_queue import COSTLY
from api.schema import schema
from api.services import Services
from api.transport.persisted import PersistedQueries
from api.transport.refused_mutations import refuse_mutations
from api.transport.request import GraphQLRequest
from api.transport.sockets import Sockets
from api.transport.strangers import is_open_to_strangers
from api.transport.token_watch import TokenWatch
from domain.refusals import Refused
from infra.accounts.accounts import Viewer
from infra.cluster.publisher import Topic
from infra.concurrency.clients import IS_MOVE, keep_to_the_rate, take_turn
from infra.concurrency.interruption import Interruptible
from infra.errors import LogRewound, StorageUnavailable
from infra.telemetry.metrics import OPERATION_SECONDS, SUBSCRIBERS
from infra.uptime.pending_moves import Arrival

_QUERY_SECONDS: Final = OPERATION_SECONDS.labels("query")
_MUTATION_SECONDS: Final = OPERATION_SECONDS.labels("mutation")

logger = logging.getLogger(__name__)


SendAnswer: TypeAlias = Callable[[bytes], Awaitable[None]]


class Requester(NamedTuple):
    """Who sent a request: its address, and its token, which is not checked yet."""

    address: str
    token: str | None


class AdmittedOperation(NamedTuple):
    """A valid operation within the limits, ready for `Gateway.answer` or `Gateway.follow`."""

    operation: Operation
    variables: dict[str, Any]
    requester: Requester
    cost: float
    refusal: Refused | None  # of a mutation that is over its rate, or a stranger's
    arrival: Arrival


class Gateway:
    """Admits and runs requests. `errors_of` turns whatever its methods raise into an answer."""

    def __init__(self, services: Services, engine: Engine) -> None:
        self.services = services
        self.limits = services.limits
        self.sockets = Sockets(services.limits)
        self._engine = engine
        self._documents = Documents(core_schema(schema), services.limits)
        self._persisted = PersistedQueries()
        self._tokens = TokenWatch(services.accounts)

    async def admit(
        self, request: GraphQLRequest, requester: Requester, arrival: Arrival
    ) -> AdmittedOperation:
        """Validates a request, checks its cost, and charges that to the requester's rates.

        Raises `RequestError` or `Refused`. A mutation that is refused is admitted with a
        `refusal`, since mutations answer with refusals as data.
        """
        query, name = self._persisted.text_of(request), request.operation_name or None
        operation = self._documents.known(query, name) or await self._prepare(
            query, name, requester.address
        )
        self._persisted.keep(request)
        if not operation.is_mutation:
            arrival.settle()
        variables = request.variables or {}
        cost = operation.estimator.size(variables).cost
        if cost > self.limits.max_cost:
            if refusal := await self._charge(requester, 1):  # measuring was work too
                raise refusal
            raise RequestError(
                ErrorCode.TOO_COSTLY,
                f"the operation costs {cost:.12g}; the limit is {self.limits.max_cost}. "
                "Ask for smaller pages, or for less in each row",
            )
        refusal = await self._charge(requester, max(int(cost) // prices.OPERATION, 1))
        if not refusal and self._needs_a_member(operation):
            refusal = await self._check_member(requester.token)
        if refusal and not operation.is_mutation:
            raise refusal
        return AdmittedOperation(operation, variables, requester, cost, refusal, arrival)

    async def answer(self, admitted: AdmittedOperation, send: SendAnswer) -> None:
        """Runs a query or a mutation, and passes its JSON answer to `send`."""
        self.sockets.check_running()
        operation, variables, (address, _), cost, refusal, arrival = admitted
        if refusal:
            arrival.settle()
            await send(refuse_mutations(core_schema(schema), operation, variables, refusal))
        elif operation.is_mutation and cost <= COSTLY:
            await send(await self._execute(admitted))
        else:
            can_be_shed = not operation.is_mutation
            async with reading(self.services, address, cost, can_be_shed=can_be_shed) as place:
                answer = await self._execute(admitted)
                place.hold_answer(len(answer))
                await send(answer)

    async def follow(self, admitted: AdmittedOperation, send: SendAnswer) -> None:
        """Runs a subscription, and passes each JSON answer to `send`.

        It reads on only when `send` returns, so nothing queues up.
        """
        operation, variables, (address, token), cost, *_ = admitted
        services = self.services
        place = services.load.reads.place(address, cost / prices.SUBSCRIPTION_FACTOR)
        services.load.reads.check_room(place)
        IS_MOVE.set(False)
        unpaid_bytes = 0
        answers = self._engine.subscribe(
            operation, variables, Context(services, token, address, place)
        )
        block = Interruptible()
        until_a_loss = block.at(services.cluster.publisher, Topic.COMMITS_LOST, LogRewound)
        services.load.reads.add_subscription(address)
        SUBSCRIBERS.inc()
        try:
            await take_turn()
            async with until_a_loss, aclosing(answers), self._subscribed(token):
                await self._tokens.watch(block, token, is_needed=self._needs_a_member(operation))
                async for answer in answers:
                    place.hold_answer(size := len(answer))
                    await send(answer)
                    place.leave()
                    del answer
                    weight, unpaid_bytes = divmod(unpaid_bytes + size, prices.BYTES_PER_OPERATION)
                    if weight and (wait := services.rates.charge_sent(address, token, weight)):
                        await asyncio.sleep(wait)
                    await keep_to_the_rate()
        finally:
            SUBSCRIBERS.dec()
            services.load.reads.remove_subscription(address)
            self._tokens.forget(block)
            place.leave()

    async def _prepare(self, query: str, name: str | None, address: str) -> Operation:
        """Validates a new document, and only once if many requests bring it together."""
        async with self.services.play.locks[Documents, address, query]:
            if known := self._documents.known(query, name):
                return known
            await self.services.rates.admit_new_document(address, len(query))
            return await self._documents.prepare(query, name)

    async def _execute(self, admitted: AdmittedOperation) -> bytes:
        operation, variables, (address, token), _, _, arrival = admitted
        began = time.perf_counter()
        if not operation.is_mutation:
            await self._note_request(token)
        try:
            context = Context(self.services, token, address)
            answer = await self._engine.execute(operation, variables, context)
        finally:
            arrival.settle()
        _observe(operation, time.perf_counter() - began)
        return answer

    async def _note_request(self, token: str | None) -> Viewer | None:
        """Marks the token's holder as present. The operation reports any outage."""
        with suppress(StorageUnavailable):
            if token and (viewer := await self.services.accounts.authenticate(token)):
                self.services.cluster.presence.note_request(viewer.player_id)
                return viewer
        return None

    @asynccontextmanager
    async def _subscribed(self, token: str | None) -> AsyncIterator[None]:
        viewer = await self._note_request(token)
        with (
            self.services.cluster.presence.subscription(viewer.player_id)
            if viewer
            else nullcontext()
        ):
            yield

    def _needs_a_member(self, operation: Operation) -> bool:
        return self.services.visibility.is_members_only and not is_open_to_strangers(operation)

    async def _check_member(self, token: str | None) -> Refused | None:
        try:
            await self.services.visibility.admit(token)
        except Refused as refused:
            return refused
        return None

    async def _charge(self, requester: Requester, weight: int) -> Refused | None:
        """Counts `weight` operations against the rates. Returns the refusal, if there is one."""
        if not self.limits.rate_limit:
            return None
        try:
            await self.services.rates.admit_operation(*requester, weight)
        except Refused as refused:
            return refused
        return None


def errors_of(problem: Exception) -> list[dict[str, Any]]:
    """The `errors` that the client is told for an exception."""
    if isinstance(problem, SubscriptionFailed):
        return problem.errors
    return RequestError.of(problem).errors


def _observe(operation: Operation, seconds: float) -> None:
    (_MUTATION_SECONDS if operation.is_mutation else _QUERY_SECONDS).observe(seconds)
    if logger.isEnabledFor(logging.DEBUG):
        name = operation.definition.name.value[:100] if operation.definition.name else None
        facts = {"type": operation.kind.value, "operation": name, "seconds": round(seconds, 6)}
        logger.debug("operation", extra=facts)
