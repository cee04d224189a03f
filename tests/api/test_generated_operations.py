"""Whatever is asked, the answer is data, a refusal, or an error that blames the request."""

import json
import logging
import os
import re
from itertools import count
from random import Random

from api.execution.errors import ErrorCode
from domain.reasons import RefusalCode
from tests.support.api import Game
from tests.support.operations import GRAPHQL, Generated
from tests.support.stored import save
from tests.support.table import Table
from tests.support.waiting import eventually

# For a longer search: CIUB_TEST_ROUNDS=20 pytest tests/api/test_generated_operations.py
ROUNDS = int(os.environ.get("CIUB_TEST_ROUNDS", 1))
AWKWARD_PER_VALUE = 1
CLIENTS_FAULT = {*RefusalCode, *ErrorCode} - {ErrorCode.INTERNAL, ErrorCode.UNAVAILABLE}

LIKELY = {
    "String": ["text"],
    "Int": [2],
    "Float": [0.5],
    "Boolean": [True, False],
    "DateTime": ["2026-01-01T12:00:00Z", "2100-01-01T00:00:00Z"],
    "after: String": [None],
    "after: Int": [0, 3],
    "version": [1, 2],
    "seat": [0, 1],
    "minMatches": [1],
    "turnSeconds": [600],
    "waitSeconds": [0],
    "password": [None],  # hashing one is slow; the awkward values still get there
    "expectedVersion": [None],
    "requestId": [None],
    "moves": ["mark A1", "roll", "resign"],
    "move": ["roll", "resign", "keep white1"],
    "card": ["A1", "B2"],
    **{name: ["white1", "pink1"] for name in ("die", "dice", "target")},
}


class World:
    """Finished matches to read, and for each operation a new player with matches to act on."""

    def __init__(self, server):
        self.server, self.numbers = server, count()
        self.regulars = [server.register(name) for name in ("Ada", "Bo")]
        self.players = [player.id for player in self.regulars]
        tables = [Table.started(n, players=self.players).play_randomly(30) for n in range(3)]
        for table in tables:
            table.play("resign")
        save(server.services.store, *tables)
        self.finished = tables[0].id
        self.playing = Game(self.regulars).id
        eventually(
            lambda: self.regulars[0].query("{ leaderboard { nodes { rank } } }")["leaderboard"][
                "nodes"
            ]
        )

    def cast(self, root):
        """Who asks, and the values that mean something to them."""
        caller, matches = self.regulars[0], [self.finished, self.finished, self.playing]
        name = "Ada"
        if root is GRAPHQL.mutation_type:
            caller = self.server.register(f"Player {next(self.numbers)}")
            name = f"Player {next(self.numbers)}"
            matches = [caller.must("createMatch")["id"], Game([caller, self.regulars[1]]).id]
        known = {"matchId": matches, "id": [*matches, *self.players], "ID": self.players}
        return caller, {**LIKELY, **known, "name": [name]}


def answers(socket, id, query, variables):
    """Of a subscription, only what comes at once."""
    socket.start(id, query, **variables)
    last = id
    if query.startswith("subscription"):
        socket.start(last := f"after {id}", "{ lobbies(first: 1) { __typename } }")
    received = []
    while (message := socket.receive())["type"] == "next" or message["id"] != last:
        received += [message] if message["id"] == id else []
    if last != id:
        socket.raw.send(json.dumps({"type": "complete", "id": id}))
    return [*received, message]


def errors_in(messages):
    for message in messages:
        payload = message.get("payload", {})
        yield from payload if message["type"] == "error" else payload.get("errors", ())


def share_of(kind, roots):
    """Each database gets every other field, and in the next round the rest."""
    fields = [(root, name) for root in roots for name in root.fields]
    return [(n, *each) for n in range(ROUNDS) for each in fields[(n + (kind == "sqlite")) % 2 :: 2]]


def test_no_generated_operation_fails_inside_the_server(server, caplog):
    world, ids = World(server), map(str, count())
    roots = GRAPHQL.query_type, GRAPHQL.subscription_type, GRAPHQL.mutation_type
    kind = server.database_url.partition(":")[0]  # each kind of database gets other operations
    faults, tried, answered = {}, 0, 0
    for round, root, name in share_of(kind, roots):
        caller, likely = world.cast(root)
        operation = Generated(root, name, Random(f"{name} {round} {kind}"), likely)
        with caller.socket(max_size=None) as socket:

            def ask(variables, socket=socket, operation=operation, name=name):
                messages = answers(socket, next(ids), operation.query, variables)
                for error in errors_in(messages):
                    code = error["extensions"]["code"]
                    if code not in CLIENTS_FAULT or code == ErrorCode.GRAPHQL_VALIDATION_FAILED:
                        changed = {
                            k: v for k, v in variables.items() if v != operation.variables[k]
                        }
                        faults[name, error.get("path", [name])[-1]] = ascii((changed, error))[:400]
                return messages

            def vary(cursors=(), operation=operation):
                for variables in operation.variations(AWKWARD_PER_VALUE, cursors):
                    ask(variables)

            if root is GRAPHQL.mutation_type:  # first, since success may end the match or the token
                vary()
            messages = ask(operation.variables)
            if root is not GRAPHQL.mutation_type:
                vary(sorted(set(re.findall(r'"endCursor": "([\w-]+)"', json.dumps(messages)))))
        tried, answered = tried + 1, answered + (not any(errors_in(messages)))
    assert faults == {}
    assert [
        record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR
    ] == []
    assert answered > 0.7 * tried, "too few operations reach their resolvers to show anything"
