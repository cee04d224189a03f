"""Matches that bots play through the rules, stored as if a server had hosted them."""

import random
import re
import uuid
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Final

from sqlalchemy import insert, select

from domain.bots.choose import choose_move, legal_or_fallback
from domain.game.rules import MAX_PLAYERS, GameLength, RuleSet
from domain.match import commands
from domain.match.advance import advance
from domain.match.fairness import SEED_BYTES
from domain.match.ids import MatchId, PlayerId
from domain.match.options import BotLevel, Options
from domain.match.request import Request
from domain.match.state import Match
from domain.match.versions import rulebook_of
from domain.reasons import RefusalCode
from domain.refusals import Refused
from infra.accounts.accounts import Accounts
from infra.database import tables
from infra.event_log import EventRow
from infra.store import Store

_NAMES: Final = (
    "Ash", "Birch", "Hazel", "Rowan", "Alder", "Willow", "Holly", "Oak", "Yew", "Elder", "Aspen",
    "Ivy", "Gorse", "Heather", "Fern", "Reed", "Broom", "Elm", "Pine", "Juniper", "Larch", "Maple",
    "Sorrel", "Clover",
)  # fmt: skip
_DEMO_NAME: Final = re.compile(rf"Demo ({'|'.join(_NAMES)})( \d+)?")
_LAST_START: Final = timedelta(minutes=30)  # before now
_LEAVING_ODDS: Final = 1 / 4000  # of a resignation, and of a timeout, in place of a move
_WHIM_ODDS: Final = 1 / 25  # of any legal move, so that those which bots shun are played too


class DemoMatch:
    """A match that is played in memory, with its seed and its entries so far."""

    match: Match

    def __init__(self, host: PlayerId, options: Options, at: datetime, rng: random.Random) -> None:
        self.id = MatchId(str(uuid.UUID(int=rng.getrandbits(128), version=4)))
        self.seed = rng.randbytes(SEED_BYTES)
        request = Request(self.id, commands.Create(options), host, at)
        self.match, self.entries = advance(None, request, self.seed)

    def send(self, actor: PlayerId | None, command: commands.Command, at: datetime) -> None:
        request = Request(self.id, command, actor, at)
        self.match, entries = advance(self.match, request, self.seed)
        self.entries += entries


def has_real_accounts(store: Store) -> bool:
    """Whether the database has any account that `register_players` would not have made."""
    account = tables.accounts.c
    query = select(account.name, account.is_bot & account.password_hash.is_(None))
    with store.database.reading() as connection, connection.execute(query) as found:
        return not all(is_plain and _DEMO_NAME.fullmatch(name or "") for name, is_plain in found)


async def register_players(store: Store, number: int) -> list[PlayerId]:
    """Registers this many new accounts. A name that an earlier demo has taken is skipped."""
    accounts = Accounts(store.database)
    names = (f"Demo {name} {n}".removesuffix(" 1") for n in count(1) for name in _NAMES)
    players: list[PlayerId] = []
    while len(players) < number:
        try:
            players.append(
                (await accounts.credentials.register(next(names), is_bot=True)).player_id
            )
        except Refused as refusal:
            if refusal.code is not RefusalCode.NAME_TAKEN:
                raise
    return players


def play_matches(
    players: Sequence[PlayerId], number: int, span: timedelta, rng: random.Random
) -> Iterator[DemoMatch]:
    """Plays `number` matches, oldest first, spread evenly over the `span` before now."""
    now = datetime.now(UTC)
    talents = {player: rng.random() for player in players}
    for left in reversed(range(number)):
        seats = rng.sample(players, min(rng.choice((2, 2, 3, MAX_PLAYERS)), len(players)))
        options = Options(
            max_players=len(seats),
            rules=rng.choice(list(RuleSet)),
            length=rng.choice(list(GameLength)),
            rated=rng.random() < 0.9,
        )
        at = now - _LAST_START - (span - _LAST_START) * left / number
        demo = DemoMatch(seats[0], options, at, rng)
        for guest in seats[1:]:
            demo.send(guest, commands.Join(), at)
        demo.send(seats[0], commands.Start(), at)
        while not demo.match.has_ended:
            _move(demo, talents, now, rng)
        yield demo


def _move(
    demo: DemoMatch, talents: Mapping[PlayerId, float], now: datetime, rng: random.Random
) -> None:
    """Makes one move for the player on turn, or rarely has them resign or time out.

    A player's talent is how often they play as MEDIUM would, and not as EASY.
    """
    match = demo.match
    assert match.position and match.on_turn and match.deadline
    player, rulebook, luck = match.on_turn.player, rulebook_of(match), rng.random()
    at = min(match.updated_at + timedelta(seconds=rng.uniform(0.5, 3)), now)
    if luck < _LEAVING_ODDS and match.deadline < now:
        demo.send(None, commands.TimeOut(), match.deadline)
    elif luck < 2 * _LEAVING_ODDS:
        demo.send(player, commands.Play("resign"), at)
    elif luck < _WHIM_ODDS:
        demo.send(player, commands.Play(str(rng.choice(rulebook.legal_moves(match.position)))), at)
    else:
        level = BotLevel.MEDIUM if rng.random() < talents[player] else BotLevel.EASY
        move = legal_or_fallback(choose_move(match.position, level, rng), match.position, rulebook)
        demo.send(player, commands.Play(str(move)), at)


def store_match(store: Store, demo: DemoMatch) -> None:
    secret = {"match_id": demo.id, "seed": demo.seed.hex(), "host_id": demo.match.host}
    with store.database.writing() as connection:
        connection.execute(insert(tables.match_secrets), secret)
    store.log.append([EventRow.of(demo.id, entry) for entry in demo.entries])
