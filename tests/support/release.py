"""The releases, from git, run with today's libraries."""

import subprocess
import sys

from tests.support.servers import ROOT
from tests.support.services import require

RELEASES = {
    "1.0": "48b72c3baece0254a65b74e4b701f86b306d2ea7",
    "1.1": "1deeb63def6c46e7aeb10d56cc4cb859e571b4a1",
}


def check_out_release(folder, release="1.0"):
    """Unpacks it into the folder, and returns the command that runs its `ciub`."""
    archive = subprocess.run(["git", "archive", RELEASES[release]], cwd=ROOT, capture_output=True)
    require(archive.returncode == 0, f"git with the commit {RELEASES[release][:7]}")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    # -P keeps the current folder, which may be this checkout, off the module path.
    python = ["env", f"PYTHONPATH={folder}", sys.executable, "-P"]
    found = subprocess.check_output([*python, "-c", "import ciub; print(ciub.__file__)"], text=True)
    assert found.startswith(str(folder)), "that is not the release's code"
    return [*python, "-m", "ciub"]
