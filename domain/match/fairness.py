"""Deriving a match's dice from a committed seed and the players' entropy."""

import hashlib
import hmac
import re
from functools import lru_cache
from typing import Final

from domain.game.chance import Chance
from domain.game.rules import GameLength
from domain.match.ids import MatchId
from domain.reasons import Reason
from domain.refusals import Refused

SEED_BYTES: Final = 32
MAX_ENTROPY_LENGTH: Final = 64


def commitment_to(seed: bytes) -> str:
    """The seed's hash, which is published when the match is created."""
    return hashlib.sha256(seed).hexdigest()


def seed_if_committed(text: str | None, commitment: str) -> bytes | None:
    """The seed that this hex spells, if it is the one that was committed to."""
    if text is None or not re.fullmatch("[0-9a-f]{2}" * SEED_BYTES, text):
        return None
    seed = bytes.fromhex(text)
    return seed if commitment_to(seed) == commitment else None


@lru_cache(maxsize=1024)  # every move of a match asks for the same one
def chance_for(
    seed: bytes, match_id: MatchId, entropy: tuple[str, ...], length: GameLength
) -> Chance:
    """Derives a match's `Chance` from its seed, its id and each seat's entropy."""
    key = hmac.digest(seed, "\n".join((match_id, *entropy)).encode(), "sha256")
    return Chance(key, length, players=len(entropy))


def check_entropy(entropy: str) -> None:
    if len(entropy) > MAX_ENTROPY_LENGTH or not (entropy.isascii() and entropy.isprintable()):
        raise Refused(Reason.BAD_ENTROPY, most=MAX_ENTROPY_LENGTH)
