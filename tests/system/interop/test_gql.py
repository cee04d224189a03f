import asyncio
from contextlib import AsyncExitStack
from pathlib import Path

from gql import Client, GraphQLRequest
from gql.transport.httpx import HTTPXAsyncTransport
from gql.transport.websockets import WebsocketsTransport

OPERATIONS = (Path(__file__).parent / "operations.graphql").read_text()


def request(name, **variables):
    return GraphQLRequest(OPERATIONS, operation_name=name, variable_values=variables)


async def must(session, name, **variables):
    answer = (await session.execute(request(name, **variables)))["answer"]
    assert answer["refusal"] is None
    return answer["match"]


async def play_and_follow(url, tokens):
    host_headers, guest_headers = ({"Authorization": f"Bearer {token}"} for token in tokens)
    transports = [
        HTTPXAsyncTransport(url, headers=host_headers, verify=False, timeout=60),
        WebsocketsTransport(url.replace("http", "ws", 1), init_payload=guest_headers),
    ]
    async with AsyncExitStack() as stack:
        host, guest = players = [
            await stack.enter_async_context(
                Client(transport=each, fetch_schema_from_transport=True, execute_timeout=60)
            )
            for each in transports
        ]
        id = (await must(host, "Create"))["id"]

        async def follow():
            events = guest.subscribe(request("Events", id=id))
            return [event["matchEvents"]["version"] async for event in events]

        following = asyncio.create_task(follow())
        await must(guest, "Join", id=id)
        match = await must(host, "Start", id=id)
        for _ in range(30):
            board = match["board"]
            move = board["legalMoves"][-1]["notation"]
            match = await must(players[board["activeSeat"]], "Play", id=id, move=move)
        return await must(guest, "Play", id=id, move="resign"), await following


def test_gql_plays_and_follows_a_match(sqlite_server):
    tokens = [sqlite_server.register(name).token for name in ("Ada", "Bo")]
    match, versions = asyncio.run(play_and_follow(f"{sqlite_server.url}/graphql", tokens))
    assert match["status"] == "FINISHED"
    assert versions == list(range(1, match["version"] + 1))
