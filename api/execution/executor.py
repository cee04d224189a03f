"""graphql-core's executor, taking a plan's shortcut wherever there is one."""

from contextlib import suppress
from typing import Any

import strawberry
from graphql import (
    BREAK,
    DocumentNode,
    Executor,
    GraphQLObjectType,
    GraphQLOutputType,
    GraphQLResolveInfo,
    Visitor,
    visit,
)
from graphql.execution import VariableValues
from graphql.execution.collect_fields import FieldDetailsList, collect_subfields
from graphql.pyutils import Path

from api.context import Info
from api.execution.plans import NeverPlain, NotPlain, Plan, Planner

_NO_FIELD: Any = None  # resolvers below the root use nothing of `info` but its context


class Plans:
    """The plans of one operation, each made when it is first needed."""

    def __init__(self, executor: Executor[Any]) -> None:
        schema, fragments, operation = executor.schema, executor.fragments, executor.operation

        def subfields(parent: GraphQLObjectType, fields: FieldDetailsList) -> dict[str, Any]:
            no_variables = VariableValues({}, {})
            found = collect_subfields(schema, fragments, no_variables, operation, parent, fields)
            return found.grouped_field_set

        self._planner = Planner(schema, subfields)
        self._plans: dict[tuple[int, ...], Plan | None] = {}

    def complete(self, type_: Any, fields: FieldDetailsList, value: Any, info: Info) -> Any:
        """Raises if the value needs the ordinary executor."""
        key = (id(type_), *[id(field.node) for field in fields])
        try:
            if key not in self._plans:
                self._plans[key] = self._planner.plan(type_, fields)
            if plan := self._plans[key]:
                return plan(value, info)
        except NeverPlain:
            self._plans[key] = None
        raise NotPlain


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
                context_only: Info = strawberry.Info(info, _field=_NO_FIELD)
                return self.plans.complete(return_type, field_details_list, result, context_only)
        return super().complete_value(
            return_type, field_details_list, info, path, result, position_context
        )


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
