"""Outside clients play a whole match over real HTTP, while a spectator follows by WebSocket."""

import asyncio

from gql import Client, GraphQLRequest
from gql.transport.httpx import HTTPXAsyncTransport
from gql.transport.websockets import WebsocketsTransport

from tests.support.api import Game

TURN = "match { id status version board { activeSeat legalMoves { notation } } } refusal { code }"
PLAY = GraphQLRequest(
    f"mutation($input: PlayMoveInput!) {{ playMove(input: $input) {{ {TURN} }} }}"
)
EVENTS = GraphQLRequest("""
    subscription($id: ID!) { matchEvents(matchId: $id) {
        __typename version ... on MatchFinished { standings { rank points player { name } } }
    } }
""")


async def watch(server, match_id):
    transport = WebsocketsTransport(server.url.replace("http", "ws") + "/graphql")
    async with Client(transport=transport) as session:
        request = GraphQLRequest(EVENTS, variable_values={"id": match_id})
        return [data["matchEvents"] async for data in session.subscribe(request)]


async def play_to_the_end(server, game):
    clients = [
        Client(
            transport=HTTPXAsyncTransport(
                f"{server.url}/graphql",
                headers={"Authorization": f"Bearer {player.token}"},
                timeout=60,
            ),
            execute_timeout=60,
        )
        for player in game.players
    ]
    sessions = [await client.connect_async() for client in clients]
    while game.match["status"] == "PLAYING":
        move = {"matchId": game.id, "move": game.random_move(), "expectedVersion": game.version}
        session = sessions[game.match["board"]["activeSeat"]]
        payload = (await session.execute(GraphQLRequest(PLAY, variable_values={"input": move})))[
            "playMove"
        ]
        assert payload["refusal"] is None
        game.match = payload["match"]
    for client in clients:
        await client.close_async()


def test_gql_clients_play_a_match_while_a_spectator_sees_every_event(server):
    names = ["Ada", "Bo"]
    game = Game([server.register(name) for name in names], rules="DESIGNER")

    async def both():
        return (await asyncio.gather(watch(server, game.id), play_to_the_end(server, game)))[0]

    seen = asyncio.run(both())

    assert [event["version"] for event in seen] == list(range(1, game.version + 1))
    assert [each["player"]["name"] for each in seen[-1]["standings"]] == names
    assert server.anonymous().match(game.id, "status verification { valid }") == {
        "status": "FINISHED",
        "verification": {"valid": True},
    }


def test_a_match_survives_kill_9(database_url, spawn):
    server = spawn(database_url)
    game = Game([server.register(name) for name in ("Ada", "Bo", "Cy", "Di")]).play_randomly(40)
    selection = "version fairness { head } board { seats { dice { code status face } } }"
    before = game.mover.match(game.id, selection)

    server.kill()
    server.start()

    assert game.mover.match(game.id, selection) == before
    game.play_randomly(20)
    for player in game.players[1:]:
        game.play("resign", player)
    assert game.players[0].match(game.id, "verification { valid }")["verification"]["valid"]
