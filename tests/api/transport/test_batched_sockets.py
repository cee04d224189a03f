import pytest
from websockets.frames import Frame, Opcode

from api.transport.batched_sockets import text_frame


@pytest.mark.parametrize("size", [0, 1, 125, 126, 127, 2**16 - 1, 2**16, 2**20])
def test_a_text_frame_equals_the_librarys(size):
    text = b"x" * size
    assert text_frame(text) == Frame(Opcode.TEXT, text).serialize(mask=False)
