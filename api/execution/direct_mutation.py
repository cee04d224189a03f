"""Calling a lone mutation's resolver without an executor. Every move takes this path."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from graphql import (
    ExecutionResult,
    FieldNode,
    GraphQLField,
    GraphQLInputObjectType,
    OperationDefinitionNode,
    Undefined,
    VariableNode,
    coerce_input_value,
    get_argument_values,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
    is_non_null_type,
)

from api.common.context import Context
from api.execution.operation_plans import OperationPlans
from api.execution.planner import context_only
from api.library_internals import ShortcutExecutor, bare_resolver, python_class, python_names

# Takes graphql-core's `middleware`. It is slow, and refuses bad variables.
BuildExecutor: TypeAlias = Callable[..., ShortcutExecutor]


class DirectMutation:
    """An operation of one mutation, which takes an `input` of scalars and enums alone."""

    def __init__(
        self,
        plans: OperationPlans,
        operation: OperationDefinitionNode,
        field: GraphQLField,
        node: FieldNode,
        resolve: Callable[..., Any],
        input_type: GraphQLInputObjectType,
    ) -> None:
        self._plans = plans
        self._field = field
        self._node = node
        self._resolve = resolve
        self._input_class = python_class(input_type)
        self._attributes = python_names(input_type)
        self._only_variable = None
        if len(operation.variable_definitions or ()) == 1:
            for argument in node.arguments or ():
                if isinstance(argument.value, VariableNode):
                    self._only_variable = argument.value.name.value

    @classmethod
    def of(
        cls, plans: OperationPlans, operation: OperationDefinitionNode
    ) -> "DirectMutation | None":
        """None for any other operation, and for a field with permission classes or extensions."""
        if plans.lone_root is None:
            return None
        field, selected = plans.lone_root
        resolver, input_type = bare_resolver(field), _flat_input(field)
        if not (resolver and resolver.is_async and resolver.takes_info and input_type):
            return None
        return cls(plans, operation, field, selected[0].node, resolver.function, input_type)

    async def execute(
        self, variables: dict[str, Any], context: Context, executor: BuildExecutor
    ) -> Any:
        """The result, or an awaitable of it."""
        given = self._whole_input(variables)
        coerced = executor().variable_values if given is Undefined else None
        try:
            if given is Undefined:
                given = get_argument_values(self._field, self._node, coerced)["input"]
            payload = await self._resolve(
                None, info=context_only(context), input=self._input(given)
            )
        except Exception as error:
            return _answer_ordinarily(executor, error)
        try:
            return ExecutionResult(self._plans.complete_payload(payload, context))
        except Exception:
            return _answer_ordinarily(executor, payload)

    def _whole_input(self, variables: dict[str, Any]) -> Any:
        """The coerced input, or Undefined unless it is valid and the operation's only variable."""
        if self._only_variable is None or variables.get(self._only_variable) is None:
            return Undefined
        return coerce_input_value(variables[self._only_variable], self._field.args["input"].type)

    def _input(self, given: Mapping[str, Any]) -> Any:
        """graphql-core has coerced the values, so only their names are left to change."""
        return self._input_class(**{self._attributes[name]: each for name, each in given.items()})


def _flat_input(field: GraphQLField) -> GraphQLInputObjectType | None:
    """The type of the field's only argument, if that is a required `input` of leaves."""
    if list(field.args) != ["input"] or not is_non_null_type(field.args["input"].type):
        return None
    type_: Any = get_nullable_type(field.args["input"].type)
    if not isinstance(type_, GraphQLInputObjectType):
        return None
    is_flat = all(is_leaf_type(get_named_type(each.type)) for each in type_.fields.values())
    return type_ if is_flat else None


def _answer_ordinarily(executor: BuildExecutor, outcome: Any) -> Any:
    """Lets graphql-core answer with this payload or error, without running the mutation again."""

    def known_at_the_root(resolve: Any, source: Any, info: Any, **arguments: Any) -> Any:
        return outcome if info.path.prev is None else resolve(source, info, **arguments)

    return executor(middleware=[known_at_the_root]).execute_operation()
