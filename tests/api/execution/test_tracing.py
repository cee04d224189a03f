"""`ciub serve --tracing`, with a collector on loopback."""

import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from infra.errors import SetupError
from tests.support.api import Game
from tests.support.wire import EVENTS


@pytest.fixture
def collector():
    """An OTLP receiver, with the `bodies` that it was sent."""

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            server.bodies.append(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.bodies = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_operations_and_resolvers_are_traced_without_secrets(sqlite_url, spawn, collector):
    endpoint = f"http://127.0.0.1:{collector.server_port}"
    server = spawn(sqlite_url, CIUB_TRACING="on", OTEL_EXPORTER_OTLP_ENDPOINT=endpoint)
    ada = server.register("Ada", "hush, in a variable")
    ada.query('mutation Inline { logIn(input: {name: "Ada", password: "hush"}) { token } } # hush')
    game = Game([ada, server.register("Bo")]).play_randomly(3)
    with ada.subscription(
        EVENTS.replace("subscription", "subscription Left"), id=game.id
    ) as events:
        next(events)

    server.process.terminate()
    assert server.process.wait(60) == 0

    batches = [
        batch
        for body in collector.bodies
        for batch in ExportTraceServiceRequest.FromString(body).resource_spans
    ]
    names = [span.name for batch in batches for scope in batch.scope_spans for span in scope.spans]
    assert names.count("GraphQL Resolving: playMove") == 3
    assert {"GraphQL Query: Inline", "GraphQL Query: Left", "GraphQL Validation"} <= set(names)
    resource = {each.key: each.value.string_value for each in batches[0].resource.attributes}
    assert resource["service.name"] == "ciub"
    sent = b"".join(collector.bodies)
    assert b'password : ""' in sent
    assert b"hush" not in sent and ada.token.encode() not in sent


def test_a_missing_extra_is_named(sqlite_url, serve, monkeypatch):
    monkeypatch.delitem(sys.modules, "api.execution.tracing", raising=False)
    monkeypatch.setitem(sys.modules, "opentelemetry.sdk.trace", None)
    with pytest.raises(SetupError, match=r"extra \[opentelemetry\]"):
        serve(sqlite_url, tracing=True)
