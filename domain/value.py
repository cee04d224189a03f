"""The base of every immutable value in the domain."""

from msgspec import Struct


class Value(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    """Compares by its fields, and is spelled in camelCase wherever it is stored."""
