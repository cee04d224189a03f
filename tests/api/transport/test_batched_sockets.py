import pytest
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets import ConnectionClosedOK
from websockets.frames import Frame, Opcode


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
