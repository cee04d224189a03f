"""The base of every immutable value in the domain."""

from msgspec import Struct


class Value(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    """An immutable struct that compares by its fields, and is stored with names in camelCase."""
