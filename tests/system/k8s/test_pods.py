"""The program, started as the manifests start it. No container engine is involved."""

import os
import subprocess
import tomllib
from contextlib import ExitStack

import httpx
import pytest
import yaml

from ciub.cli import ciub
from ciub.server import CLOSE_SECONDS, DRAIN_SECONDS
from infra.database.engines import MOST_CONNECTIONS
from tests.support.play import play_own_turn
from tests.support.servers import CIUB, ROOT, Reachable
from tests.support.services import free_port
from tests.support.waiting import eventually


def read(path):
    return yaml.safe_load((ROOT / path).read_text())


class Pod(Reachable):
    """Only the address differs: a free port on loopback stands in for the pod's own network."""

    def __init__(self, name, secret, home):
        self.spec = read(f"k8s/base/{name}.yaml")["spec"]["template"]["spec"]
        (self.container,) = self.spec["containers"]
        (settings,) = read("k8s/base/kustomization.yaml")["configMapGenerator"]
        assert self.container["envFrom"] == [{"configMapRef": {"name": settings["name"]}}]
        self.env = dict(literal.split("=", 1) for literal in settings["literals"])
        for each in self.container["env"]:
            value = each.get("value") or secret[each["valueFrom"]["secretKeyRef"]["key"]]
            self.env[each["name"]] = value

        self.port, scraped = self.container["ports"]
        annotations = read(f"k8s/base/{name}.yaml")["spec"]["template"]["metadata"]["annotations"]
        assert annotations["prometheus.io/port"] == str(scraped["containerPort"])
        port, metrics_port = str(free_port()), str(free_port())
        stand_ins = {"0.0.0.0": "127.0.0.1", str(self.port["containerPort"]): port}
        stand_ins[str(scraped["containerPort"])] = metrics_port
        self.metrics_url = f"http://127.0.0.1:{metrics_port}/metrics"
        assert self.env["CIUB_HOST"] == "0.0.0.0"
        env = {name: stand_ins.get(value, value) for name, value in self.env.items()}
        env |= {"PATH": os.defpath, "PYTHONPATH": str(ROOT), "HOME": str(home)}
        self.url = f"http://127.0.0.1:{port}"
        program, *arguments = self.container["command"]
        assert program == "ciub"
        self.process = subprocess.Popen([*CIUB, *arguments], env=env, cwd=home)

    def passes(self, probe):
        assert self.process.poll() is None
        request = self.container[probe]["httpGet"]
        assert request["port"] == self.port["name"]
        return self.get(request["path"]).is_success


def test_the_pods_start_pass_their_probes_play_and_stop(postgres_url, redis_server, tmp_path):
    secret = {"database-url": postgres_url, "redis-url": redis_server.url}
    with ExitStack() as running:
        api, worker = pods = [Pod(name, secret, tmp_path) for name in ("api", "worker")]
        for pod in pods:
            running.enter_context(pod.process)
            running.callback(pod.process.kill)

        for pod in pods:
            eventually(lambda pod=pod: pod.passes("startupProbe"), ignoring=httpx.TransportError)
            assert pod.passes("livenessProbe") and pod.passes("readinessProbe")
            eventually(lambda pod=pod: pod.metric("ciub_redis_connected"))
        ada = api.register("Ada")
        match_id = ada.must("createMatch")["id"]
        ada.must("addBot", matchId=match_id, level="EASY")
        play_own_turn(ada, match_id)
        eventually(lambda: worker.metric("ciub_moves_total"))  # the bot's

        for pod in pods:
            pod.process.terminate()
        eventually(lambda: not api.passes("readinessProbe"))
        assert api.passes("livenessProbe")
        for pod in pods:
            grace = pod.spec["terminationGracePeriodSeconds"]
            delay = int(pod.env.get("CIUB_SHUTDOWN_DELAY_SECONDS", 0))
            assert grace > delay + DRAIN_SECONDS + CLOSE_SECONDS
            assert pod.process.wait(grace) == 0

    assert not list(tmp_path.iterdir())  # in a pod, the home and working folder is read-only


@pytest.mark.parametrize("service", ["api", "api-2", "worker"])
def test_compose_gives_commands_and_settings_that_exist(service):
    service = read("compose.yaml")["services"][service]
    name, *flags = service["command"]
    command = ciub.get_command(None, name)
    assert command.make_context(name, flags).params["port"] == 8000
    ours = {name for name in service["environment"] if name.startswith("CIUB_")}
    assert ours <= {option.envvar for option in command.params}


def test_the_image_is_built_from_every_package_and_runs_as_the_pods_user():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert {f"!{name}" for name in packages} <= {*(ROOT / ".dockerignore").read_text().split()}
    user = read("k8s/base/api.yaml")["spec"]["template"]["spec"]["securityContext"]["runAsUser"]
    assert f"USER {user}:" in (ROOT / "Dockerfile").read_text()
    (image,) = read("k8s/base/kustomization.yaml")["images"]
    assert image["newTag"] == project["project"]["version"]


def test_a_full_rollout_fits_the_trials_postgresql():
    """Each old pod can still be stopping when its successor has started."""
    servers = read("k8s/base/autoscaler.yaml")["spec"]["maxReplicas"]
    workers = read("k8s/base/worker.yaml")["spec"]["replicas"]
    _, postgres = yaml.safe_load_all((ROOT / "k8s/overlays/trial/postgres.yaml").read_text())
    _, setting = postgres["spec"]["template"]["spec"]["containers"][0]["args"]
    pods, one_command, reserved = 2 * (servers + workers), 1, 3
    needed = (pods + one_command) * MOST_CONNECTIONS + reserved
    assert needed <= int(setting.removeprefix("max_connections="))
    assert f"{pods * MOST_CONNECTIONS} connections" in (ROOT / "docs/containers.md").read_text()
