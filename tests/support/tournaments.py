"""A tournament, run through the API."""

from tests.support.waiting import eventually

PAYLOAD = "refusal { code reason } tournament { id status }"
WHOLE = """
    status cancelReason plannedRounds commitment seed
    standings(first: 100) { nodes { rank score opponentsScore points status player { id } } }
    rounds { number byes { id } matches(first: 100) { nodes { id status players { id } } } }
"""


def registered(server, count):
    return [server.register(f"Player {number}") for number in range(count)]


class Contest:
    """The organiser creates it, and the players join, each with their id as entropy."""

    def __init__(self, organizer, players=(), **terms):
        self.organizer, self.players = organizer, {player.id: player for player in players}
        payload = organizer.mutate("createTournament", PAYLOAD, **{"length": "SHORT", **terms})
        assert payload["refusal"] is None, payload["refusal"]
        self.id = payload["tournament"]["id"]
        for player in players:
            self.must(player, "joinTournament", entropy=player.id)

    def refusal(self, caller, mutation, /, **input):
        refusal = caller.mutate(mutation, PAYLOAD, tournamentId=self.id, **input)["refusal"]
        return refusal and refusal["reason"]

    def must(self, caller, mutation, /, **input):
        assert (reason := self.refusal(caller, mutation, **input)) is None, reason

    def start(self):
        self.must(self.organizer, "startTournament")
        return self

    def read(self, selection=WHOLE, caller=None):
        document = f"query($id: ID!) {{ tournament(id: $id) {{ {selection} }} }}"
        return (caller or self.organizer).query(document, id=self.id)["tournament"]

    def round(self, number):
        """Once it is there: each match's players by its id, and the byes."""
        fields = "byes { id } matches(first: 100) { nodes { id players { id } } }"
        selection = f"round(number: {number}) {{ {fields} }}"
        found = eventually(lambda: self.read(selection)["round"])
        tables = {m["id"]: self._callers(m["players"]) for m in found["matches"]["nodes"]}
        return tables, self._callers(found["byes"])

    def play_round(self, number):
        """At each table, the player who joined first wins, and the last resigns first."""
        tables, _ = self.round(number)
        for match_id, table in tables.items():
            for loser in sorted(table, key=list(self.players.values()).index)[:0:-1]:
                loser.must("resign", matchId=match_id)
        return tables

    def play_out(self):
        for number in range(self.start().read("plannedRounds")["plannedRounds"]):
            self.play_round(number + 1)
        return self.once("FINISHED")

    def once(self, status):
        eventually(lambda: self.read("status")["status"] == status)
        return self.read()

    def column(self, name):
        """One figure of the standings, in the order of joining."""
        found = self.read(f"standings(first: 100) {{ nodes {{ {name} player {{ id }} }} }}")
        lines = {each["player"]["id"]: each for each in found["standings"]["nodes"]}
        return [lines[id][name] for id in self.players if id in lines]

    def _callers(self, players):
        return [self.players[each["id"]] for each in players]
