"""Parsing and validating a document once, however often it is sent."""

from dataclasses import dataclass

from cachetools import LRUCache
from graphql import (
    DocumentNode,
    GraphQLError,
    GraphQLSchema,
    OperationDefinitionNode,
    get_operation_ast,
    parse,
    validate,
)

from api.execution.errors import RequestError
from api.limits.limits import Limits


@dataclass(frozen=True, eq=False)
class Operation:
    """One valid operation. The same text gives the same object, so others can cache by it."""

    document: DocumentNode
    definition: OperationDefinitionNode
    name: str | None


class Documents:
    def __init__(self, schema: GraphQLSchema, limits: Limits) -> None:
        self._schema = schema
        self._limits = limits
        self._valid: LRUCache[tuple[str, str | None], Operation] = LRUCache(512)

    def prepare(self, query: str, name: str | None = None) -> Operation:
        """Raises `RequestError`."""
        operation = self._valid.get((query, name))
        if operation is None:
            operation = self._valid[query, name] = self._check(query, name)
        return operation

    def _check(self, query: str, name: str | None) -> Operation:
        try:
            document = parse(query)
        except GraphQLError as error:
            raise RequestError("GRAPHQL_PARSE_FAILED", [error]) from None
        if errors := validate(self._schema, document):
            raise RequestError("GRAPHQL_VALIDATION_FAILED", errors)
        definition = get_operation_ast(document, name)
        if definition is None:
            raise RequestError("BAD_REQUEST", [GraphQLError("operationName names no operation")])
        return Operation(document, definition, name)
