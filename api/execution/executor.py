"""graphql-core's executor, taking a plan's shortcut wherever there is one."""

from contextlib import suppress
from typing import Any, NamedTuple, cast

from graphql import (
    BREAK,
    DocumentNode,
    ExecutionResult,
    Executor,
    GraphQLObjectType,
    GraphQLOutputType,
    GraphQLResolveInfo,
    Visitor,
    visit,
)
from graphql.execution import VariableValues
from graphql.execution.collect_fields import FieldDetailsList, collect_fields, collect_subfields
from graphql.pyutils import Path

from api.context import Context, Info
from api.execution.plans import NeverPlain, NotPlain, Plan, Planner


class _ContextOnly(NamedTuple):
    """All that a resolver below the root uses of its `info`."""

    context: Context


class Plans:
    """The plans of one operation, each made when it is first needed."""

    def __init__(self, executor: Executor[Any]) -> None:
        schema, fragments, operation = executor.schema, executor.fragments, executor.operation
        no_variables = VariableValues({}, {})

        def subfields(parent: GraphQLObjectType, fields: FieldDetailsList) -> dict[str, Any]:
            found = collect_subfields(schema, fragments, no_variables, operation, parent, fields)
            return found.grouped_field_set

        self._planner = Planner(schema, subfields)
        self._plans: dict[tuple[int, ...], Plan | None] = {}
        self._root = cast(GraphQLObjectType, schema.get_root_type(operation.operation))
        self._root_fields = collect_fields(schema, fragments, no_variables, self._root, operation)[
            0
        ]

    def complete(self, type_: Any, fields: FieldDetailsList, value: Any, context: Context) -> Any:
        """Raises if the value needs the ordinary executor."""
        key = (id(type_), *[id(field.node) for field in fields])
        try:
            if key not in self._plans:
                self._plans[key] = self._planner.plan(type_, fields)
            if plan := self._plans[key]:
                return plan(value, cast(Info, _ContextOnly(context)))
        except NeverPlain:
            self._plans[key] = None
        raise NotPlain

    def complete_payload(self, payload: Any, context: Context) -> dict[str, Any]:
        """The data for what a subscription yielded. Raises, as `complete` does."""
        ((key, fields),) = self._root_fields.items()
        type_ = self._root.fields[fields[0].node.name.value].type
        return {key: self.complete(type_, fields, payload, context)}


class PlannedExecutor(Executor[Any]):
    plans: Plans | None = None

    def complete_value(
        self,
        return_type: GraphQLOutputType,
        field_details_list: FieldDetailsList,
        info: GraphQLResolveInfo[Any],
        path: Path,
        result: Any,
        position_context: Any,
    ) -> Any:
        if self.plans and field_details_list[0].node.selection_set:
            # Resolvers below the root only read, so it is safe to run them a second time.
            with suppress(Exception):
                return self.plans.complete(return_type, field_details_list, result, info.context)
        return super().complete_value(
            return_type, field_details_list, info, path, result, position_context
        )

    def execute_payload(self, payload: Any) -> Any:
        """The result, or an awaitable of it, for what a subscription yielded."""
        if self.plans:
            with suppress(Exception):
                return ExecutionResult(self.plans.complete_payload(payload, self.context_value))
        return self.build_per_event_executor(payload).execute_operation(serially=False)


def can_be_planned(document: DocumentNode) -> bool:
    """With @skip or @include, the fields differ from one request to the next."""

    class Search(Visitor):
        found = False

        def enter_directive(self, *_: Any) -> Any:
            self.found = True
            return BREAK

    search = Search()
    visit(document, search)
    return not search.found
