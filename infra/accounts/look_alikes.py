"""Which names look alike, by the skeletons of UTS 39."""

import hashlib
import re
import unicodedata
from functools import cache
from typing import Final, NamedTuple

from confusable_homoglyphs.utils import load

from infra.accounts.names import name_key

_INVISIBLE: Final = re.compile("[\u200c-\u200e\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Anywhere but in a word of capitals, or at the start of a word, as in Ian.
_ODD_CAPITAL_I: Final = re.compile(r"(?<=[a-z])I+|(?<=[A-Z])I+(?=[a-z])|\bI\b")


class Skeletons(NamedTuple):
    """Hashes of a name's skeleton as it is shown, and of its key's. They are stored with it."""

    shown_skeleton: str
    key_skeleton: str

    @classmethod
    def of(cls, name: str) -> "Skeletons":
        return cls(_hash(_skeleton(name)), _hash(_skeleton(name_key(name)).casefold()))


def readings(name: str) -> set[Skeletons]:
    """What a new name can be taken for. An odd capital I also reads as l."""
    return {
        Skeletons.of(each)
        for each in (name, _ODD_CAPITAL_I.sub(lambda run: "l" * len(run[0]), name))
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
    prototypes = {}
    for text, (other, *more) in partners.items():
        # Of two characters that have only each other, either will do.
        is_prototype = (
            more or len(text) > 1 or (len(other) == len(partners[other]) == 1 and text < other)
        )
        if not is_prototype:
            prototypes[ord(text)] = other
    return prototypes
