"""Offering the domain's enums in the schema."""

from enum import Enum

import strawberry
from strawberry.types.enum import StrawberryEnumDefinition


def publish_enum(enum: type[Enum], description: str, name: str = "", **values: str) -> None:
    """`values` describes each member by its name. The domain itself cannot import strawberry."""
    strawberry.enum(enum, name=name or enum.__name__, description=description)
    definition: StrawberryEnumDefinition = vars(enum)["__strawberry_definition__"]
    for value in definition.values:
        value.description = values[value.name]
