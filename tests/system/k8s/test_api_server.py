"""The manifests, as a real API server and Compose's own parser see them."""

import json
import shutil
import subprocess

import pytest
import yaml

from tests.support.kubernetes import api_server, build, http_route_definition
from tests.support.servers import ROOT
from tests.support.services import require


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("cluster")) as kubectl:
        yield kubectl


def apply(kubectl, manifests):
    strictly = ["--validate=strict", "--warnings-as-errors"]
    return kubectl("apply", *strictly, "--filename=-", input=manifests)


def check_accepted(kubectl, overlay):
    applied = apply(kubectl, build(overlay))
    assert (applied.returncode, applied.stderr) == (0, "")
    check_references(list(yaml.safe_load_all(build(overlay))))


def test_a_plain_cluster_accepts_the_overlays_with_an_ingress_and_refuses_a_spoilt_one(kubectl):
    check_accepted(kubectl, "trial")
    check_accepted(kubectl, "managed")

    spoilt = build("managed").replace("runAsNonRoot: true", "runAsNonRoot: false")
    refused = apply(kubectl, spoilt.replace("minReplicas", "minimumReplicas"))
    assert refused.returncode != 0
    assert "PodSecurity" in refused.stderr and "minimumReplicas" in refused.stderr


@pytest.fixture
def knows_http_routes(kubectl):
    definition = json.dumps(http_route_definition())
    for command in (["create"], ["wait", "--for=condition=Established"]):
        done = kubectl(*command, "--filename=-", input=definition)
        assert done.returncode == 0, done.stderr
    yield
    assert kubectl("delete", "--filename=-", input=definition).returncode == 0


@pytest.mark.usefixtures("knows_http_routes")
def test_a_cluster_with_http_routes_accepts_the_gateway_overlay_and_refuses_a_spoilt_one(kubectl):
    check_accepted(kubectl, "gateway")

    (route,) = [each for each in build("gateway").split("---\n") if "\nkind: HTTPRoute" in each]
    for right, wrong, complaint in [
        ("timeouts:", "timeout:", 'unknown field "spec.rules[0].timeout"'),
        ("request: 0s", "request: never", "spec.rules[0].timeouts.request: Invalid value"),
    ]:
        refused = apply(kubectl, route.replace(right, wrong))
        assert refused.returncode != 0 and complaint in refused.stderr


def check_references(objects):
    """An API server does not mind a name or a selector that leads nowhere."""

    def specs(*kinds):
        return {each["metadata"]["name"]: each["spec"] for each in objects if each["kind"] in kinds}

    def pods_with(labels):
        pods = [spec["template"] for spec in specs("Deployment", "StatefulSet").values()]
        found = [pod for pod in pods if pod["metadata"]["labels"].items() >= labels.items()]
        assert found, labels
        return found

    for service in specs("Service").values():
        (pod,) = pods_with(service["selector"])
        ports = {port["name"] for port in pod["spec"]["containers"][0]["ports"]}
        assert {port["targetPort"] for port in service["ports"]} <= ports
    for budget in specs("PodDisruptionBudget").values():
        assert len(pods_with(budget["selector"]["matchLabels"])) == 1
    assert len(pods_with(specs("NetworkPolicy")["ciub"]["podSelector"]["matchLabels"])) == 2
    for autoscaler in specs("HorizontalPodAutoscaler").values():
        assert autoscaler["scaleTargetRef"]["name"] in specs("Deployment")
    for ingress in specs("Ingress").values():
        for path in ingress["rules"][0]["http"]["paths"]:
            backend = path["backend"]["service"]
            assert backend["port"]["name"] == specs("Service")[backend["name"]]["ports"][0]["name"]
    for route in specs("HTTPRoute").values():
        for rule in route["rules"]:
            (backend,) = rule["backendRefs"]
            assert backend["port"] == specs("Service")[backend["name"]]["ports"][0]["port"]


def test_compose_reads_its_file():
    compose = require(shutil.which("docker-compose"), "docker-compose")
    read = subprocess.run([compose, "config", "--format=json"], cwd=ROOT, capture_output=True)
    assert read.returncode == 0, read.stderr
    assert json.loads(read.stdout)["services"]["worker"]["read_only"]
