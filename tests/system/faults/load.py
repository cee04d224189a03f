"""Tables at which one match follows another, each with a spectator."""

import random
import threading

PLAYERS = 5
TABLES = 6


class Load:
    def __init__(self, clients, seed):
        self._clients = clients
        self._players = [
            clients.replicas[number % 2].register(f"Player {number}") for number in range(PLAYERS)
        ]
        self._enough = threading.Event()
        for number in range(TABLES):
            clients.in_thread(self._play_matches, random.Random(f"{seed} {number}"))

    def finish(self):
        """Ends every match, and waits until its spectator has seen that."""
        self._enough.set()
        self._clients.wait_for_threads()

    def _play_matches(self, chance):
        while not self._enough.is_set():
            self._play_match(chance)

    def _play_match(self, chance):
        """Most end by resigning, so that there are many starts and many results."""
        command = self._clients.command
        host, *guests = seats = chance.sample(self._players, chance.choice([2, 2, 3]))
        match = command(chance, host, "createMatch", length="SHORT")
        self._clients.watch(match["id"])
        for guest in guests:
            command(chance, guest, "joinMatch", matchId=match["id"])
        match = command(chance, host, "startMatch", matchId=match["id"])
        moves_left = chance.choice([5, 10, 20, 40, 1000])
        while match["status"] == "PLAYING":
            legal = [move["notation"] for move in match["board"]["legalMoves"]]
            claims = [move for move in legal if move.startswith("claim")]
            moves_left -= 1
            gives_up = moves_left < 0 or self._enough.is_set()
            move = "resign" if gives_up else chance.choice(claims or legal)
            mover = seats[match["board"]["activeSeat"]]
            match = command(chance, mover, "playMove", matchId=match["id"], move=move)
