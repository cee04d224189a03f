"""requirements.lock, which the image installs."""

import re
import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.servers import ROOT

LOCK = (ROOT / "requirements.lock").read_text()
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_it_pins_every_dependency_of_the_image_within_its_range():
    pinned = dict(re.findall(r"^([\w.-]+)==(\S+)", LOCK, re.MULTILINE))
    extras = PROJECT["optional-dependencies"]
    needed = map(
        Requirement, PROJECT["dependencies"] + extras["postgres"] + extras["opentelemetry"]
    )
    assert [
        str(each)
        for each in needed
        if pinned.get(canonicalize_name(each.name), "0") not in each.specifier
    ] == [], "run `make lock`"


def test_it_names_no_host_and_no_path():
    assert "/" not in LOCK
