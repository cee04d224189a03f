"""Everything that ciub uses of strawberry and graphql-core beyond their documented APIs.

When an upgrade of either breaks ciub, look here first. ruff keeps such use out of other modules.
"""

from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from inspect import CORO_CREATED, getcoroutinestate, isawaitable
from operator import attrgetter
from types import CoroutineType
from typing import Any, NamedTuple, TypeAlias, cast

import strawberry
from graphql import (
    Executor,
    GraphQLEnumType,
    GraphQLField,
    GraphQLInputObjectType,
    GraphQLObjectType,
    GraphQLSchema,
    OverlappingFieldsCanBeMergedRule,
    ValidationContext,
    VariableValues,
)
from graphql.execution.collect_fields import FieldDetailsList, collect_fields, collect_subfields
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.schema.schema_converter import GraphQLCoreConverter
from strawberry.types import get_object_definition
from strawberry.types.execution import PreExecutionError
from strawberry.types.field import StrawberryField

from infra.concurrency.clients import current_slice
from infra.concurrency.time_slices import TimeSlice

# The places in a document that select one field. Each has the syntax as its `node`.
Selected: TypeAlias = FieldDetailsList


# strawberry's records behind a schema


class Resolver(NamedTuple):
    """The function behind a field. It takes the parent object, and `info=` if `takes_info`."""

    function: Callable[..., Any]
    takes_info: bool
    is_async: bool


def core_schema(schema: strawberry.Schema) -> GraphQLSchema:
    """The same schema as graphql-core knows it."""
    return schema._schema


def bare_resolver(field: GraphQLField) -> Resolver | None:
    """The function behind a field, to be called without strawberry's wrapping.

    None for a field with permission classes or extensions, or whose resolver takes no `self`.
    """
    definition: StrawberryField = _definition(field)
    resolver = definition.base_resolver
    if definition.extensions or (resolver and not resolver.self_parameter):
        return None
    if resolver is None:
        return Resolver(attrgetter(definition.python_name), takes_info=False, is_async=False)
    function = cast(Callable[..., Any], resolver.wrapped_func)
    return Resolver(function, resolver.info_parameter is not None, definition.is_async)


def python_class(type_: GraphQLObjectType | GraphQLInputObjectType) -> type:
    return cast(type, _definition(type_).origin)


def python_names(type_: GraphQLInputObjectType) -> dict[str, str]:
    """The attribute of each of an input's fields."""
    return {name: _definition(field).python_name for name, field in type_.fields.items()}


def python_enum(type_: GraphQLEnumType) -> type[Enum] | None:
    """The Python enum behind a GraphQL one. The enums of introspection have none."""
    return getattr(type_, "wrapped_cls", None)


def describe_values(enum: type[Enum], descriptions: Mapping[str, str]) -> None:
    """Gives descriptions to the members of an enum that strawberry has already taken in."""
    for value in vars(enum)["__strawberry_definition__"].values:
        value.description = descriptions[value.name]


def field_of(owner: type, description: str) -> Callable[[Callable[..., object]], None]:
    """Declares a function as a field of a type whose module cannot import the function's."""

    def add(function: Callable[..., object]) -> None:
        field = strawberry.field(function, description=description)
        field.origin = owner
        get_object_definition(owner, strict=True).fields.append(field)

    return add


def failed_before_running(result: strawberry.types.ExecutionResult) -> bool:
    """Whether strawberry gave up in parsing, in validating, or in starting a subscription."""
    return isinstance(result, PreExecutionError)


def _definition(part: Any) -> Any:
    return part.extensions[GraphQLCoreConverter.DEFINITION_BACKREF]


# graphql-core's validation and execution


def merge_rule(budget: int) -> type[OverlappingFieldsCanBeMergedRule]:
    """The rule that overlapping fields can be merged, giving up after `budget` steps."""

    class Budgeted(OverlappingFieldsCanBeMergedRule):
        def __init__(self, context: ValidationContext) -> None:
            super().__init__(context)
            self.rule_context.remaining_complexity_budget = budget

    return Budgeted


class FieldCollector:
    """Groups an operation's fields by their keys in the answer. It must have no directives."""

    def __init__(self, executor: Executor[Any]) -> None:
        self.schema = executor.schema
        self.operation = executor.operation
        self._fragments = executor.fragments
        self._variables = VariableValues({}, {})

    def root_fields(self, root: GraphQLObjectType) -> dict[str, Selected]:
        found = collect_fields(self.schema, self._fragments, self._variables, root, self.operation)
        return found.grouped_field_set

    def subfields(self, parent: GraphQLObjectType, selected: Selected) -> dict[str, Selected]:
        return collect_subfields(
            self.schema, self._fragments, self._variables, self.operation, parent, selected
        ).grouped_field_set


class TidyExecutor(Executor[Any]):
    """An executor that closes the coroutines that it never started.

    graphql-core makes those ahead of time, and drops them when a sibling field fails or the client
    goes. Python would warn of each: "coroutine was never awaited".
    """

    def execute_operation(self, serially: bool | None = None) -> Any:
        coroutines: list[CoroutineType[Any, Any, Any]] = []
        is_awaitable = self.is_awaitable

        def note(value: Any) -> bool:
            if type(value) is not CoroutineType:
                return is_awaitable(value)
            coroutines.append(value)
            return True

        def close_unstarted() -> None:
            while coroutines:
                if getcoroutinestate(coroutine := coroutines.pop()) == CORO_CREATED:
                    coroutine.close()

        async def finish(pending: Awaitable[Any]) -> Any:
            try:
                return await pending
            finally:
                close_unstarted()

        self.is_awaitable = note  # type: ignore[assignment]
        try:
            result = super().execute_operation(serially)
        except BaseException:
            close_unstarted()
            raise
        if isawaitable(result):
            return finish(result)
        close_unstarted()
        return result

    def complete_list_item_value(self, item: Any, completed: list[Any], *rest: Any) -> bool:
        """Also passes a pending item to `is_awaitable`, so that its coroutine is noted."""
        is_pending = super().complete_list_item_value(item, completed, *rest)
        return is_pending and self.is_awaitable(completed[-1])

    def settle_in_background(self, awaitables: list[Awaitable[Any]]) -> None:
        """Lets abandoned futures finish. Abandoned coroutines are closed, and never run."""
        if futures := [each for each in awaitables if type(each) is not CoroutineType]:
            super().settle_in_background(futures)


class SlicedExecutor(TidyExecutor):
    """An executor that waits for its client's next turn when the time slice is used up."""

    def complete_value(
        self, type_: Any, selected: Selected, info: Any, path: Any, value: Any, position: Any
    ) -> Any:
        arguments = type_, selected, info, path, value, position
        if value is None or not selected[0].node.selection_set:
            return super().complete_value(*arguments)
        if (time_slice := current_slice()) and time_slice.is_used_up():
            return self._later(time_slice, partial(self.complete_selection, *arguments))
        return self.complete_selection(*arguments)

    def complete_selection(self, *arguments: Any) -> Any:
        """Like `complete_value`, for an object or a list of them."""
        return super().complete_value(*arguments)

    def complete_iterable_value(
        self, type_: Any, selected: Selected, info: Any, path: Any, items: Any, position: Any
    ) -> Any:
        """Completes a list in parts, each in one turn, and each with one batch of loads."""
        complete = partial(super().complete_iterable_value, type_, selected, info)
        time_slice = current_slice()
        if time_slice is None or not selected[0].node.selection_set:
            return complete(path, items, position)
        rest = deque(items)

        def some() -> Iterator[Any]:
            while rest:
                yield rest.popleft()
                if time_slice.is_used_up():
                    return

        async def in_parts(first: Any) -> list[Any]:
            done: list[Any] = await first if isawaitable(first) else first
            while rest:
                place = _ListPath(path, len(done))
                done += await self._later(time_slice, partial(complete, place, some(), position))
            return done

        first = complete(path, some(), position)
        self.is_awaitable(first)  # which notes its coroutine
        return in_parts(first) if rest else first

    async def _later(self, time_slice: TimeSlice, complete: Callable[[], Any]) -> Any:
        await time_slice.turn()
        completed = complete()
        return await completed if isawaitable(completed) else completed


class _ListPath(NamedTuple):
    """Stands for a list's path, for the items from `start` on."""

    path: Any
    start: int

    @property
    def key(self) -> Any:
        return self.path.key

    def add_key(self, index: int, typename: None) -> Any:
        return self.path.add_key(self.start + index, typename)


class StrawberryExecutor(SlicedExecutor, StrawberryGraphQLCoreExecutionContext):
    """strawberry's own executor, in slices of time."""


class ShortcutExecutor(SlicedExecutor):
    """An executor that first offers each object to a `shortcut`, which raises to decline it."""

    shortcut: Callable[[Any, Selected, Any, Any], Any] | None = None

    def complete_selection(self, *arguments: Any) -> Any:
        if self.shortcut:
            type_, selected, info, _, value, _ = arguments
            # Resolvers below the root only read, so it is safe to run them a second time.
            with suppress(Exception):
                return self.shortcut(type_, selected, value, info.context)
        return super().complete_selection(*arguments)

    def execute_event(self, value: Any) -> Any:
        """The result, or an awaitable of it, for one value that a subscription yielded."""
        executor = cast(TidyExecutor, self.build_per_event_executor(value))
        return executor.execute_operation(serially=False)

    def close(self) -> None:
        """Breaks its reference cycle: once it is old, only a rare full collection would."""
        del self.async_helpers
