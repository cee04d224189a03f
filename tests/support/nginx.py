"""A real nginx on loopback, with a configuration from docs/proxies.md."""

import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from tests.support.servers import ROOT, Reachable
from tests.support.services import free_port, require
from tests.support.waiting import eventually

_MAIN = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    include site.conf;
}
"""


class Nginx(Reachable):
    """Its `url` is known before `start`, so that a server can be given it as its public URL.

    `sub_path` serves under /ciub. With `tls`, clients must trust the file `certificate`.
    """

    def __init__(self, sub_path=False, strips=True, tls=False, upgrades=True):
        found = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
        self.program = require(found, "nginx")
        self.sub_path, self.strips, self.tls = sub_path, strips, tls
        self.upgrades = upgrades
        self.port = free_port()
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.url = self.origin + ("/ciub" if sub_path else "")
        self.folder = Path(tempfile.mkdtemp(prefix="ciub-nginx-"))
        self.certificate = self.folder / "fullchain.pem"
        self.process = None
        if tls:
            self._make_certificate()

    def start(self, *servers):
        """Shares the requests among these servers."""
        (self.folder / "nginx.conf").write_text(_MAIN)
        (self.folder / "site.conf").write_text(self._site(servers))
        files = ["-p", self.folder, "-c", "nginx.conf", "-e", "error.log"]
        self.process = subprocess.Popen([self.program, *files])
        eventually(self._is_listening, ignoring=ConnectionError)
        return self

    def output(self):
        return (self.folder / "error.log").read_text()

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        shutil.rmtree(self.folder)

    def _site(self, servers):
        page = (ROOT / "docs" / "proxies.md").read_text(encoding="utf-8")
        shared, at_root, under_a_path = re.findall(r"```nginx\n(.*?)```", page, re.DOTALL)
        site = shared + (under_a_path if self.sub_path else at_root)
        replicas = " ".join(f"server {each.url.removeprefix('http://')};" for each in servers)
        site = _replace(site, "server 127.0.0.1:8000;", replicas)
        site = _replace(site, "listen 443", f"listen 127.0.0.1:{self.port}")
        site = _replace(site, "/etc/ssl/example.org", str(self.folder))
        if self.sub_path and not self.strips:
            site = _replace(site, "http://ciub/;", "http://ciub;")
        if not self.upgrades:
            site = re.sub(r"proxy_set_header (Upgrade|Connection) .*", "", site)
        return site if self.tls else re.sub(r" ssl(?=;)|ssl_certificate.*", "", site)

    def _make_certificate(self):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
        names = ["-subj", "/CN=ciub", "-addext", "subjectAltName=IP:127.0.0.1"]
        files = ["-keyout", self.folder / "privkey.pem", "-out", self.certificate]
        openssl = require(shutil.which("openssl"), "OpenSSL")
        command = [openssl, "req", "-x509", *key, *names, *files]
        subprocess.run(command, check=True, capture_output=True)

    def _is_listening(self):
        assert self.process.poll() is None, self.output()
        socket.create_connection(("127.0.0.1", self.port)).close()
        return True


def _replace(text, old, new):
    assert old in text, f"docs/proxies.md no longer has {old!r}"
    return text.replace(old, new)
