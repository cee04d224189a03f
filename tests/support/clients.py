"""Matches played through the product's own client."""

from contextlib import contextmanager

from ciub import Client


@contextmanager
def seated(url, **options):
    """The client that is on turn, the one that waits, and their match, just started."""
    with Client(url, **options) as ada, Client(url, **options) as bob:
        ada.register("Ada")
        bob.register("Bob")
        match = ada.start_match(bob.join_match(ada.create_match(length="SHORT")))
        yield (ada, bob, match) if ada.is_my_turn(match) else (bob, ada, match)


def first_move(match):
    """A move that brings the end of the turn nearer."""
    moves = match["board"]["legalMoves"]
    return next((move for move in moves if move["kind"] in ("END", "KEEP", "ROLL")), moves[0])
