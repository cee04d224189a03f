"""What the Ingress and the HTTPRoute let through, by their specifications. No proxy is involved."""

import pytest
import yaml
from starlette.routing import WebSocketRoute

from tests.support.kubernetes import build


def objects(overlay):
    return {
        (each["kind"], each["metadata"]["name"]): each
        for each in yaml.safe_load_all(build(overlay))
    }


def rule_matches(rule):
    return [(match["path"]["type"], match["path"]["value"]) for match in rule["matches"]]


def public_matches(overlay):
    found = objects(overlay)
    if route := found.get(("HTTPRoute", "ciub")):
        return [match for rule in route["spec"]["rules"] for match in rule_matches(rule)]
    (rule,) = found["Ingress", "ciub"]["spec"]["rules"]
    return [(path["pathType"], path["path"]) for path in rule["http"]["paths"]]


def admits(matches, path):
    return any(
        path == value if kind == "Exact" else f"{path}/".startswith(f"{value.rstrip('/')}/")
        for kind, value in matches
    )


@pytest.fixture
def routes(sqlite_server):
    return sqlite_server.server.app.routes


@pytest.mark.parametrize("overlay", ["trial", "managed", "gateway"])
def test_the_whole_of_the_players_port_is_public_and_no_other(overlay):
    assert public_matches(overlay) in ([("Prefix", "/")], [("PathPrefix", "/")])
    ports = objects(overlay)["Service", "ciub"]["spec"]["ports"]
    assert [port["targetPort"] for port in ports] == ["http"]


def test_the_ingress_is_for_any_controller():
    ingress = objects("managed")["Ingress", "ciub"]
    assert "annotations" not in ingress["metadata"]
    assert ingress["spec"].keys() == {"rules", "tls"}  # no class, and no default backend


def test_the_gateway_lets_subscriptions_last(routes):
    found = objects("gateway")
    (path,) = {each.path for each in routes if isinstance(each, WebSocketRoute)}  # also SSE's
    rules = found["HTTPRoute", "ciub"]["spec"]["rules"]
    (rule,) = [rule for rule in rules if admits(rule_matches(rule), path)]
    assert rule["timeouts"] == {"request": "0s"}
    assert found["Service", "ciub"]["spec"]["ports"][0]["appProtocol"] == "kubernetes.io/ws"


def test_the_route_takes_the_ingresss_place_and_host():
    managed, gateway = objects("managed"), objects("gateway")
    ingress, route = managed.pop(("Ingress", "ciub")), gateway.pop(("HTTPRoute", "ciub"))
    assert gateway.keys() == managed.keys()
    assert route["metadata"] == ingress["metadata"]
    assert route["spec"]["hostnames"] == [ingress["spec"]["rules"][0]["host"]]


def test_the_managed_pods_know_their_public_url():
    found = objects("managed")
    ingress = found["Ingress", "ciub"]["spec"]
    host = ingress["rules"][0]["host"]
    assert ingress["tls"][0]["hosts"] == [host]
    (container,) = found["Deployment", "ciub-api"]["spec"]["template"]["spec"]["containers"]
    settings = found["ConfigMap", container["envFrom"][0]["configMapRef"]["name"]]["data"]
    assert settings["CIUB_PUBLIC_URL"] == f"https://{host}"
    assert settings["CIUB_HOST"] == "0.0.0.0"  # beside the base's settings, not in their place
