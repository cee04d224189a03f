"""A browser's side of Web Push, written from RFC 8291 and RFC 8292."""

import json
import os
import re
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.accounts import done


def encoded(data):
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def decoded(text):
    return urlsafe_b64decode(text + "==")


def key_at(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


class Device:
    """A subscription whose push service is a `Receiver`."""

    def __init__(self, receiver):
        self.receiver, self.path = receiver, f"/push/{os.urandom(8).hex()}"
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.endpoint = receiver.url + self.path
        self.keys = {"p256dh": encoded(self._point), "auth": encoded(self._auth)}

    def subscribe(self, player):
        done(player, "subscribeToPush", endpoint=self.endpoint, **self.keys)
        return self

    def requests(self, count=0):
        return self.receiver.at(self.path, count)

    def alerts(self, count=0):
        return [json.loads(self._decrypted(each.body)) for each in self.requests(count)]

    def signer_of(self, request):
        """The key that has signed a request for this push service, and not for too long."""
        token, key = re.fullmatch(
            r"vapid t=(\S+), k=(\S+)", request.headers["authorization"]
        ).groups()
        signed, signature = token.rsplit(".", 1)
        halves = (int.from_bytes(decoded(signature)[n : n + 32]) for n in (0, 32))
        key_at(decoded(key)).verify(
            encode_dss_signature(*halves), signed.encode(), ec.ECDSA(SHA256())
        )
        claims = json.loads(decoded(signed.split(".")[1]))
        assert claims["aud"] == self.receiver.url and 0 < claims["exp"] - time.time() <= 86_400
        assert claims["sub"].startswith(("mailto:", "https:"))
        return key

    def _decrypted(self, body):
        salt, sender, sealed = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self._key.exchange(ec.ECDH(), key_at(sender))
        secret = HKDF(SHA256(), 32, self._auth, b"WebPush: info\0" + self._point + sender).derive(
            shared
        )
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        padded = AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return padded[:-1]
