"""Answering the values of one subscription: with another's answer, a plan or the executor."""

from collections.abc import Callable
from functools import partial
from inspect import isawaitable
from typing import Any

from api.common.context import Context, Shared
from api.execution.documents import Operation
from api.execution.errors import encode_answer
from api.execution.operation_plans import OperationPlans
from api.execution.sharing import Answer, SharedAnswers
from api.library_internals import ShortcutExecutor


class SubscriptionAnswers:
    """Makes the JSON answer to each value of one running subscription."""

    __slots__ = ("_context", "_executor", "_operation", "_plans", "_shape", "_shared")

    def __init__(
        self,
        operation: Operation,
        variables: dict[str, Any],
        context: Context,
        plans: OperationPlans | None,
        executor: ShortcutExecutor,
        shared: SharedAnswers,
    ) -> None:
        self._operation = operation
        self._shape = repr({n: variables[n] for n in operation.shaping_variables if n in variables})
        self._context = context
        self._plans = plans
        self._executor = executor
        self._shared = shared

    async def to(self, payload: Any) -> bytes:
        """The answer to what the resolver has yielded."""
        if not isinstance(payload, Shared):
            return (await self._execute(lambda: payload)).text
        key = self._operation, self._shape, payload.key
        return await self._shared.answer(key, partial(self._execute, payload.make))

    async def _execute(self, make: Callable[[], Any]) -> Answer:
        context, value = self._context, make()
        context.looked_at_viewer = False
        if self._plans and (text := self._plans.answer(value, context)):
            return Answer(text, not context.looked_at_viewer)
        result = self._executor.execute_event(value)
        result = await result if isawaitable(result) else result
        suits_everyone = not (context.looked_at_viewer or result.errors)
        return Answer(await encode_answer(result.data, result.errors), suits_everyone)
