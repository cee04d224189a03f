"""GraphQL over HTTP."""

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from api.context import Context
from api.execution.errors import RequestError
from api.transport.gateway import Gateway, GraphQLRequest, bearer_token


async def serve_http(request: Request) -> Response:
    gateway: Gateway = request.app.state.gateway
    context = Context(gateway.services, bearer_token(request.headers.get("authorization")))
    try:
        body = msgspec.json.decode(await request.body(), type=GraphQLRequest)
        answer = await gateway.engine.execute(gateway.admit(body), body.variables or {}, context)
    except msgspec.DecodeError as error:
        return JSONResponse({"errors": [{"message": str(error)}]}, 400)
    except RequestError as error:
        return JSONResponse({"errors": error.errors})
    return Response(answer, media_type="application/json")
