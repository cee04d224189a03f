"""The GraphQL that the client's methods send."""

from typing import Final

MATCH_FIELDS: Final = """
    rules length maxPlayers rated turnSeconds players { name isBot }
    board {
        phase deadline isLastTurn pileSize
        topRow { card { code points } markedBy }
        bottomRow { card { code points } markedBy }
        supply { color count }
        seats { number points hasLeft cards { code points } dice { code color status face } }
        legalMoves { notation kind }
    }
    standings { seat rank points dice player { id name } }
"""
EVENT_FIELDS: Final = "__typename at description"

_NEEDED: Final = "id status version players { id } board { turn activeSeat }"
_REFUSAL: Final = "refusal { code message retryAfterSeconds }"
_TOURNAMENT: Final = """{
    id title format status playerCount plannedRounds invitationCode nextRoundAt awaitsOrganizer
    standings(first: 100) { nodes { rank score status isDisqualified player { id name } } }
}"""

TOURNAMENT: Final = f"query($id: ID!) {{ tournament(id: $id) {_TOURNAMENT} }}"
STANDINGS_CSV: Final = "query($id: ID!) { tournament(id: $id) { standingsCsv } }"
ROUNDS: Final = """
    subscription($id: ID!) { tournamentUpdates(tournamentId: $id) { id status rounds { number } } }
"""
MY_MATCHES: Final = "{ myActiveMatches(first: 100) { nodes { id tournament { id } } } }"
ME: Final = "{ me { id } }"
EVENT_TYPES: Final = """
    query($id: ID!, $after: Int!) {
        match(id: $id) { version events(after: $after) { __typename } }
    }
"""


def sign_in(mutation: str) -> str:
    return _mutation(mutation, "token player { id }")


def command(mutation: str, match_fields: str) -> str:
    return _mutation(mutation, f"match {_match(match_fields)}")


def tournament_command(mutation: str) -> str:
    return _mutation(mutation, f"tournament {_TOURNAMENT}")


def match(match_fields: str) -> str:
    return f"query($id: ID!) {{ match(id: $id) {_match(match_fields)} }}"


def lobbies(match_fields: str) -> str:
    return f"query($first: Int!) {{ lobbies(first: $first) {{ nodes {_match(match_fields)} }} }}"


def updates(match_fields: str) -> str:
    return f"subscription($id: ID!) {{ matchUpdates(matchId: $id) {_match(match_fields)} }}"


def notifications(match_fields: str) -> str:
    return f"subscription {{ myNotifications {{ kind match {_match(match_fields)} }} }}"


def events(event_fields: str) -> str:
    field = f"matchEvents(matchId: $id, after: $after) {{ version {event_fields} }}"
    return f"subscription($id: ID!, $after: Int!) {{ {field} }}"


def feed(event_fields: str) -> str:
    selection = f"cursor match {{ id }} event {{ version {event_fields} }}"
    field = f"events(after: $after, types: $types) {{ {selection} }}"
    return f"subscription($after: String, $types: [EventType!]) {{ {field} }}"


def _match(fields: str) -> str:
    return f"{{ {_NEEDED} {fields} }}"


def _mutation(name: str, selection: str) -> str:
    field = f"payload: {name}(input: $input) {{ {selection} {_REFUSAL} }}"
    return f"mutation($input: {name[:1].upper()}{name[1:]}Input!) {{ {field} }}"
