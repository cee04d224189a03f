"""A shortcut through a selection: work out its fields once, then only fetch values.

graphql-core spends some microseconds on each field, in finding out again what never changes for a
document. A plan handles the plain case alone. At anything else (an error, a null where none may be,
a value to await) it gives up, and graphql-core completes that value as it always would.
"""

from collections.abc import Callable
from contextlib import suppress
from inspect import iscoroutine
from operator import attrgetter
from typing import Any, Final, NamedTuple, NoReturn, TypeAlias, cast

from graphql import (
    GraphQLBoolean,
    GraphQLEnumType,
    GraphQLID,
    GraphQLInt,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLScalarType,
    GraphQLSchema,
    GraphQLString,
    get_nullable_type,
    is_introspection_type,
)
from graphql.execution.collect_fields import FieldDetailsList
from strawberry.schema.schema_converter import GraphQLCoreConverter
from strawberry.types.field import StrawberryField

from api.common.context import Context, Info

Plan: TypeAlias = Callable[[Any, Info], Any]
Otherwise: TypeAlias = Callable[[Any], Any]
Subfields: TypeAlias = Callable[[GraphQLObjectType, FieldDetailsList], dict[str, FieldDetailsList]]

_INT_RANGE: Final = range(-(2**31), 2**31)


class NotPlain(Exception):
    """This value needs the ordinary executor."""


class NeverPlain(NotPlain):
    """This selection does: it has a field with arguments, or an asynchronous one."""


class _ContextOnly(NamedTuple):
    context: Context


def context_only(context: Context) -> Info:
    """An `info` with all that our resolvers use of it."""
    return cast(Info, _ContextOnly(context))


def definition_of(part: Any) -> Any:
    """strawberry's own record of a type or a field of the schema."""
    return part.extensions[GraphQLCoreConverter.DEFINITION_BACKREF]


class Planner:
    def __init__(self, schema: GraphQLSchema, subfields: Subfields) -> None:
        self._schema = schema
        self._subfields = subfields

    def plan(self, type_: Any, fields: FieldDetailsList) -> Plan:
        """From a resolver's value to the JSON value of `fields`."""
        nullable: Any = get_nullable_type(type_)
        otherwise = _give_up if isinstance(type_, GraphQLNonNull) else _null_or_give_up
        if isinstance(nullable, GraphQLList):
            return _list(self.plan(nullable.of_type, fields), otherwise)
        if isinstance(nullable, GraphQLEnumType):
            return _enum(nullable, otherwise)
        if isinstance(nullable, GraphQLScalarType):
            return _scalar(nullable, otherwise)
        return self._object(nullable, fields, otherwise)

    def _object(self, type_: Any, fields: FieldDetailsList, otherwise: Otherwise) -> Plan:
        is_concrete = isinstance(type_, GraphQLObjectType)
        possible = [type_] if is_concrete else self._schema.get_possible_types(type_)
        types = {_python_class(each): each for each in possible}
        # Filled for the classes that turn up, so a plan is never larger than its answers.
        steps_by_class: dict[type, list[tuple[str, Plan]]] = {}

        def complete(value: Any, info: Info) -> Any:
            steps = steps_by_class.get(type(value))
            if steps is None:
                if type(value) not in types:
                    return otherwise(value)
                steps = steps_by_class[type(value)] = self._steps(types[type(value)], fields)
            answer = {}
            for key, step in steps:
                answer[key] = step(value, info)
            return answer

        return complete

    def _steps(self, parent: GraphQLObjectType, fields: FieldDetailsList) -> list[tuple[str, Plan]]:
        subfields = self._subfields(parent, fields)
        return [(key, self._step(parent, details)) for key, details in subfields.items()]

    def _step(self, parent: GraphQLObjectType, fields: FieldDetailsList) -> Plan:
        """From an object to the JSON value of one of its fields."""
        node = fields[0].node
        if node.name.value == "__typename":
            return lambda source, info: parent.name
        field = parent.fields[node.name.value]
        definition: StrawberryField = definition_of(field)
        if node.arguments or definition.is_async or definition.extensions:
            raise NeverPlain
        complete = self.plan(field.type, fields)
        resolver = definition.base_resolver
        if resolver and not resolver.self_parameter:
            raise NeverPlain
        fetch: Any = resolver.wrapped_func if resolver else attrgetter(definition.python_name)
        if resolver and resolver.info_parameter:
            return lambda source, info: complete(fetch(source, info=info), info)
        return lambda source, info: complete(fetch(source), info)


def _python_class(type_: GraphQLObjectType) -> type:
    if is_introspection_type(type_):
        raise NeverPlain
    origin: type = definition_of(type_).origin
    return origin


def _list(item: Plan, otherwise: Otherwise) -> Plan:
    def complete(value: Any, info: Info) -> Any:
        return [item(each, info) for each in value] if type(value) is list else otherwise(value)

    return complete


def _enum(type_: Any, otherwise: Otherwise) -> Plan:
    if not hasattr(type_, "wrapped_cls"):
        raise NeverPlain
    enum = type_.wrapped_cls
    names = {id(member): type_.coerce_output_value(member) for member in enum}
    return lambda value, info: names.get(id(value)) or otherwise(value)


def _scalar(type_: GraphQLScalarType, otherwise: Otherwise) -> Plan:
    if type_ in (GraphQLString, GraphQLID):
        return lambda value, info: value if type(value) is str else otherwise(value)
    if type_ is GraphQLBoolean:
        return lambda value, info: value if type(value) is bool else otherwise(value)
    if type_ is GraphQLInt:
        return lambda n, info: n if type(n) is int and n in _INT_RANGE else otherwise(n)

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
