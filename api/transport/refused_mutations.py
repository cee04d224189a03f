"""Refusing every mutation of an operation, in the shape that it asked for, without running any."""

from collections.abc import Callable
from typing import Any

import msgspec
from graphql import GraphQLResolveInfo, GraphQLSchema, execute_sync, is_non_null_type

from api.common.refusals import Refusal
from api.execution.documents import Operation
from api.execution.errors import RequestError
from domain.refusals import Refused


def refuse_mutations(
    schema: GraphQLSchema, operation: Operation, variables: dict[str, Any], refused: Refused
) -> bytes:
    """The JSON answer in which each of the operation's mutations has this refusal.

    A payload is otherwise empty, since loading its match would be work as well.
    """
    payload = object()

    def resolve(
        usual: Callable[..., Any], parent: Any, info: GraphQLResolveInfo[None], **_: Any
    ) -> Any:
        if info.field_name == "__typename" or isinstance(parent, Refusal):
            return usual(parent, info)
        if parent is not payload:
            return payload
        if info.field_name == "refusal":
            return Refusal.of(refused)
        return [] if is_non_null_type(info.return_type) else None

    result = execute_sync(
        schema,
        operation.document,
        variable_values=variables,
        operation_name=operation.name,
        middleware=[resolve],
    )
    if result.errors:
        raise RequestError.of(refused)
    return msgspec.json.encode({"data": result.data})
