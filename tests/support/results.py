"""Finished matches, put straight into a database."""

import random
import uuid
from datetime import UTC, datetime, timedelta
from functools import cache

from sqlalchemy import insert

from ciub.simulation.demo_matches import DemoMatch, play_matches, store_match
from domain.match import commands
from domain.match.options import Options
from domain.match.versions import rulebook_of
from infra.database.tables import accounts
from tests.support.play import await_counted


def player_ids(count):
    return [str(uuid.UUID(int=0xABC000 + number, version=4)) for number in range(count)]


def add_accounts(store, players):
    rows = [
        {"id": id, "name": f"p{n}", "name_key": f"p{n}", "created_at": datetime.now(UTC)}
        for n, id in enumerate(players)
    ]
    with store.database.writing() as connection:
        connection.execute(insert(accounts).values(is_bot=False), rows)


@cache
def simulated():
    """The same 24 matches among eight players. This seed gives a tie and timeouts."""
    return list(play_matches(player_ids(8), 24, timedelta(weeks=6), random.Random(1)))


def lobby(players, at=None, **options):
    at = at or datetime.now(UTC)
    match = DemoMatch(players[0], Options(**options), at, random.Random())
    for guest in players[1:]:
        match.send(guest, commands.Join(), at)
    return match


def resigned(players, at=None, **options):
    """A match that ranks the players in the order given, since the others resign."""
    match = lobby(players, at, **options)
    at = match.match.updated_at
    match.send(players[0], commands.Start(), at)
    for loser in reversed(players[1:]):
        match.send(loser, commands.Play("resign"), at)
    return match


def fill(store, matches):
    for match in matches:
        store_match(store, match)
    return matches


def counted(server, match):
    await_counted(server.anonymous(), match.id)


def reach(server, players, is_wanted, **options):
    """Stores a running match in which the first player is on turn, in a position as wanted."""
    rng, ids = random.Random(0), [player.id for player in players]
    while True:
        demo = DemoMatch(ids[0], Options(**options), now := datetime.now(UTC), rng)
        for guest in ids[1:]:
            demo.send(guest, commands.Join(), now)
        demo.send(ids[0], commands.Start(), now)
        while not demo.match.has_ended:
            position = demo.match.position
            legal = [str(move) for move in rulebook_of(demo.match).legal_moves(position)]
            if position.active_seat == 0 and is_wanted(position, legal):
                return fill(server.services.store, [demo])[0].match
            demo.send(demo.match.on_turn.player, commands.Play(rng.choice(legal)), now)


def offers(start):
    """For `reach`: a legal move begins with these words."""
    return lambda _, legal: any(move.startswith(start) for move in legal)
