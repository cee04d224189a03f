"""Plays many matches at once, on one subscription and with no polling."""

import argparse
import random
import secrets

from ciub import Client

# Only what this program reads: a smaller answer is a quicker one.
FIELDS = "board { legalMoves { notation kind } } standings { points player { name } }"


def choose(match):
    moves = match["board"]["legalMoves"]
    return random.choice([move for move in moves if move["kind"] == "CLAIM"] or moves)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("url", nargs="?", help="default: $CIUB_URL, or http://127.0.0.1:8000")
parser.add_argument("--matches", type=int, default=10, help="how many (default: 10)")
arguments = parser.parse_args()
if arguments.matches < 1:
    parser.error("--matches must be 1 or more")

with Client(arguments.url, match_fields=FIELDS) as client:
    client.register(f"Example {secrets.token_hex(4)}", is_bot=True)
    running = set()
    for _ in range(arguments.matches):
        lobby = client.create_match(max_players=2, length="SHORT", auto_start=True)
        running.add(client.add_bot(lobby, "MEDIUM")["id"])

    # While the opponent thinks in one match, this takes its turn in another.
    for match in client.turns():
        if client.is_my_turn(match):
            while client.is_my_turn(match):
                match = client.play(match, choose(match))
            continue
        points = {each["player"]["name"]: each["points"] for each in match["standings"] or []}
        print(match["id"], match["status"], points, flush=True)
        running.remove(match["id"])
        if not running:
            break
