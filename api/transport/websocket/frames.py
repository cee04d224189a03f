"""The little of WebSocket framing that moves need: RFC 6455, section 5.2."""

import struct
from typing import Final

try:
    from websockets.speedups import apply_mask
except ImportError:  # an install without a wheel or a compiler
    from websockets.utils import apply_mask

_WHOLE_TEXT: Final = 0x81
_MASKED: Final = 0x80
_pack_long: Final = struct.Struct("!BBH").pack
_LENGTH_BYTES: Final = {126: 2, 127: 8}


def text_header(size: int) -> bytes:
    """What stands before a server's whole text message of up to 65,535 bytes."""
    return bytes((_WHOLE_TEXT, size)) if size < 126 else _pack_long(_WHOLE_TEXT, 126, size)


def first_frame(data: bytes | memoryview) -> tuple[int, int] | None:
    """Where the first frame's payload begins and ends. None until its length has arrived."""
    if len(data) < 2:
        return None
    start, size = 2, data[1] & ~_MASKED
    if more := _LENGTH_BYTES.get(size):
        start += more
        if len(data) < start:
            return None
        size = int.from_bytes(data[2:start])
    if data[1] & _MASKED:
        start += 4
    return start, start + size


def lone_text(data: bytes) -> str | None:
    """The text, if the data is exactly one valid text message of a client's."""
    start, end = first_frame(data) or (0, 0)
    if end != len(data) or data[0] != _WHOLE_TEXT or not data[1] & _MASKED:
        return None
    try:
        return apply_mask(data[start:], data[start - 4 : start]).decode()
    except UnicodeDecodeError:
        return None
