"""Which names look alike, by the skeletons of UTS 39."""

import hashlib
import re
import unicodedata
from functools import cache
from typing import Final, NamedTuple

from confusable_homoglyphs.utils import load

from infra.accounts.names import name_key

_INVISIBLE: Final = re.compile("[\u200c-\u200e\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_INNER_CAPITAL_I: Final = re.compile("(?<=[a-z])I+")


class Skeletons(NamedTuple):
    """Hashes of a name's skeleton as it is shown, and of its key's. They are stored with it."""

    shown_skeleton: str
    key_skeleton: str

    @classmethod
    def of(cls, name: str) -> "Skeletons":
        return cls(_hash(_skeleton(name)), _hash(_skeleton(name_key(name)).casefold()))


def readings(name: str) -> set[Skeletons]:
    """What a new name can be taken for. An I after a small letter reads as l, in any case."""
    return {
        Skeletons.of(each)
        for each in (name, _INNER_CAPITAL_I.sub(lambda run: "l" * len(run[0]), name))
    }


def _skeleton(text: str) -> str:
    letters = unicodedata.normalize("NFD", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFD", letters.translate(_prototypes()))


def _hash(skeleton: str) -> str:
    return hashlib.blake2b(skeleton.encode(errors="surrogatepass"), digest_size=12).hexdigest()


@cache
def _prototypes() -> dict[int, str]:
    """Each confusable character's prototype.

    The library lists each pair in both directions. A prototype is the side with more partners.
    """
    partners = {
        _INVISIBLE.sub("", text): [_INVISIBLE.sub("", each["c"]) for each in alike]
        for text, alike in load("confusables.json").items()
    }
    return {
        ord(text): other
        for text, (other, *more) in partners.items()
        if len(text) == 1 and not more
        if len(partners[other]) > 1 or len(other) > 1 or other < text
    }
