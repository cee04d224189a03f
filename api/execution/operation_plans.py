"""The plans of one operation."""

from contextlib import suppress
from functools import cached_property
from typing import Any, Final, cast

import msgspec
from graphql import GraphQLObjectType

from api.common.context import Context
from api.execution.planner import NeverPlain, NotPlain, Plan, Planner, context_only
from api.library_internals import FieldCollector, Selected

_encode: Final = msgspec.json.Encoder().encode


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

    def answer(self, payload: Any, context: Context) -> bytes | None:
        """The JSON answer with this value in the operation's only field, if a plan can give it."""
        if self._root_plan is None:
            return None
        try:
            data = self._root_plan(payload, context_only(context))
        except NeverPlain:
            self._root_plan = None
        except Exception:
            pass
        else:
            return _encode({"data": {self._key: data}})
        return None

    @cached_property
    def _root_plan(self) -> Plan | None:
        with suppress(NeverPlain):
            if self.lone_root:
                return self._planner.plan(self.lone_root[0].type, self.lone_root[1])
        return None
