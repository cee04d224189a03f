"""Reading the operator's signing key. No error repeats anything that the file holds."""

import json
from contextlib import suppress
from typing import Final

import click
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from joserfc.errors import JoseError
from joserfc.jwk import OKPKey

from ciub.records.small_files import UnreadableFile, read_small_text

KEY_FILE_SETTING: Final = "CIUB_SIGNING_KEY_FILE"

_NO_KEY: Final = (JoseError, UnsupportedAlgorithm, ValueError, TypeError, KeyError, AttributeError)


def read_key_file(ctx: click.Context, option: click.Parameter, name: str | None) -> OKPKey | None:
    """The callback of an option that names a key's file."""
    if name is None:
        return None
    if "PRIVATE KEY" in name or name.startswith("{"):
        raise click.BadParameter("give the name of a file, and not the key itself")
    try:
        text = read_small_text(name).strip()
    except UnreadableFile as error:
        raise click.BadParameter(str(error)) from None
    lines = "\n".join(line.strip() for line in text.splitlines() if line.strip())
    with suppress(*_NO_KEY):
        key = OKPKey.import_key(json.loads(text) if text.startswith("{") else lines).raw_value
        if isinstance(key, Ed25519PrivateKey):
            return OKPKey.import_key(key)  # anew, since a JWK's two halves may disagree
    raise click.BadParameter(
        "the file holds no Ed25519 private key without a password; "
        "make one with: openssl genpkey -algorithm ed25519"
    )
