"""A real Kubernetes API server, on loopback, and what to apply to it. It runs no pod."""

import json
import secrets
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager
from functools import cache

from tests.support.servers import ROOT
from tests.support.services import free_port, require
from tests.support.waiting import eventually


@cache
def build(overlay):
    """The manifests that `kubectl apply -k` would send."""
    kubectl = require(shutil.which("kubectl"), "kubectl")
    return _output(kubectl, "kustomize", ROOT / "k8s/overlays" / overlay)


def http_route_definition():
    """A CustomResourceDefinition with Gateway API's own schema of an HTTPRoute, from npm."""
    tools = ROOT / "tests/system/k8s"
    require((tools / "node_modules").is_dir(), "tests/system/k8s/node_modules (npm install)")
    node = require(shutil.which("node"), "Node.js")
    spec = json.loads(_output(node, tools / "http_route_schema.js"))
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": "httproutes.gateway.networking.k8s.io",
            # A group under k8s.io needs this annotation.
            "annotations": {"api-approved.kubernetes.io": "unapproved, for tests"},
        },
        "spec": {
            "group": "gateway.networking.k8s.io",
            "names": {"kind": "HTTPRoute", "plural": "httproutes"},
            "scope": "Namespaced",
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def _output(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


@contextmanager
def api_server(folder):
    """Yields a `kubectl` that knows of this server and of no other."""
    for program in ("etcd", "kube-apiserver", "kubectl", "openssl"):
        require(shutil.which(program), program)
    etcd, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    port = free_port()
    token, key, log = secrets.token_hex(), folder / "accounts.key", folder / "log"
    (folder / "tokens.csv").write_text(f"{token},tester,tester,system:masters\n")
    (folder / "config").touch()
    subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)

    def kubectl(*arguments, input=None):
        place = [
            f"--kubeconfig={folder}/config",
            f"--cache-dir={folder}/cache",
            f"--server=https://127.0.0.1:{port}",
            f"--certificate-authority={folder}/apiserver.crt",
            f"--token={token}",
        ]
        command = ["kubectl", *place, *arguments]
        return subprocess.run(command, input=input, capture_output=True, text=True, timeout=120)

    commands = [
        [
            "etcd",
            f"--data-dir={folder}/etcd",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls={peers}",
            "--unsafe-no-fsync",
        ],
        [
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={port}",
            f"--cert-dir={folder}",
            f"--token-auth-file={folder}/tokens.csv",
            "--service-account-issuer=https://127.0.0.1",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--endpoint-reconciler-type=none",
        ],
    ]
    with ExitStack() as running, log.open("wb") as output:
        processes = []
        for command in commands:
            process = running.enter_context(subprocess.Popen(command, stderr=output))
            running.callback(process.kill)
            processes.append(process)

        def is_ready():
            assert all(each.poll() is None for each in processes), log.read_text()[-2000:]
            time.sleep(0.3)  # each try costs kubectl's start
            return kubectl("get", "--raw=/readyz").returncode == 0

        eventually(is_ready, timeout=180)
        yield kubectl
