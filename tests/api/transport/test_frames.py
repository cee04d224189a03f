import pytest
from websockets.frames import Frame, Opcode

from api.transport.websocket.frames import first_frame, lone_text, text_header

SIZES = [0, 1, 125, 126, 127, 2**16 - 1, 2**16, 2**20]


def from_a_client(payload, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)


@pytest.mark.parametrize("size", SIZES)
def test_frames_are_read_as_the_library_does(size):
    text = "x" * size
    sent = from_a_client(text.encode())

    assert lone_text(sent) == text
    assert first_frame(sent + sent) == (len(sent) - size, len(sent))


@pytest.mark.parametrize("size", SIZES[:-2])
def test_frames_are_written_as_the_library_does(size):
    assert text_header(size) + b"x" * size == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)


def test_a_frames_end_is_unknown_until_its_length_has_arrived():
    sent = from_a_client(b"x" * 300)
    assert [first_frame(sent[:size]) for size in range(5)] == [None] * 4 + [(8, 308)]


@pytest.mark.parametrize(
    "data",
    [
        b"\x81",
        from_a_client(b"text")[:-1],
        from_a_client(b"text") + b"\x81",
        from_a_client(b"text", Opcode.BINARY),
        from_a_client(b"text", Opcode.PING),
        from_a_client(b"text", fin=False),
        from_a_client(b"\xff"),
        text_header(8) + b"unmasked",
    ],
    ids=["a byte", "short", "long", "binary", "ping", "fragment", "no UTF-8", "unmasked"],
)
def test_anything_else_is_no_lone_text(data):
    assert lone_text(data) is None
