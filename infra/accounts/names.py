"""Which names are allowed, and which two are the same. The characters follow PRECIS (RFC 8264)."""

import re
import unicodedata
from itertools import groupby
from typing import Final

from fontTools.unicodedata import script
from precis_i18n import get_profile

from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts.scripts import check_scripts

MAX_NAME: Final = 40
MAX_MARKS: Final = 4  # on one letter, as UTS 39 advises
_MAX_TYPED: Final = 10 * MAX_NAME  # padding and combining marks can make a good name this long

_FREEFORM: Final = get_profile("FreeFormClass")
_SPACES: Final = re.compile("[ \u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]+")
# Symbols by their category, but drawn as nothing or as a sign of damaged text.
_BLANKS: Final = frozenset("\u2800\ufffc\ufffd\U0001d159")
_SELECTORS: Final = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
# A selector chooses the style of an emoji or a kanji. After anything else it is just invisible.
_STYLED: Final = re.compile(f"([\u203c-\u2bff\u3297-\u9fff\U0001f000-\U0003ffff])[{_SELECTORS}]")
_EMOJI: Final = re.compile("[\U0001f300-\U0001faff]")
_PICTURE: Final = "[\u2190-\u2bff\U0001f300-\U0001faff]"
# A joiner makes one picture of two, as in a family.
_EMOJI_JOINER: Final = re.compile(f"(?<={_PICTURE})\u200d(?={_PICTURE})")
# What keyboards type for one and the same sign.
_ALIKE: Final = str.maketrans(
    dict.fromkeys("‘’‛ʻʼ`´′＇", "'")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("・･‧", "·")
    | dict.fromkeys("\u200c\u200d", "")
)
_ACCENTS: Final = re.compile("[\u0300-\u036f]")
# Latin letters that Unicode does not take apart, as people type them without those keys.
_PLAIN_LETTERS: Final = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "þ": "th"}
)
_WORD_START: Final = re.compile(r"^|(?<=[-\s_'.·(\[])\w")


def clean_name(text: str) -> str:
    """The name as it is shown: composed, with its spaces tidied. Raises `Refused`."""
    name = _tidied(text) if len(text) <= _MAX_TYPED else text
    if not 1 <= len(name) <= MAX_NAME:
        raise Refused(Reason.WRONG_NAME_LENGTH, most=MAX_NAME, length=len(name))
    if (char := _unwelcome_character(name)) is not None:
        label = f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip()
        raise Refused(Reason.INVISIBLE_CHARACTER, character=label)
    return name


def clean_player_name(text: str) -> str:
    """Like `clean_name`, with the further rules that keep players' names apart."""
    name = clean_name(text)
    key = name_key(name)
    if not any(char.isalnum() for char in key):
        raise Refused(Reason.NAME_NEEDS_LETTER)
    _check_marks(name)
    check_scripts(key)
    return name


def name_key(text: str) -> str:
    """The form in which names are compared: equal for two spellings of one name.

    It is stored, so a change needs a migration.
    """
    key = _STYLED.sub(r"\1", text).translate(_ALIKE)
    key = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", key).casefold())
    # Turkish pairs I with ı and İ with i, so all four have to be one letter.
    return _tidied(key.replace("i\u0307", "i").replace("ı", "i").translate(_ALIKE))


def lookup_key(text: str) -> str | None:
    """The key to search for, or None if no account can have this name."""
    if len(text) > _MAX_TYPED:
        return None
    key = name_key(text)
    return None if any(unicodedata.category(char) in ("Cc", "Cs") for char in key) else key


def search_key(text: str) -> str:
    """The form in which names are searched: as they are compared, but without accents."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFD", name_key(text)))
    return unicodedata.normalize("NFC", letters).translate(_PLAIN_LETTERS)


def name_parts(name: str) -> list[str]:
    """A name's search key from each of its words on. They are stored, like `name_key`."""
    key = search_key(name)
    return [key[start.start() :] for start in _WORD_START.finditer(key)]


def spelling_beyond_this_unicode(text: str) -> str | None:
    """The name as it is shown, if it has a character that this Python does not know.

    A newer Python may fold that character, so the stored key can differ from ours.
    """
    return _tidied(text) if any(unicodedata.category(char) == "Cn" for char in text) else None


def _tidied(text: str) -> str:
    return unicodedata.normalize("NFC", _SPACES.sub(" ", text.strip()))


def _unwelcome_character(name: str) -> str | None:
    # PRECIS allows the middle dot only in Catalan, but Chinese puts it between the parts of a name.
    plain = _EMOJI_JOINER.sub("", _STYLED.sub(r"\1", name)).replace("·", " ")
    try:
        _FREEFORM.enforce(_EMOJI.sub(_stand_in, plain))
    except UnicodeEncodeError as error:
        return error.object[error.start]
    return next((char for char in plain if char in _BLANKS), None)


def _stand_in(emoji: re.Match[str]) -> str:
    """An old symbol for any emoji that fontTools knows, so that no Python is too old for one."""
    return emoji[0] if script(emoji[0]) == "Zzzz" else "\N{WHITE SMILING FACE}"


def _check_marks(name: str) -> None:
    for word in name.split():
        if unicodedata.category(word[0]).startswith("M"):
            raise Refused(Reason.WORD_STARTS_WITH_MARK)
        for is_mark, run in groupby(unicodedata.normalize("NFD", word), _is_nonspacing):
            marks = list(run)
            if is_mark and (len(marks) > MAX_MARKS or len(set(marks)) < len(marks)):
                raise Refused(Reason.TOO_MANY_MARKS, most=MAX_MARKS)


def _is_nonspacing(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Me")
