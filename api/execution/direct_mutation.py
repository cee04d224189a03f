"""Calling a lone mutation's resolver without an executor. Every move takes this path."""

from collections.abc import Callable
from typing import Any, Final, TypeAlias

from graphql import (
    FieldNode,
    GraphQLField,
    GraphQLInputObjectType,
    GraphQLInt,
    OperationDefinitionNode,
    Undefined,
    VariableNode,
    coerce_input_value,
    get_argument_values,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
    is_non_null_type,
    is_required_input_field,
)

from api.common.context import Context
from api.execution.operation_plans import OperationPlans
from api.execution.planner import AS_THEY_ARE, INT_RANGE, context_only
from api.library_internals import ShortcutExecutor, bare_resolver, python_class, python_names

# Takes graphql-core's `middleware`. It is slow, and refuses bad variables.
BuildExecutor: TypeAlias = Callable[..., ShortcutExecutor]

_CLASSES: Final = AS_THEY_ARE | {GraphQLInt: int}  # whose values need no coercion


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
        attributes, members = python_names(input_type), input_type.fields.items()
        self._required = {name for name, each in members if is_required_input_field(each)}
        self._members = {
            name: (attributes[name], _CLASSES.get(get_nullable_type(each.type)), each.type)
            for name, each in members
        }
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
        """The JSON answer, or else graphql-core's result, or an awaitable of that."""
        given = self._whole_input(variables)
        coerced = executor().variable_values if given is None else None
        try:
            if given is None:
                arguments = get_argument_values(self._field, self._node, coerced)["input"]
                given = {self._members[name][0]: each for name, each in arguments.items()}
            payload = await self._resolve(
                None, info=context_only(context), input=self._input_class(**given)
            )
        except Exception as error:
            return _answer_ordinarily(executor, error)
        return self._plans.answer(payload, context) or _answer_ordinarily(executor, payload)

    def _whole_input(self, variables: dict[str, Any]) -> dict[str, Any] | None:
        """The input's values by attribute, if it is valid and the operation's only variable."""
        sent = variables.get(self._only_variable) if self._only_variable else None
        if type(sent) is not dict or not self._required <= sent.keys() <= self._members.keys():
            return None
        given = {}
        for name, value in sent.items():
            attribute, as_it_is, type_ = self._members[name]
            if type(value) is not as_it_is or (as_it_is is int and value not in INT_RANGE):
                value = coerce_input_value(value, type_)
                if value is Undefined:
                    return None
            given[attribute] = value
        return given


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
