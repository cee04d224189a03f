"""Answering the values of one subscription: with another's answer, a plan or the executor."""

from collections.abc import Callable, Hashable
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

    def offer(self, name: Hashable, make: Callable[..., Any], *arguments: Any) -> bool:
        """Sends the answer here and now. False if that takes more than a plan, or has to wait."""
        outlet = self._context.outlet
        if outlet is None or not outlet.try_turn():
            return False
        key = self._operation, self._shape, name
        if (text := self._shared.known(key)) is None:
            if (answer := self._planned(make(*arguments))) is None:
                return False
            text = self._shared.share(key, answer)
        if is_sent := outlet.send(text):
            outlet.unpaid += len(text)
        return is_sent

    async def _execute(self, make: Callable[[], Any]) -> Answer:
        if planned := self._planned(value := make()):
            return planned
        result = self._executor.execute_event(value)
        result = await result if isawaitable(result) else result
        suits_everyone = not (self._context.looked_at_viewer or result.errors)
        return Answer(await encode_answer(result.data, result.errors), suits_everyone)

    def _planned(self, value: Any) -> Answer | None:
        context = self._context
        context.looked_at_viewer = False
        text = self._plans.answer(value, context) if self._plans else None
        return Answer(text, not context.looked_at_viewer) if text else None
