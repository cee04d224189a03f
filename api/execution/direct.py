"""A lone mutation, called directly: the path of every move."""

from collections.abc import Callable
from typing import Any

from graphql import (
    ExecutionResult,
    GraphQLField,
    MiddlewareManager,
    OperationDefinitionNode,
    Undefined,
    VariableNode,
    coerce_input_value,
    get_nullable_type,
)
from graphql.execution import get_argument_values
from graphql.execution.collect_fields import FieldDetailsList

from api.common.context import Context
from api.execution.executor import PlannedExecutor, Plans
from api.execution.plans import context_only, definition_of


class DirectMutation:
    def __init__(
        self,
        plans: Plans,
        operation: OperationDefinitionNode,
        field: GraphQLField,
        details: FieldDetailsList,
    ) -> None:
        self._plans = plans
        self._field = field
        self._node = details[0].node
        self._resolve = definition_of(field).base_resolver.wrapped_func
        self._input = definition_of(get_nullable_type(field.args["input"].type))
        self._only_variable = None
        if len(operation.variable_definitions or ()) == 1:
            for argument in self._node.arguments or ():
                if isinstance(argument.value, VariableNode):
                    self._only_variable = argument.value.name.value

    @classmethod
    def of(cls, plans: Plans, operation: OperationDefinitionNode) -> "DirectMutation | None":
        """If the operation is one mutation that takes a flat `input` and nothing else."""
        if plans.lone_root is None:
            return None
        field, details = plans.lone_root
        if list(field.args) != ["input"] or not definition_of(field).is_async:
            return None
        direct = cls(plans, operation, field, details)
        return direct if direct._input.from_input else None

    async def execute(
        self, variables: dict[str, Any], context: Context, executor: Callable[[], PlannedExecutor]
    ) -> Any:
        """The result, or an awaitable of it. `executor` is slow, and refuses bad variables."""
        given = self._whole_input(variables)
        coerced = executor().variable_values if given is Undefined else None
        try:
            if given is Undefined:
                given = get_argument_values(self._field, self._node, coerced)["input"]
            input = self._input.from_input(self._input.origin, given, None)
            outcome = await self._resolve(None, info=context_only(context), input=input)
        except Exception as error:
            return _ordinarily(executor(), error)
        try:
            return ExecutionResult(self._plans.complete_payload(outcome, context))
        except Exception:
            return _ordinarily(executor(), outcome)

    def _whole_input(self, variables: dict[str, Any]) -> Any:
        """Undefined unless the input is the operation's only variable, and is valid."""
        if self._only_variable is None or variables.get(self._only_variable) is None:
            return Undefined
        return coerce_input_value(variables[self._only_variable], self._field.args["input"].type)


def _ordinarily(executor: PlannedExecutor, outcome: Any) -> Any:
    """Lets graphql-core answer, without running the mutation a second time."""

    def known_at_the_root(resolve: Any, source: Any, info: Any, **arguments: Any) -> Any:
        return outcome if info.path.prev is None else resolve(source, info, **arguments)

    executor.middleware_manager = MiddlewareManager(known_at_the_root)
    return executor.execute_operation()
