"""A small installation with a bit of everything, to copy or back up and then use again."""

import httpx

from tests.support.api import Game
from tests.support.merkle import part_of, receipt

EVERYTHING = """
    query($live: ID!, $over: ID!) {
        me { id name }
        checkpoint { size root }
        lobbies { nodes { id } }
        live: match(id: $live) { version fairness { head } board { legalMoves { notation } } }
        over: match(id: $over) { status fairness { seed } verification { valid } }
    }
"""


def log_ids(server):
    return server.anonymous().query("{ logIds { logId } }")["logIds"]


class Installation:
    def __init__(self, server):
        self.ada = server.register("Áda 李", "a long password")
        players = [self.ada, server.register("Bo")]
        self.over = Game(players).play_randomly(3)
        self.over.play("resign")
        self.ada.must("createMatch")
        self.live = Game(players).play_randomly(3)
        self.mover = self.live.mover
        self.last = {"matchId": self.live.id, "move": self.live.random_move(), "requestId": "last"}
        self.last_answer = self.mover.mutate("playMove", **self.last)
        self.live.match = self.last_answer["match"]
        self.view = self._view(server)
        self.keys = self._keys(server)
        self.log_ids = log_ids(server)

    def check_at(self, server, losses=0):
        assert log_ids(server)[0:1] == self.log_ids and len(log_ids(server)) == 1 + losses
        assert self._view(server) == self.view
        assert self._keys(server) == self.keys
        assert self.mover.at(server).mutate("playMove", **self.last) == self.last_answer
        login = {"name": "Áda 李", "password": "a long password"}
        assert server.anonymous().mutate("logIn", "token", **login)["token"]

        self.live.players = [player.at(server) for player in self.live.players]
        self.live.play_randomly(5).play("resign")
        verification = self.ada.at(server).match(self.live.id, "verification { valid }")
        assert verification == {"verification": {"valid": True}}
        newest = self.ada.at(server).must("createMatch")["id"]
        assert {"id": newest} in self._view(server)["lobbies"]["nodes"]

    def _view(self, server):
        return self.ada.at(server).query(EVERYTHING, live=self.live.id, over=self.over.id)

    def _keys(self, server):
        """The one that signs, and all that are listed."""
        signer = part_of(receipt(server, self.over.id), 0)["kid"]
        return signer, httpx.get(f"{server.url}/.well-known/jwks.json").json()
