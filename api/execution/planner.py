"""Plans: functions that work out a selection's fields once, and then only fetch values.

graphql-core spends some microseconds on each field, in finding out again what never changes for a
document. A plan handles the plain case alone. At anything else (an error, a null where none may be,
a value to await, a very large one) it gives up, and graphql-core completes that value.
"""

from collections.abc import Callable
from contextlib import suppress
from inspect import iscoroutine
from typing import Any, Final, NoReturn, TypeAlias, cast

from graphql import (
    GraphQLBoolean,
    GraphQLEnumType,
    GraphQLID,
    GraphQLInt,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLScalarType,
    GraphQLString,
    get_nullable_type,
    is_introspection_type,
)
from msgspec import Struct

from api.common.context import Context, Info
from api.library_internals import FieldCollector, Selected, bare_resolver, python_class, python_enum

Plan: TypeAlias = Callable[[Any, Any], Any]  # takes a value, and what `context_only` gives
Otherwise: TypeAlias = Callable[[Any], Any]
# A field's key, its resolver, whether that takes `info`, the class of values that are already
# JSON, and the plan for any other. A plain tuple, since only those are unpacked quickly.
_Step: TypeAlias = tuple[str, Callable[..., Any], bool, type | None, Plan]

MOST_FIELDS: Final = 3000  # of one value. A larger one is completed in parts, between turns

AS_THEY_ARE: Final[dict[object, type]] = {GraphQLString: str, GraphQLID: str, GraphQLBoolean: bool}
INT_RANGE: Final = range(-(2**31), 2**31)


class NotPlain(Exception):
    """This value needs the ordinary executor."""


class NeverPlain(NotPlain):
    """This selection needs the ordinary executor, whatever the value.

    It has a field with arguments, with extensions, or with an asynchronous resolver.
    """


class _ContextOnly(Struct):
    context: Context
    fields_left: int = MOST_FIELDS


def context_only(context: Context) -> Info:
    """An `info` with all that our resolvers use of it."""
    return cast(Info, _ContextOnly(context))


class Planner:
    """Makes the plans of one operation."""

    def __init__(self, collector: FieldCollector) -> None:
        self._schema = collector.schema
        self._subfields = collector.subfields

    def plan(self, type_: Any, fields: Selected) -> Plan:
        """A function from a resolver's value to the JSON value of `fields`."""
        nullable: Any = get_nullable_type(type_)
        otherwise = _give_up if isinstance(type_, GraphQLNonNull) else _null_or_give_up
        if isinstance(nullable, GraphQLList):
            return _list(self.plan(nullable.of_type, fields), otherwise)
        if isinstance(nullable, GraphQLEnumType):
            return _enum(nullable, otherwise)
        if isinstance(nullable, GraphQLScalarType):
            return _scalar(nullable, otherwise)
        return self._object(nullable, fields, otherwise)

    def _object(self, type_: Any, fields: Selected, otherwise: Otherwise) -> Plan:
        is_concrete = isinstance(type_, GraphQLObjectType)
        possible = [type_] if is_concrete else self._schema.get_possible_types(type_)
        types = {_class_of(each): each for each in possible}
        # Filled for the classes that turn up, so a plan is never larger than its answers.
        steps_by_class: dict[type, list[_Step]] = {}

        def complete(value: Any, info: _ContextOnly) -> Any:
            steps = steps_by_class.get(type(value))
            if steps is None:
                if type(value) not in types:
                    return otherwise(value)
                steps = steps_by_class[type(value)] = self._steps(types[type(value)], fields)
            info.fields_left -= len(steps)
            if info.fields_left < 0:
                raise NotPlain
            answer = {}
            for key, fetch, takes_info, as_it_is, plan in steps:
                found = fetch(value, info=info) if takes_info else fetch(value)
                answer[key] = found if type(found) is as_it_is else plan(found, info)
            return answer

        return complete

    def _steps(self, parent: GraphQLObjectType, fields: Selected) -> list[_Step]:
        subfields = self._subfields(parent, fields)
        return [self._step(parent, key, details) for key, details in subfields.items()]

    def _step(self, parent: GraphQLObjectType, key: str, fields: Selected) -> _Step:
        node = fields[0].node
        if node.name.value == "__typename":
            return key, lambda _: parent.name, False, str, self.plan(GraphQLString, fields)
        field = parent.fields[node.name.value]
        resolver = bare_resolver(field)
        if node.arguments or resolver is None or resolver.is_async:
            raise NeverPlain
        as_it_is = AS_THEY_ARE.get(get_nullable_type(field.type))
        return key, resolver.function, resolver.takes_info, as_it_is, self.plan(field.type, fields)


def _class_of(type_: GraphQLObjectType) -> type:
    if is_introspection_type(type_):
        raise NeverPlain
    return python_class(type_)


def _list(item: Plan, otherwise: Otherwise) -> Plan:
    def complete(value: Any, info: Info) -> Any:
        return [item(each, info) for each in value] if type(value) is list else otherwise(value)

    return complete


def _enum(type_: Any, otherwise: Otherwise) -> Plan:
    enum = python_enum(type_)
    if enum is None:
        raise NeverPlain
    names = {id(member): type_.coerce_output_value(member) for member in enum}
    return lambda value, info: names.get(id(value)) or otherwise(value)


def _scalar(type_: GraphQLScalarType, otherwise: Otherwise) -> Plan:
    if as_it_is := AS_THEY_ARE.get(type_):
        return lambda value, info: value if type(value) is as_it_is else otherwise(value)
    if type_ is GraphQLInt:
        return lambda n, info: n if type(n) is int and n in INT_RANGE else otherwise(n)

    def complete(value: Any, info: Info) -> Any:
        if value is not None:
            with suppress(Exception):
                return type_.coerce_output_value(value)
        return otherwise(value)

    return complete


def _null_or_give_up(value: Any) -> None:
    if value is not None:
        _give_up(value)


def _give_up(value: Any) -> NoReturn:
    if iscoroutine(value):
        value.close()
    raise NotPlain
