import hashlib
import json

import pytest

from tests.support.wire import EVENTS, event_stream, http, next_event, post, problem

JSON = {"Content-Type": "application/json"}
TYPENAME = {"data": {"__typename": "Query"}}


def get(server, headers=None, **parameters):
    return http.get(f"{server.url}/graphql", params=parameters, headers=headers)


def test_a_query_may_come_by_get(shared_server, player):
    query = "query A { __typename } query B($id: ID!) { player(id: $id) { id } }"
    variables = json.dumps({"id": player.id})
    response = get(shared_server, query=query, operationName="B", variables=variables)
    assert response.json() == {"data": {"player": {"id": player.id}}}
    assert response.headers["cache-control"] == "no-store"


def test_a_mutation_by_get_does_nothing(shared_server):
    response = get(shared_server, query='mutation { register(input: {name: "Get"}) { token } }')
    assert (response.status_code, response.headers["allow"]) == (405, "POST")
    assert shared_server.register("Get").token


@pytest.mark.parametrize(
    ("body", "status", "code", "named"),
    [
        (b"", 400, "BAD_REQUEST", "must be JSON"),
        (b"null", 400, "BAD_REQUEST", "one JSON object"),
        (b"1", 400, "BAD_REQUEST", "one JSON object"),
        (b'[{"query":"{me{id}}"}]', 400, "BAD_REQUEST", "one JSON object"),
        (b"{}", 400, "BAD_REQUEST", "no query"),
        (b'{"query":"\xff"}', 400, "BAD_REQUEST", "UTF-8"),
        (b'{"query":"\\ud800"}', 400, "BAD_REQUEST", "surrogates"),
        (b'{"query":"{me{id}}","variables":[]}', 400, "BAD_REQUEST", "$.variables"),
        (b'{"query":"{me{id}}","variables":{"a":1e999}}', 400, "BAD_REQUEST", "out of range"),
        (b'{"query":"\\u0000"}', 200, "GRAPHQL_PARSE_FAILED", "U+0000"),
        (b'{"query":"{me{nmae}}"}', 200, "GRAPHQL_VALIDATION_FAILED", "Did you mean 'name'"),
        (b'{"query":"{me{id}}","operationName":"X"}', 200, "GRAPHQL_VALIDATION_FAILED", "'X'"),
        (b'{"query":"{lobbies(first:-1){__typename}}"}', 200, "INVALID_INPUT", "first must be"),
        (b'{"variables":{"a":%b}}' % (b"[" * 40 + b"]" * 40), 200, "TOO_DEEP", "32 levels"),
        (b'{"variables":{"a":' + b"[" * 90_000, 200, "TOO_DEEP", "32 levels"),
        (b'{"variables":{"a":[%b1]}}' % (b"1," * 1000), 200, "TOO_COSTLY", "1000 values"),
        (b" " * 3_000_000, 413, "REQUEST_TOO_LARGE", "100000 bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_named(shared_server, body, status, code, named):
    response = http.post(f"{shared_server.url}/graphql", content=body, headers=JSON)
    error = problem(response)
    assert (response.status_code, error["code"], error["retryable"]) == (status, code, False)
    assert named in error["message"]


@pytest.mark.parametrize(
    "parameters",
    ["", "query=%ff", "query=%ed%a0%80", "query={a}&variables={", "extensions=" + "[" * 9000],
    ids=lambda value: value[:30],
)
def test_a_bad_url_is_named(shared_server, parameters):
    response = http.get(f"{shared_server.url}/graphql?{parameters}")
    assert (response.status_code, problem(response)["code"]) == (400, "BAD_REQUEST")


def test_a_body_of_no_stated_length_is_limited_too(shared_server):
    chunks = (b" " * 10_000 for _ in range(50))
    response = http.post(f"{shared_server.url}/graphql", content=chunks, headers=JSON)
    assert response.status_code == 413


def test_a_form_is_refused_since_any_page_can_post_one(shared_server):
    response = http.post(f"{shared_server.url}/graphql", data={"query": "{ __typename }"})
    assert response.status_code == 415 and "application/json" in problem(response)["message"]


def test_a_body_as_an_editor_saves_it_is_read(shared_server):
    body = b'\xef\xbb\xbf{\r\n"query": "{ __typename }", "operationName": ""\r\n}\r\n'
    headers = {"Content-Type": 'Application/JSON; charset="UTF-8"'}
    response = http.post(f"{shared_server.url}/graphql", content=body, headers=headers)
    assert response.json() == TYPENAME


@pytest.mark.parametrize(
    ("accept", "media_type", "status"),
    [
        ("*/*", "application/json", 200),
        ("image/png;q=x", "application/json", 200),
        ("application/graphql-response+json,application/json", "application/graphql-resp", 400),
        ("application/graphql-response+json;q=0.5,application/json", "application/json", 200),
        ("text/event-stream, application/json", "application/json", 200),
        ("text/event-stream", "text/event-stream", 200),
    ],
)
def test_the_answer_has_the_preferred_media_type(shared_server, accept, media_type, status):
    response = post(shared_server, "{ nothing }", headers={"Accept": accept})
    assert response.headers["content-type"].startswith(media_type)
    assert response.status_code == status and "GRAPHQL_VALIDATION_FAILED" in response.text


def test_a_hash_stands_for_a_query_once_that_was_sent(shared_server):
    query = "query Persisted { __typename }"
    digest = hashlib.sha256(query.encode()).hexdigest()
    extensions = {"persistedQuery": {"version": 1, "sha256Hash": digest}}
    impostor = post(shared_server, "{ me { id } }", extensions=extensions)
    assert "not the query's hash" in problem(impostor)["message"]
    miss = post(shared_server, None, extensions=extensions)
    assert problem(miss)["message"] == "PersistedQueryNotFound"
    assert post(shared_server, query, extensions=extensions).json() == TYPENAME
    assert get(shared_server, extensions=json.dumps(extensions)).json() == TYPENAME


def test_an_event_stream_follows_a_match_to_its_end(player):
    match_id = player.must("createMatch")["id"]
    with event_stream(player, EVENTS, id=match_id) as events:
        assert next_event(events) == ("next", {"data": {"matchEvents": {"version": 1}}})
        last = player.must("leaveMatch", matchId=match_id)["version"]
        *rest, end = (event for event in events if event[0])
    assert [data["data"]["matchEvents"]["version"] for _, data in rest] == [*range(2, last + 1)]
    assert end == ("complete", None)


def test_an_event_stream_tells_why_it_cannot_start(player):
    with event_stream(player, EVENTS, id="none") as events:
        assert problem(next_event(events)[1])["code"] == "NOT_FOUND"
        assert next_event(events) == ("complete", None)


def test_a_subscription_by_plain_post_is_told_how_to_come(shared_server):
    assert "text/event-stream" in problem(post(shared_server, EVENTS, {"id": "1"}))["message"]


def test_a_proxys_request_id_comes_back(shared_server):
    response = post(shared_server, "{ __typename }", headers={"X-Request-Id": "abc-123"})
    assert response.headers["x-request-id"] == "abc-123"


def preflight(server, origin):
    headers = {
        "Origin": origin,
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type,apollo-require-preflight",
    }
    return http.options(f"{server.url}/graphql", headers=headers)


def test_any_origin_passes_a_preflight_unless_some_are_named(shared_server, serve_with):
    server = serve_with(cors_origins=("https://club.example",))
    allowed = preflight(server, "https://club.example")
    assert allowed.is_success and "authorization" in allowed.headers["access-control-allow-headers"]
    answer = post(server, "{", headers={"Origin": "https://club.example"})
    assert answer.headers["access-control-allow-origin"] == "https://club.example"
    assert "Retry-After" in answer.headers["access-control-expose-headers"]
    assert (
        preflight(shared_server, "https://a.example").headers["access-control-allow-origin"] == "*"
    )
    refused = preflight(server, "https://club.example.org")
    assert "access-control-allow-origin" not in refused.headers
