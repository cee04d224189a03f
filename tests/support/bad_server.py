"""A server on loopback that answers every request in one bad way."""

import json
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, cycle, repeat

OK = b"HTTP/1.0 200 OK\r\n"
GZIP = OK + b"Content-Encoding: gzip\r\n\r\n"


@contextmanager
def bad_server(answer):
    """`answer(path)` gives the pieces of what is sent, from the status line on."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            with suppress(OSError):
                for piece in answer(self.path):
                    if stopped.is_set():
                        return
                    self.wfile.write(piece)

        do_POST = do_GET

    stopped = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            stopped.set()
            server.shutdown()


def saying(body):
    return lambda _: [OK, b"\r\n", body if isinstance(body, bytes) else json.dumps(body).encode()]


def endless(_):
    return chain([OK, b"\r\n"], repeat(b"x" * 2**16))


def endless_gzip(_):
    packer = zlib.compressobj(wbits=31)
    pieces = (packer.compress(b" " * 2**22) + packer.flush(zlib.Z_SYNC_FLUSH) for _ in repeat(0))
    return chain([GZIP], pieces)


def endless_redirects(_):
    return chain([b"HTTP/1.0 302 Found\r\nLocation: /again\r\n\r\n"], repeat(b"x" * 2**16))


def dripping(start, seconds=0.02):
    def answer(_):
        yield start
        while True:
            time.sleep(seconds)
            yield b"x"

    return answer


def lines_in_a_circle(cursors):
    lines = (b'{"cursor":"%b","record":{}}\n' % each.encode() for each in cycle(cursors))
    return lambda _: chain([OK, b"\r\n"], lines)
