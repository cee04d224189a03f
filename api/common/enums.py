"""Publishing the enums of lower layers in the schema."""

from enum import Enum

import strawberry

from api.library_internals import describe_values


def publish_enum(enum: type[Enum], description: str, name: str = "", **values: str) -> None:
    """Makes a plain enum a GraphQL one. `values` describes each member by its name."""
    strawberry.enum(enum, name=name or enum.__name__, description=description)
    describe_values(enum, values)
