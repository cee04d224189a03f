import json
import time

import pytest
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets import ConnectionClosedOK, WebSocketException
from websockets.frames import Frame, Opcode

from api.transport.websocket.batched_sockets import BatchedWebSocketProtocol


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


def test_a_server_can_stop_just_as_a_client_opens_a_socket(sqlite_url, serve, monkeypatch, caplog):
    server = serve(sqlite_url)
    server.call(server.server.drain())
    connect = BatchedWebSocketProtocol.handle_connect

    def connect_and_stop(protocol, request):
        connect(protocol, request)
        protocol.shutdown()

    monkeypatch.setattr(BatchedWebSocketProtocol, "handle_connect", connect_and_stop)
    with pytest.raises(WebSocketException), server.anonymous().socket() as socket:
        socket.receive()
    server.close()

    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


def test_messages_are_read_in_order_however_their_bytes_are_cut(shared_server):
    def frames(id, fragments=1):
        request = {"id": id, "type": "subscribe", "payload": {"query": "{ __typename }"}}
        text = json.dumps(request).encode()
        if fragments == 1:
            return Frame(Opcode.TEXT, text).serialize(mask=True)
        parts = Frame(Opcode.TEXT, text[:9], fin=False), Frame(Opcode.CONT, text[9:])
        return b"".join(part.serialize(mask=True) for part in parts)

    # The middle of a frame, under a mask of zeros, that looks like a whole message.
    hidden = frames("hidden")
    pong = bytes([0x8A, 0x80 | len(hidden), 0, 0, 0, 0])
    two, three = frames("2"), frames("3", fragments=2)
    pieces = [frames("1"), two[:1], two[1:6], two[6:] + three[:15], three[15:], pong, hidden]

    with shared_server.anonymous().socket() as socket:
        for piece in [*pieces, frames("4")]:
            socket.raw.socket.sendall(piece)
            time.sleep(0.02)  # so that each is likely to be read alone
        answered = [socket.receive() for _ in range(8)]

    assert [each["id"] for each in answered if each["type"] == "next"] == ["1", "2", "3", "4"]
