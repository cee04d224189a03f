"""One-time codes that get an account back. They are made to be written down, and read aloud."""

import hashlib
import secrets
import unicodedata
from typing import Final

_ALPHABET: Final = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32
_MISREAD: Final = str.maketrans("OIL", "011")
_GROUPS, _GROUP_LENGTH = 5, 4  # 100 bits, so a fast hash is enough


def new_code() -> str:
    return "-".join(
        "".join(secrets.choice(_ALPHABET) for _ in range(_GROUP_LENGTH)) for _ in range(_GROUPS)
    )


def hash_of_code(typed: str) -> str:
    """The same for every way of writing one code: in any case, spacing or width."""
    plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed[:1000])))
    return hashlib.sha256(plain.upper().translate(_MISREAD).encode()).hexdigest()
