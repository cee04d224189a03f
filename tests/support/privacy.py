"""All that a stranger can be led to."""

import json

MATCH = "id title rematch { id title } rematchOf { id title } tournament { id title }"
EVERYTHING = f"""query($player: ID!) {{
    lobbies {{ nodes {{ {MATCH} }} }}
    matches {{ nodes {{ {MATCH} }} }}
    private: matches(private: true) {{ nodes {{ {MATCH} }} }}
    theirs: matches(playerId: $player) {{ totalCount nodes {{ {MATCH} }} }}
    results {{ nodes {{ match {{ {MATCH} }} }} }}
    voids {{ nodes {{ matchId }} }}
    checkpoint {{ size }}
    player(id: $player) {{ ratingHistory {{ nodes {{ matchId match {{ {MATCH} }} }} }} }}
    pair: matches(opponentId: $player) {{ totalCount nodes {{ id }} }}
    records {{ match {{ {MATCH} }} }}
    tournaments(first: 2) {{
        nodes {{ id title rounds {{ matches(first: 4) {{ nodes {{ id }} }} }} }}
    }}
    entered: tournaments(playerId: $player) {{ nodes {{ id title }} }}
}}"""


def seen_by(stranger, server, player):
    """As one text, in which to look for ids and titles."""
    answers = [
        stranger.query(EVERYTHING, player=player.id),
        stranger.query("{ resultLeaves { matchId } }"),
        stranger.query(f"{{ events(first: 1000) {{ nodes {{ match {{ {MATCH} }} }} }} }}"),
    ]
    return json.dumps(answers) + server.get("/records.ndjson").raise_for_status().text
