import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.services import require

HERE = Path(__file__).parent


@pytest.fixture
def node_modules():
    require((HERE / "node_modules").is_dir(), "tests/system/interop/node_modules (npm install)")
    return HERE / "node_modules"


@pytest.fixture
def node(node_modules):
    """Runs a script, and gives what it printed."""
    program = require(shutil.which("node"), "Node.js")

    def run(*arguments, cwd=HERE):
        done = subprocess.run(
            [program, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, timeout=200
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
