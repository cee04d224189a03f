"""Keeping one script's letters from standing in for another's, by UTS 39's restriction levels.

Each word must be "highly restrictive", and the whole name "moderately restrictive".
"""

from collections.abc import Set
from typing import Final

from fontTools.unicodedata import script_extension, script_name

from domain.reasons import Reason
from domain.refusals import Refused

_SHARED: Final = {"Zyyy", "Zinh"}  # digits, punctuation and marks that every script uses

_WITHIN_A_WORD: Final = (
    {"Latn", "Hani", "Hira", "Kana"},
    {"Latn", "Hani", "Hang"},
    {"Latn", "Hani", "Bopo"},
)
# The scripts in modern use, but for Cyrillic, Greek and Armenian, which can spell Latin words.
_UNLIKE_LATIN: Final = (
    "Arab Beng Deva Ethi Geor Gujr Guru Hebr Khmr Knda "
    "Laoo Mlym Mymr Orya Sinh Taml Telu Thaa Thai Tibt"
)
_ACROSS_WORDS: Final = (*_WITHIN_A_WORD, *({"Latn", other} for other in _UNLIKE_LATIN.split()))


def check_scripts(name: str) -> None:
    """Raises `Refused` if the name mixes scripts whose letters can look alike."""
    _check(name, _ACROSS_WORDS, Reason.NAME_MIXES_SCRIPTS)
    for word in name.replace("_", " ").replace("-", " ").split():
        _check(word, _WITHIN_A_WORD, Reason.WORD_MIXES_SCRIPTS)


def _check(text: str, mixes: tuple[Set[str], ...], otherwise: Reason) -> None:
    used = [scripts for char in text if not (scripts := set(script_extension(char))) & _SHARED]
    if not used or set.intersection(*used):
        return
    if not any(all(mix & scripts for scripts in used) for mix in mixes):
        names = " and ".join(sorted({script_name(min(scripts)) for scripts in _surest(used)}))
        raise Refused(otherwise, scripts=names)


def _surest(used: list[set[str]]) -> list[set[str]]:
    """The sets of scripts to name in the message.

    It leaves out a sign of many scripts if a letter of one of them is there.
    """
    return [scripts for scripts in used if not any(other < scripts for other in used)]
