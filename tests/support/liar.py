"""A server on loopback that passes on another's answers, changed as a test likes."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.api import _http


class Liar:
    """`lies` maps a GraphQL field, or a path's last part, to a function that changes its JSON.

    `records` changes the stream's lines, and `record` each record in it too. `cursor` changes the
    variable `after` on its way in.
    """

    def __init__(self, server, **lies):
        self.asked = asked = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                answer = _http.get(server.url + self.path)
                name = self.path.partition("?")[0].rpartition("/")[2].partition(".")[0]
                asked.append(name)
                if name == "records":
                    lines = lies.get(name, list)(list(map(json.loads, answer.iter_lines())))
                    for line in lines:
                        line["record"] = lies.get("record", dict)(line["record"])
                    text = "".join(f"{json.dumps(line)}\n" for line in lines)
                    return self.answer(200, text.encode())
                if lie := lies.get(name):
                    return self.answer(200, json.dumps(lie(answer.json())).encode())
                return self.answer(answer.status_code, answer.content)

            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["content-length"])))
                if "cursor" in lies:
                    request["variables"]["after"] = lies["cursor"](
                        request["variables"].get("after")
                    )
                answer = _http.post(server.url + self.path, json=request).json()
                for name, value in (answer.get("data") or {}).items():
                    asked.append(name)
                    answer["data"][name] = lies.get(name, lambda same: same)(value)
                self.answer(200, json.dumps(answer).encode())

            def answer(self, status, body):
                self.send_response(status)
                self.send_header("content-length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
