"""GraphQL over WebSocket, in the graphql-transport-ws protocol."""

import asyncio
from contextlib import aclosing, suppress

import msgspec
from graphql import OperationType
from starlette.websockets import WebSocket, WebSocketDisconnect

from api.context import Context
from api.execution.engine import SubscriptionFailed
from api.execution.errors import RequestError
from api.transport.gateway import Gateway, GraphQLRequest, bearer_token


async def serve_websocket(socket: WebSocket) -> None:
    gateway: Gateway = socket.app.state.gateway
    await socket.accept("graphql-transport-ws")
    token = None
    running: dict[str, asyncio.Task[None]] = {}

    async def run(id: str, request: GraphQLRequest) -> None:
        name = msgspec.json.encode(id).decode()
        context = Context(gateway.services, token)
        try:
            operation = gateway.admit(request)
            arguments = (operation, request.variables or {}, context)
            if operation.definition.operation is OperationType.SUBSCRIPTION:
                async with aclosing(gateway.engine.subscribe(*arguments)) as answers:
                    async for answer in answers:
                        await socket.send_text(f'{{"id":{name},"type":"next","payload":{answer}}}')
            else:
                answer = await gateway.engine.execute(*arguments)
                await socket.send_text(f'{{"id":{name},"type":"next","payload":{answer}}}')
            await socket.send_text(f'{{"id":{name},"type":"complete"}}')
        except (RequestError, SubscriptionFailed) as error:
            await socket.send_json({"id": id, "type": "error", "payload": error.errors})
        except WebSocketDisconnect:
            pass
        finally:
            running.pop(id, None)

    try:
        with suppress(WebSocketDisconnect):
            while True:
                message = msgspec.json.decode(await socket.receive_text())
                match message["type"]:
                    case "connection_init":
                        token = bearer_token((message.get("payload") or {}).get("authorization"))
                        await socket.send_text('{"type":"connection_ack"}')
                    case "ping":
                        await socket.send_text('{"type":"pong"}')
                    case "subscribe":
                        request = msgspec.convert(message["payload"], GraphQLRequest)
                        running[message["id"]] = asyncio.create_task(run(message["id"], request))
                    case "complete" if message["id"] in running:
                        running[message["id"]].cancel()
    finally:
        for task in list(running.values()):
            task.cancel()
