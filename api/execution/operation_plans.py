"""The plans of one operation."""

from typing import Any, cast

from graphql import BREAK, DocumentNode, GraphQLObjectType, Visitor, visit

from api.common.context import Context
from api.execution.planner import NeverPlain, NotPlain, Plan, Planner, context_only
from api.library_internals import FieldCollector, Selected
from infra.scheduling.slices import pause_point


class OperationPlans:
    """Makes each plan when it is first needed, and keeps it.

    `lone_root` is the operation's only root field and its selection, if it has just one.
    """

    def __init__(self, collector: FieldCollector) -> None:
        self._planner = Planner(collector)
        self._plans: dict[tuple[int, ...], Plan | None] = {}
        kind = collector.operation.operation
        root = cast(GraphQLObjectType, collector.schema.get_root_type(kind))
        (self._key, selected), *others = collector.root_fields(root).items()
        field = root.fields.get(selected[0].node.name.value)
        self.lone_root = (field, selected) if field and not others else None

    def complete(self, type_: Any, fields: Selected, value: Any, context: Context) -> Any:
        """The JSON value of these fields. Raises if the value needs the ordinary executor."""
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
        field, selected = self.lone_root
        return {self._key: self.complete(field.type, selected, payload, context)}


def can_be_planned(document: DocumentNode) -> bool:
    """False for a document with @skip or @include, whose fields differ between requests."""

    class Search(Visitor):
        found = False

        def enter_field(self, *_: Any) -> None:
            pause_point()

        def enter_directive(self, *_: Any) -> Any:
            self.found = True
            return BREAK

    search = Search()
    visit(document, search)
    return not search.found
