"""Building input objects without strawberry's inspection of every field on every call."""

from collections.abc import Mapping
from typing import Any

from graphql import GraphQLInputObjectType, GraphQLSchema, get_named_type, is_leaf_type

from api.execution.plans import definition_of


def build_flat_inputs_directly(schema: GraphQLSchema) -> None:
    """graphql-core has coerced scalars and enums, so only their names are left to change."""
    for type_ in schema.type_map.values():
        if not isinstance(type_, GraphQLInputObjectType):
            continue
        if all(is_leaf_type(get_named_type(field.type)) for field in type_.fields.values()):
            definition_of(type_).from_input = _builder(type_)


def _builder(type_: GraphQLInputObjectType) -> Any:
    names = {name: definition_of(field).python_name for name, field in type_.fields.items()}

    def build(cls: type, value: Mapping[str, Any], _: object) -> Any:
        return cls(**{names[name]: given for name, given in value.items()})

    return build
