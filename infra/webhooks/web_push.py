"""Web Push: encryption for one browser (RFC 8291), and the server's signature (RFC 8292)."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import UTC, datetime, timedelta
from typing import Final, NamedTuple

import http_ece
import msgspec
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from joserfc import jwt
from joserfc.jwk import ECKey
from yarl import URL

from domain.reasons import Reason
from domain.refusals import Refused
from infra.webhooks.poster import Post

_AUTH_BYTES: Final = 16
_POINT_BYTES: Final = 65
_SIGNATURE_LASTS: Final = timedelta(hours=12)
_NO_CONTACT: Final = "mailto:ciub@example.org"  # Apple's service refuses a sender without any


class BrowserKeys(NamedTuple):
    """As a browser's `PushSubscription` gives them, in base64url."""

    p256dh: str
    auth: str

    def check(self) -> None:
        """Raises `Refused` for keys that no message could be encrypted for."""
        try:
            point, auth = map(_decoded, self)
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except ValueError:
            raise Refused(Reason.BAD_PUSH_KEYS) from None
        if (len(point), len(auth)) != (_POINT_BYTES, _AUTH_BYTES) or max(map(len, self)) > 100:
            raise Refused(Reason.BAD_PUSH_KEYS)


class Alert(NamedTuple):
    """What a browser shows, until a later one has its `tag`. `path` follows the page's `#/`."""

    title: str
    body: str
    path: str
    tag: str  # up to 32 letters and digits
    lasts: timedelta


def public_key(key: ECKey) -> str:
    """The server's key, as a browser takes it."""
    point = key.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).rstrip(b"=").decode()


def push_message(
    alert: Alert, endpoint: str, browser: BrowserKeys, key: ECKey, public_url: str
) -> Post:
    claims = {
        "aud": str(URL(endpoint, encoded=True).origin()),
        "exp": datetime.now(UTC) + _SIGNATURE_LASTS,  # by the wall clock, as the service has it
        "sub": public_url if public_url.startswith("https:") else _NO_CONTACT,
    }
    signature = jwt.encode({"alg": "ES256"}, claims, key)
    shown = {"title": alert.title, "body": alert.body, "path": alert.path, "tag": alert.tag}
    body = http_ece.encrypt(
        msgspec.json.encode(shown),
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=_decoded(browser.p256dh),
        auth_secret=_decoded(browser.auth),
    )
    headers = {
        "Authorization": f"vapid t={signature}, k={public_key(key)}",
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(max(int(alert.lasts.total_seconds()), 0)),
        "Topic": alert.tag,
        "Urgency": "high",
    }
    return Post(headers, body)


def _decoded(text: str) -> bytes:
    return urlsafe_b64decode(f"{text}==")
