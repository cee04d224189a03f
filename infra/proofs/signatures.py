"""Statements as compact JWS, and keys as JWK. It loads nothing of the server."""

import copy
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Final, Generic, NamedTuple, TypeAlias, TypeVar

import msgspec
from joserfc import jws
from joserfc.errors import JoseError
from joserfc.jwk import OKPKey

from domain.proofs.statements import Checkpoint, Statement
from domain.refusals import quoted

S = TypeVar("S", bound=Statement)

Keys: TypeAlias = Mapping[str, OKPKey]  # public ones, by their ids

KEYS_PATH: Final = "/.well-known/jwks.json"
CURVE: Final = "Ed25519"
# RFC 9864 prefers the name Ed25519, which PyJWT and others do not accept.
ALGORITHM: Final = "EdDSA"

_COMPACT: Final = re.compile(r"eyJ[\w-]{1,500}\.[\w-]{1,2000}\.[\w-]{0,86}", re.ASCII)
_MALFORMED: Final = (JoseError, ValueError, TypeError, KeyError, RecursionError)


class _Registry(jws.JWSRegistry):
    """Knows our algorithm alone, and does not warn of its name."""

    def __init__(self) -> None:
        super().__init__(algorithms=[ALGORITHM], strict_check_header=False)
        self.algorithms = {ALGORITHM: copy.copy(self.algorithms[ALGORITHM])}
        self.algorithms[ALGORITHM].security_warning = ""


_REGISTRY: Final = _Registry()


class BadSignature(Exception):
    """None of the keys vouches for a text as a statement. The message says why."""


class Signed(NamedTuple, Generic[S]):
    """A statement, the id of the key that signed it, and the JWS."""

    statement: S
    key_id: str
    text: str


def sign(statement: S, key: OKPKey) -> Signed[S]:
    key_id = key.thumbprint()
    header = {"alg": ALGORITHM, "kid": key_id, "typ": _type_of(statement)}
    text = jws.serialize_compact(header, msgspec.json.encode(statement), key, registry=_REGISTRY)
    return Signed(statement, key_id, text)


def verified(text: str, keys: Keys) -> Signed[Statement]:
    """What a JWS states. Raises `BadSignature`."""
    try:
        found = jws.extract_compact(text.encode(), registry=_REGISTRY)
        key_id = str(found.protected.get("kid"))
        if key_id not in keys:
            raise BadSignature(
                f"it names the key {quoted(key_id, 50)}, which is not among the keys"
            )
        if not jws.validate_compact(found, keys[key_id], registry=_REGISTRY):
            raise BadSignature("its signature is false")
        statement: Statement = msgspec.json.decode(found.payload, type=Statement)
    except _MALFORMED:
        raise BadSignature("it is no receipt or checkpoint that is signed with Ed25519") from None
    if found.protected.get("typ") != _type_of(statement):
        raise BadSignature("its header and its payload name different kinds")
    return Signed(statement, key_id, text)


def signed_texts_in(text: str) -> list[str]:
    """Each JWS that stands in a text, even in quotes, in JSON, or broken over lines."""
    return list(dict.fromkeys(_COMPACT.findall("".join(text.split()))))


def public_jwk(key_id: str, x: str) -> dict[str, str]:
    return {"kty": "OKP", "crv": CURVE, "x": x, "kid": key_id, "use": "sig", "alg": ALGORITHM}


def import_public_keys(jwks: Iterable[Mapping[str, str]]) -> Keys:
    """The Ed25519 keys among these. Each goes by its thumbprint, as anyone could copy a `kid`."""
    halves = [each["x"] for each in jwks if each.get("crv") == CURVE]
    keys = [OKPKey.import_key({"kty": "OKP", "crv": CURVE, "x": x}) for x in halves]
    return {key.thumbprint(): key for key in keys}


def public_keys_in(text: str | bytes) -> Keys:
    """The keys of a JWK set, or a lone JWK. Empty if the text is neither."""
    with suppress(*_MALFORMED, AttributeError):
        document = json.loads(text)
        return import_public_keys(document.get("keys", [document]))
    return {}


def is_checkpoint(text: str) -> bool:
    """Whether a JWS calls itself one."""
    with suppress(*_MALFORMED):
        header = jws.extract_compact(text.encode(), registry=_REGISTRY).protected
        return header.get("typ") == _type_of(Checkpoint)
    return False


def _type_of(statement: Statement | type[Statement]) -> str:
    return f"ciub-{statement.__struct_config__.tag}+jwt"
