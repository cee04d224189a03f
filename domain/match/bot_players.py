"""The players that the server's own bots sit down as. Their ids are the same on every server."""

from collections.abc import Mapping
from typing import Final

from domain.game.rules import MAX_PLAYERS
from domain.match.ids import PlayerId
from domain.match.options import BotLevel

# One table can seat this many bots of a level, since the host is never one.
_PER_LEVEL: Final = MAX_PLAYERS - 1

BOT_PLAYERS: Final[Mapping[BotLevel, tuple[PlayerId, ...]]] = {
    level: tuple(
        PlayerId(f"00000000-0000-4000-8000-000000000b{rank}{n}") for n in range(1, _PER_LEVEL + 1)
    )
    for rank, level in enumerate(BotLevel, start=1)
}
ALL_BOTS: Final = frozenset(player for players in BOT_PLAYERS.values() for player in players)
