"""What every transport does with a request before it runs."""

from typing import Any

from msgspec import Struct

from api.execution.documents import Documents, Operation
from api.execution.engine import Engine
from api.schema import schema
from api.services import Services


class GraphQLRequest(Struct, rename="camel"):
    query: str
    operation_name: str | None = None
    variables: dict[str, Any] | None = None


class Gateway:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.engine = Engine(schema._schema)
        self._documents = Documents(schema._schema, services.limits)

    def admit(self, request: GraphQLRequest) -> Operation:
        return self._documents.prepare(request.query, request.operation_name)


def bearer_token(authorization: object) -> str | None:
    words = authorization.split() if isinstance(authorization, str) else []
    return words[1] if len(words) == 2 and words[0].lower() == "bearer" else None
