"""The alert rules and the dashboard, beside promtool, a running server and the docs."""

import json
import re
import shutil
import subprocess

import pytest
import yaml

from tests.support.api import Game
from tests.support.play import finished
from tests.support.servers import ROOT
from tests.support.services import require
from tests.support.waiting import eventually

FOLDER = ROOT / "k8s" / "monitoring"
[GROUP] = yaml.safe_load((FOLDER / "alerts.yaml").read_text())["groups"]
ALERTS = {rule["alert"] for rule in GROUP["rules"]}
PANELS = json.loads((FOLDER / "dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel["targets"]]


def promtool(*arguments):
    program = require(shutil.which("promtool"), "promtool")
    done = subprocess.run([program, *arguments], cwd=FOLDER, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_each_alert_fires_for_its_failure_alone():
    assert "SUCCESS" in promtool("test", "rules", "alerts.test.yaml")
    assert {*re.findall(r"Ciub\w+", (FOLDER / "alerts.test.yaml").read_text())} == ALERTS


def test_the_dashboards_queries_and_composes_settings_are_valid(tmp_path):
    rules = [
        {"record": "panel", "expr": each.replace("$__rate_interval", "5m")} for each in QUERIES
    ]
    groups = [{"name": str(number), "rules": [rule]} for number, rule in enumerate(rules)]
    (tmp_path / "alerts.yaml").write_text(yaml.safe_dump({"groups": groups}))
    settings = shutil.copy(FOLDER / "compose" / "prometheus.yaml", tmp_path)
    assert f"{len(QUERIES)} rules found" in promtool("check", "config", "--lint=none", settings)
    for service in yaml.safe_load((ROOT / "compose.yaml").read_text())["services"].values():
        mounted = [each.split(":")[0] for each in service.get("volumes", ()) if each[0] == "."]
        assert all((ROOT / path).exists() for path in mounted)


def test_each_failure_in_the_docs_has_an_alert():
    table = (ROOT / "docs/failures.md").read_text().split("\n\n")[2].splitlines()[2:]
    named = [{*re.findall(r"`(Ciub\w+)`", row)} for row in table]
    assert all(named) and set().union(*named) == ALERTS


def test_every_metric_that_they_name_exists(postgres_url, redis_server, spawn):
    server = spawn(postgres_url, "--redis", redis_server.url, CIUB_RATE_LIMIT="on")
    game = Game([server.register("Ada"), server.register("Bo")])
    game.waiter.mutate("playMove", matchId=game.id, move="roll")
    server.anonymous().query("{ server { name } }")
    expressions = " ".join([*QUERIES, *(rule["expr"] for rule in GROUP["rules"])])
    named = {*re.findall(r"\b(?:ciub|process)_\w+", expressions)}
    assert len(named) > 20
    assert named - {*re.findall(r"^\w+", server.metrics(), re.MULTILINE)} == set()


@pytest.mark.parametrize("database", ["sqlite_url", "postgres_url"])
def test_the_first_figures_that_an_operator_asks_for(database, request, spawn):
    server = spawn(request.getfixturevalue(database))
    ada, _ = players = [server.register("Ada"), server.register("Bo")]
    server.register("Leaver").mutate("deleteAccount", "refusal { code }")
    finished(players), Game(players), ada.must("createMatch")
    with ada.subscription("subscription { myMatchUpdates { id } }") as updates:
        next(updates)
        expected = {"accounts": 2, "registrations_total": 3, "results_total": 1}
        expected |= {"live_matches": 1, "open_matches": 1, "players_connected": 1}
        expected |= {"database_writable": 1, "background_workers": 1}
        eventually(lambda: {name: server.metric(f"ciub_{name}") for name in expected} == expected)
    assert server.metric("ciub_database_bytes") > 100_000
