"""A receiver of webhooks on loopback."""

import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_network
from typing import NamedTuple

from api.limits.limits import Limits
from tests.support.waiting import eventually

OWN_TOPICS = ["YOUR_TURN", "MATCH_STARTED", "MATCH_ENDED", "INVITED"]
DELIVERY = "id type body isDelivered attempts statusCode problem nextAttemptAt"


def loopback_allowed(**limits):
    return Limits(
        **{"rate_limit": False, **limits}, webhook_allowed_networks=(ip_network("127.0.0.1"),)
    )


class Hook:
    """A webhook, as its owner sees it."""

    def __init__(self, owner, url, topics=OWN_TOPICS, **input):
        selection = "webhook { id } secret refusal { message }"
        payload = owner.mutate("createWebhook", selection, url=url, topics=topics, **input)
        assert payload["refusal"] is None, payload["refusal"]
        self.owner, self.id, self.secret = owner, payload["webhook"]["id"], payload["secret"]

    def state(self):
        """None once it is gone."""
        document = f"{{ myWebhooks {{ nodes {{ id offReason deliveries {{ {DELIVERY} }} }} }} }}"
        nodes = self.owner.query(document)["myWebhooks"]["nodes"]
        return next((each for each in nodes if each["id"] == self.id), None)

    def test(self):
        """The delivery of a test, once it has been tried."""
        self.owner.mutate("testWebhook", "refusal { code }", webhookId=self.id)
        return self.tried()

    def tried(self, attempts=1):
        """The newest delivery, once it has been tried that often."""
        eventually(
            lambda: [each["attempts"] for each in self.state()["deliveries"][:1]] >= [attempts]
        )
        return self.state()["deliveries"][0]


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes
    at: float

    @property
    def id(self):
        return self.headers["webhook-id"]

    @property
    def news(self):
        return json.loads(self.body)


class Receiver:
    """Answers 204, or what `answers` has for the path: a status, or a function of the handler."""

    def __init__(self, certificate=None):
        self.requests, self.answers, self.closing = [], {}, threading.Event()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                answer = receiver.answers.get(self.path, 204)
                headers = {name.lower(): value for name, value in self.headers.items()}
                receiver.requests.append(Received(self.path, headers, body, time.monotonic()))
                if callable(answer):
                    return answer(self)
                self.send_response(answer)
                self.send_header("Location", "/elsewhere")
                return self.end_headers()

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self.server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.server.socket = context.wrap_socket(self.server.socket, server_side=True)
        threading.Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()

    def hang(self, handler):
        self.closing.wait(60)

    def at(self, path, count=0):
        """The requests to a path, once there are that many."""
        found = lambda: [each for each in self.requests if each.path == path]  # noqa: E731
        eventually(lambda: len(found()) >= count)
        return found()

    def close(self):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()
