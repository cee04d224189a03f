"""The manifests, as a real API server and Compose's own parser see them."""

import json
import shutil
import subprocess

import yaml

from tests.support.kubernetes import api_server
from tests.support.servers import ROOT
from tests.support.services import require


def test_an_api_server_accepts_both_overlays_and_refuses_a_spoilt_one(tmp_path):
    with api_server(tmp_path) as kubectl:

        def apply(manifests):
            strictly = ["--validate=strict", "--warnings-as-errors"]
            return kubectl("apply", *strictly, "--filename=-", input=manifests)

        for overlay in ("trial", "managed"):
            built = kubectl("kustomize", ROOT / "k8s/overlays" / overlay)
            assert (built.returncode, built.stderr) == (0, "")
            applied = apply(built.stdout)
            assert (applied.returncode, applied.stderr) == (0, "")
            check_references(list(yaml.safe_load_all(built.stdout)))

        spoilt = built.stdout.replace("runAsNonRoot: true", "runAsNonRoot: false")
        refused = apply(spoilt.replace("minReplicas", "minimumReplicas"))
        assert refused.returncode != 0
        assert "PodSecurity" in refused.stderr and "minimumReplicas" in refused.stderr


def check_references(objects):
    """An API server does not mind a name or a selector that leads nowhere."""

    def specs(*kinds):
        return {each["metadata"]["name"]: each["spec"] for each in objects if each["kind"] in kinds}

    def pods_with(labels):
        pods = [spec["template"] for spec in specs("Deployment", "StatefulSet").values()]
        found = [pod for pod in pods if pod["metadata"]["labels"].items() >= labels.items()]
        assert found, labels
        return found

    for name, service in specs("Service").items():
        if name != "ciub-nowhere":
            (pod,) = pods_with(service["selector"])
            ports = {port["name"] for port in pod["spec"]["containers"][0]["ports"]}
            assert {port["targetPort"] for port in service["ports"]} <= ports
    for budget in specs("PodDisruptionBudget").values():
        assert len(pods_with(budget["selector"]["matchLabels"])) == 1
    assert len(pods_with(specs("NetworkPolicy")["ciub"]["podSelector"]["matchLabels"])) == 2
    for autoscaler in specs("HorizontalPodAutoscaler").values():
        assert autoscaler["scaleTargetRef"]["name"] in specs("Deployment")
    for path in specs("Ingress")["ciub"]["rules"][0]["http"]["paths"]:
        backend = path["backend"]["service"]
        assert backend["port"]["name"] == specs("Service")[backend["name"]]["ports"][0]["name"]


def test_compose_reads_its_file():
    compose = require(shutil.which("docker-compose"), "docker-compose")
    read = subprocess.run([compose, "config", "--format=json"], cwd=ROOT, capture_output=True)
    assert read.returncode == 0, read.stderr
    assert json.loads(read.stdout)["services"]["worker"]["read_only"]
