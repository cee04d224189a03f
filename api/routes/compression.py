"""Compressing a download for a client that asks for it."""

import re
from typing import Final

from isal import isal_zlib as zlib
from starlette.requests import Request

_LEVEL: Final = 1
_AS_GZIP: Final = 31
_OFFER: Final = re.compile(r"([\w*-]+)\s*(?:;\s*q\s*=\s*([\d.]+))?")


def takes_gzip(request: Request) -> bool:
    offers = dict(_OFFER.findall(request.headers.get("accept-encoding", "").lower()))
    weight = offers.get("gzip", offers.get("*", "0"))
    return not weight or bool(weight.strip("0."))


class Compression:
    """Packs one answer with gzip, or leaves it as it is. `pack` blocks."""

    def __init__(self, request: Request) -> None:
        is_wanted = takes_gzip(request)
        self._gzip = zlib.compressobj(_LEVEL, wbits=_AS_GZIP) if is_wanted else None
        self.headers = {"Vary": "Accept-Encoding"} | (
            {"Content-Encoding": "gzip"} if is_wanted else {}
        )

    def pack(self, part: bytes, *, is_last: bool) -> bytes:
        """The next part, in a form that the client can unpack without waiting for more."""
        if self._gzip is None:
            return part
        ending = zlib.Z_FINISH if is_last else zlib.Z_SYNC_FLUSH
        return self._gzip.compress(part) + self._gzip.flush(ending)
