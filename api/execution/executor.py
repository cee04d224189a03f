"""graphql-core's executor, taking a plan's shortcut wherever there is one."""

from contextlib import suppress
from typing import Any, cast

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

from api.common.context import Context
from api.execution.plans import NeverPlain, NotPlain, Plan, Planner, context_only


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
        root = cast(GraphQLObjectType, schema.get_root_type(operation.operation))
        (self._key, details), *others = collect_fields(
            schema, fragments, no_variables, root, operation
        ).grouped_field_set.items()
        field = root.fields.get(details[0].node.name.value)
        self.lone_root = (field, details) if field and not others else None

    def complete(self, type_: Any, fields: FieldDetailsList, value: Any, context: Context) -> Any:
        """Raises if the value needs the ordinary executor."""
        key = (id(type_), *[id(field.node) for field in fields])
        try:
            if key not in self._plans:
                self._plans[key] = self._planner.plan(type_, fields)
            if plan := self._plans[key]:
                return plan(value, context_only(context))
        except NeverPlain:
            self._plans[key] = None
        raise NotPlain

    def complete_payload(self, payload: Any, context: Context) -> dict[str, Any]:
        """The data for the value of the operation's only field. Raises, as `complete` does."""
        if self.lone_root is None:
            raise NotPlain
        field, details = self.lone_root
        return {self._key: self.complete(field.type, details, payload, context)}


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

    def close(self) -> None:
        """Breaks its reference cycle: once it is old, only a rare full collection would."""
        del self.async_helpers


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
