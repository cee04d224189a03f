"""A match played through the domain alone, with a fixed seed and a steady clock."""

import hashlib
import random
import uuid
from datetime import UTC, datetime, timedelta
from functools import cache

from domain.bots.choose import choose_move
from domain.game.rules import GameLength, RuleSet
from domain.match import commands
from domain.match.advance import advance
from domain.match.options import BotLevel, Options
from domain.match.request import Request
from domain.match.versions import rulebook_of

PLAYERS = [f"00000000-0000-4000-8000-00000000a00{seat}" for seat in range(5)]


class Table:
    def __init__(
        self,
        number=0,
        *,
        match_id=None,
        seed=None,
        host=PLAYERS[0],
        rematch_of=None,
        command=None,
        **options,
    ):
        self.id = match_id or str(uuid.UUID(int=number, version=4))
        self.seed = seed or hashlib.sha256(f"seed {number}".encode()).digest()
        self.random = random.Random(number)
        self.now = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=number)
        self.match = None
        self.entries = []
        self.send(host, command or commands.Create(Options(**options), rematch_of))

    @classmethod
    def started(cls, number=0, *, players=2, entropy=None, **options):
        """`players` is a count or a list of ids."""
        players = PLAYERS[:players] if isinstance(players, int) else players
        entropy = entropy or [""] * len(players)
        table = cls(number, host=players[0], **options)
        for player, given in zip(players[1:], entropy[1:], strict=True):
            table.send(player, commands.Join(given))
        table.send(players[0], commands.Start(entropy[0]))
        return table

    @classmethod
    def arranged(cls, players, organizer=PLAYERS[4], **fields):
        options = Options(len(players), auto_start=True)
        return cls(8, host=organizer, command=commands.Arrange(options, tuple(players), **fields))

    @property
    def position(self):
        return self.match.position

    def send(self, actor, command, request_id=None):
        self.now += timedelta(milliseconds=1250)
        request = Request(self.id, command, actor, self.now, request_id)
        self.match, entries = advance(self.match, request, self.seed)
        self.entries += entries
        return [entry.event for entry in entries]

    def play(self, move, seat=None):
        seat = self.position.active_seat if seat is None else seat
        return self.send(self.match.players[seat], commands.Play(str(move)))

    def play_randomly(self, moves=None):
        """That many moves, or to the end. A card that can be claimed is, to keep matches short."""
        while not self.match.has_ended and moves != 0:
            legal = rulebook_of(self.match).legal_moves(self.position)
            claims = [move for move in legal if str(move).startswith("claim")]
            self.play(self.random.choice(claims or legal))
            moves = None if moves is None else moves - 1
        return self


@cache
def lopsided_table(rules=RuleSet.STANDARD):
    """A short match of STRONG, at seat 0, against EASY. It is shared, so do not play on."""
    table, rng = Table.started(7, length=GameLength.SHORT, rules=rules), random.Random(7)
    while not table.match.has_ended:
        level = BotLevel.EASY if table.position.mover else BotLevel.STRONG
        table.play(str(choose_move(table.position, level, rng)))
    return table


def resigned_tables(count):
    """Finished matches of a few moves each."""
    tables = [Table.started(100 + number).play_randomly(5) for number in range(count)]
    for table in tables:
        table.play("resign")
    return tables
