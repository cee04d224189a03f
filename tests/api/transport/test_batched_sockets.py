import pytest
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets import ConnectionClosedOK
from websockets.frames import Frame, Opcode

from api.transport.batched_sockets import text_frame


@pytest.mark.parametrize("size", [0, 1, 125, 126, 127, 2**16 - 1, 2**16, 2**20])
def test_a_text_frame_equals_the_librarys(size):
    text = b"x" * size
    assert text_frame(text) == Frame(Opcode.TEXT, text).serialize(mask=False)


def test_a_server_can_stop_just_as_a_client_closes_its_socket(sqlite_url, serve):
    server = serve(sqlite_url)

    async def close_and_stop():
        (protocol,) = server.server.server_state.connections
        goodbye = Frame(Opcode.CLOSE, b"").serialize(mask=True)
        WebSocketsSansIOProtocol.data_received(protocol, goodbye)
        protocol.shutdown()

    with server.anonymous().socket() as socket:
        server.call(close_and_stop())
        with pytest.raises(ConnectionClosedOK):
            socket.receive()
