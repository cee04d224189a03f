"""Plays a bot of the server's, or a whole tournament: python examples/bot.py [URL [TOURNAMENT]]"""

import random
import secrets
import sys

from ciub import Client


def choose(match):
    """Claims a card when it can, and otherwise moves at random. The server knows the rules."""
    moves = match["board"]["legalMoves"]
    return random.choice([move for move in moves if move["kind"] == "CLAIM"] or moves)


def against_a_bot(client):
    lobby = client.create_match(max_players=2, length="SHORT")
    client.add_bot(lobby, "MEDIUM")
    client.start_match(lobby)
    print(f"Playing match {lobby['id']}")
    return client.turns(lobby)


def in_a_tournament(client, link):
    """The link of a private tournament has its invitation code."""
    entered = client.join_tournament(link, invitation_code=link, entropy=secrets.token_hex(8))
    print(f"Entered tournament {entered['id']}")
    return client.tournament_turns(entered)


with Client(sys.argv[1] if len(sys.argv) > 1 else None) as client:  # or $CIUB_URL
    client.register(f"Example {secrets.token_hex(4)}", is_bot=True)
    for match in in_a_tournament(client, sys.argv[2]) if sys.argv[2:] else against_a_bot(client):
        if match["status"] != "PLAYING":
            print(f"The match is {match['status']}")
            for place in sorted(match["standings"] or [], key=lambda place: place["rank"]):
                print(f"{place['rank']}. {place['player']['name']}: {place['points']} points")
        while client.is_my_turn(match):
            match = client.play(match, choose(match))
