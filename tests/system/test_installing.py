"""The program as a user installs it: with only its declared dependencies, outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import httpx
import pytest

from tests.support.api import Caller, Game
from tests.support.servers import ROOT
from tests.support.services import free_port, require
from tests.support.waiting import eventually


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.timeout(600)
def test_ciub_serves_when_installed_as_in_the_image_and_from_git(tmp_path):
    if not os.environ.get("CIUB_TEST_INSTALL"):
        pytest.skip("it lets pip download, so it runs only with CIUB_TEST_INSTALL=1")
    programs = tmp_path / "environment" / "bin"
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    assert "ciub/py.typed" in zipfile.ZipFile(wheel).namelist()
    elsewhere = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    # uv puts the same files in place as pip, in a tenth of the time.
    def pip(*arguments):
        run(sys.executable, "-m", "uv", "pip", *arguments, "--python", programs.parent)

    as_in_the_image = [["--require-hashes", "-r", ROOT / "requirements.lock"], ["--no-deps", wheel]]
    from_git = [[f"git+{ROOT.as_uri()}"]]

    [version] = set(re.findall(r"FROM python:([\d.]+)", (ROOT / "Dockerfile").read_text()))
    images_python = require(shutil.which(f"python{version}"), f"Python {version}")
    ways = (images_python, as_in_the_image), (sys.executable, from_git)

    for number, (python, installs) in enumerate(ways):
        run(python, "-m", "venv", "--clear", "--without-pip", programs.parent)
        for install in installs:
            pip("install", *install)
        pip("check")
        port = free_port()
        url = f"http://127.0.0.1:{port}"
        command = [programs / "ciub", "serve", "--port", str(port)]
        with subprocess.Popen(command, cwd=tmp_path, env=elsewhere) as server:
            try:
                eventually(lambda u=url: httpx.get(f"{u}/readyz"), ignoring=httpx.TransportError)
                players = [Caller(url).register(f"{name} {number}") for name in ("Ada", "Bo")]
                assert Game(players).play("roll")["board"]["phase"] == "ROLLING"
                assert "<title>" in httpx.get(url).text
            finally:
                server.terminate()
        assert server.returncode == 0
    assert (tmp_path / "ciub.db").is_file()
