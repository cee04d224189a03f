"""A plain GraphQL caller for tests. It retries nothing and hides nothing."""

import json
import random
from contextlib import contextmanager

import httpx
from websockets.sync.client import connect

PAYLOAD = """
    refusal { code message }
    events { __typename version hash description }
    match {
        id status version players { id }
        board { activeSeat phase legalMoves { notation } }
    }
"""

_http = httpx.Client(timeout=60, verify=False, limits=httpx.Limits(max_keepalive_connections=0))


class Caller:
    def __init__(self, url, token=None, id=None):
        self.url, self.token, self.id = url, token, id

    def at(self, server):
        """The same player, at another replica."""
        return Caller(server.url, self.token, self.id)

    def post(self, document, /, **variables):
        """The whole answer, errors and all."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        body = {"query": document, "variables": variables}
        return _http.post(f"{self.url}/graphql", json=body, headers=headers).json()

    def query(self, document, /, **variables):
        answer = self.post(document, **variables)
        assert "errors" not in answer, answer["errors"]
        return answer["data"]

    def mutate(self, mutation, selection=PAYLOAD, /, **input):
        type_name = f"{mutation[0].upper()}{mutation[1:]}Input"
        document = (
            f"mutation($input: {type_name}!) {{ {mutation}(input: $input) {{ {selection} }} }}"
        )
        return self.query(document, input=input)[mutation]

    def must(self, mutation, /, **input):
        """The match after a mutation that has to succeed."""
        payload = self.mutate(mutation, **input)
        assert payload["refusal"] is None, payload["refusal"]
        return payload["match"]

    def match(self, match_id, selection):
        return self.query(f"query($id: ID!) {{ match(id: $id) {{ {selection} }} }}", id=match_id)[
            "match"
        ]

    def register(self, name, password=None, invite_code=None):
        selection = "token player { id } refusal { message }"
        code = {"inviteCode": invite_code} if invite_code else {}
        payload = self.mutate("register", selection, name=name, password=password, **code)
        assert payload["refusal"] is None, payload["refusal"]
        return Caller(self.url, payload["token"], payload["player"]["id"])

    @contextmanager
    def socket(self, **options):
        address = self.url.replace("http", "ws", 1) + "/graphql"
        with connect(address, subprotocols=["graphql-transport-ws"], proxy=None, **options) as raw:
            payload = {"authorization": f"Bearer {self.token}"} if self.token else {}
            raw.send(json.dumps({"type": "connection_init", "payload": payload}))
            assert json.loads(raw.recv(60))["type"] == "connection_ack"
            yield Socket(raw)

    @contextmanager
    def subscription(self, document, /, **variables):
        """An iterator over the values of the subscription's one field."""
        with self.socket() as socket:
            socket.start("1", document, **variables)
            yield socket.values()


class Socket:
    def __init__(self, raw):
        self.raw = raw

    def start(self, id, document, /, **variables):
        payload = {"query": document, "variables": variables}
        self.raw.send(json.dumps({"id": id, "type": "subscribe", "payload": payload}))

    def receive(self, timeout=60):
        while (message := json.loads(self.raw.recv(timeout)))["type"] in ("ping", "pong"):
            pass
        return message

    def values(self):
        while (message := self.receive())["type"] != "complete":
            assert message["type"] == "next" and "errors" not in message["payload"], message
            yield from message["payload"]["data"].values()


class Game:
    """A started match, played through the API by all of its players."""

    def __init__(self, players, seed=0, **options):
        self.players = list(players)
        self.random = random.Random(seed)
        host, *guests = self.players
        self.id = host.must("createMatch", **{"length": "SHORT", **options})["id"]
        code = host.match(self.id, "invitationCode") if options.get("private") else {}
        for guest in guests:
            guest.must("joinMatch", matchId=self.id, **code)
        self.match = host.must("startMatch", matchId=self.id)

    @property
    def version(self):
        return self.match["version"]

    @property
    def mover(self):
        return self.players[self.match["board"]["activeSeat"]]

    @property
    def waiter(self):
        return next(player for player in self.players if player is not self.mover)

    def play(self, move, player=None, **input):
        self.match = (player or self.mover).must("playMove", matchId=self.id, move=move, **input)
        return self.match

    def random_move(self):
        legal = [move["notation"] for move in self.match["board"]["legalMoves"]]
        return self.random.choice([move for move in legal if move.startswith("claim")] or legal)

    def play_randomly(self, moves=None):
        """That many moves, or to the end."""
        while self.match["status"] == "PLAYING" and moves != 0:
            self.play(self.random_move())
            moves = None if moves is None else moves - 1
        return self

    def end_turn(self):
        mover = self.mover
        while self.match["status"] == "PLAYING" and self.mover is mover:
            self.play_randomly(1)
        return self

    def until_turn_of(self, player):
        while self.mover is not player:
            self.end_turn()
        return self
