"""Plays one match against a bot of the server's: python examples/bot.py [URL]"""

import random
import secrets
import sys

from ciub import Client


def choose(match):
    """Claims a card when it can, and otherwise moves at random. The server knows the rules."""
    moves = match["board"]["legalMoves"]
    return random.choice([move for move in moves if move["kind"] == "CLAIM"] or moves)


with Client(sys.argv[1] if len(sys.argv) > 1 else None) as client:  # or $CIUB_URL
    client.register(f"Example {secrets.token_hex(4)}", is_bot=True)
    lobby = client.create_match(max_players=2, length="SHORT")
    client.add_bot(lobby, "MEDIUM")
    client.start_match(lobby)
    print(f"Playing match {lobby['id']}")

    for match in client.turns(lobby):
        while client.is_my_turn(match):
            match = client.play(match, choose(match))

    print(f"The match is {match['status']}")
    for standing in sorted(match["standings"] or [], key=lambda standing: standing["rank"]):
        print(f"{standing['rank']}. {standing['player']['name']}: {standing['points']} points")
