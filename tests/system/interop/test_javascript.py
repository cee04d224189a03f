import json
import re
import shutil
import subprocess
from pathlib import Path

from api.limits.limits import Limits
from tests.support.docs import blocks
from tests.support.play import await_counted, finished
from tests.support.servers import ROOT
from tests.support.services import require

HERE = Path(__file__).parent


def test_every_audit_of_graphql_http_passes(node, sqlite_server):
    results = json.loads(node("audit.js", f"{sqlite_server.url}/graphql"))
    assert [each for each in results if each["status"] != "ok"] == []
    assert len(results) == 61


def test_apollo_graphql_ws_and_graphql_sse_play_and_follow_a_match(node, sqlite_server):
    result = json.loads(node("play.js", f"{sqlite_server.url}/graphql"))
    assert result["status"] == "FINISHED"
    assert result["followed"] == [list(range(1, result["version"] + 1))] * 3


def test_graphql_ws_comes_back_after_it_has_missed_a_ping(node, serve, sqlite_url):
    server = serve(sqlite_url, limits=Limits(keep_alive_seconds=0.1, stall_seconds=0.5))
    result = json.loads(node("missed_ping.js", f"{server.url}/graphql"))
    assert result == {"code": 4408, "reason": "a ping was not answered in time", "answers": 2}


def test_apollos_cache_keeps_matches_and_positions_apart(node, sqlite_server):
    result = json.loads(node("apollo_cache.js", f"{sqlite_server.url}/graphql"))
    assert result["cached"] == result["fresh"]
    assert len({json.dumps(each["match"]["board"]) for each in result["cached"]}) == 3
    # The persisted query's text was needed once.
    assert result["requests"] == ["GET", "POST", *["GET"] * 5]


def test_apollos_cache_keeps_a_hint_with_its_board(node, sqlite_server):
    result = json.loads(node("apollo_hints.js", f"{sqlite_server.url}/graphql"))
    assert [each for each in result["versions"] if len(set(each)) > 1] == []
    assert (result["warnings"], result["first"]) == ([], 0)
    assert result["phases"] == ["PREPARING", None, "PREPARING"]


def test_the_typescript_example_builds_and_plays_a_match_in_staged_turns(node, sqlite_server):
    example = ROOT / "examples" / "typescript"
    require((example / "node_modules").is_dir(), "examples/typescript/node_modules (npm install)")
    built = subprocess.run(["npm", "run", "build"], cwd=example, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    printed = node("build/play.js", sqlite_server.url, cwd=example)

    selection = "status verification { valid } events(first: 1000) { requestId move }"
    match = sqlite_server.anonymous().match(re.search(r"[0-9a-f-]{36}", printed)[0], selection)
    assert (match["status"], match["verification"]["valid"]) == ("FINISHED", True)
    requests = [each["requestId"] for each in match["events"] if each["move"] and each["requestId"]]
    assert len(set(requests)) < len(requests) and "Keep the white" in printed


def test_generated_types_compile(node, node_modules, sqlite_server, tmp_path):
    plugins = ["typescript", "typescript-operations"]
    config = {
        "schema": f"{sqlite_server.url}/graphql",
        "documents": str(HERE / "operations.graphql"),
        "config": {"scalars": {"DateTime": "string"}, "strictScalars": True},
        "generates": {str(tmp_path / "generated.ts"): {"plugins": plugins}},
    }
    (tmp_path / "codegen.json").write_text(json.dumps(config))
    node(node_modules / ".bin" / "graphql-codegen", "--config", tmp_path / "codegen.json")
    usage = shutil.copy(HERE / "usage.ts", tmp_path)
    options = ["--noEmit", "--strict", "--lib", "es2020", "--typeRoots", tmp_path / "none"]
    assert node(node_modules / ".bin" / "tsc", *options, usage) == ""


def test_relay_compiles_the_docs_paginating_fragment_and_its_query_pages(
    node, node_modules, sqlite_server, tmp_path
):
    [fragment] = [each for each in blocks("docs/clients.md", "graphql") if "@connection" in each]
    (tmp_path / "History.js").write_text(f"graphql`{fragment}`")
    (tmp_path / "schema.graphql").write_text(sqlite_server.get("/schema.graphql").text)
    config = {"src": ".", "schema": "schema.graphql", "language": "javascript"}
    (tmp_path / "relay.config.json").write_text(json.dumps(config))
    node(node_modules / ".bin" / "relay-compiler", cwd=tmp_path)
    generated = (tmp_path / "__generated__" / "HistoryPageQuery.graphql.js").read_text()
    query = json.loads(re.search(r'"text": (".*")', generated)[1])

    ada, bo = sqlite_server.register("Ada"), sqlite_server.register("Bo")
    matches = [finished([ada, bo]) for _ in range(3)]
    await_counted(ada, matches[-1])
    first = ada.query(query, id=ada.id)["node"]["ratingHistory"]
    rest = ada.query(query, id=ada.id, after=first["pageInfo"]["endCursor"])["node"][
        "ratingHistory"
    ]
    assert [edge["node"]["matchId"] for edge in first["edges"] + rest["edges"]] == matches[::-1]
    assert not rest["pageInfo"]["hasNextPage"]
