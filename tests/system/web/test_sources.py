"""The page's files: their types, their style, and how they are served."""

import re
import subprocess

from tests.support.browser import TOOLS, npm_file


def test_the_modules_pass_the_type_checker_and_the_linter():
    npm_file(".bin/tsc")
    check = subprocess.run(["npm", "run", "check"], cwd=TOOLS, capture_output=True, text=True)
    assert check.returncode == 0, check.stdout + check.stderr


def test_the_page_is_served_under_a_policy_that_allows_only_its_own_files(sqlite_server):
    page = sqlite_server.get("/")
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    policy = dict(
        part.split(" ", 1) for part in page.headers["content-security-policy"].split("; ")
    )
    assert policy.pop("require-trusted-types-for") == "'script'"
    assert policy.pop("trusted-types") == "service-worker"
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}

    for path in re.findall(r'(?:href|src)="([^"]+)"', page.text):
        headers = sqlite_server.get(f"/{path}").raise_for_status().headers
        assert headers["cache-control"] == "no-cache"
        assert headers["x-content-type-options"] == "nosniff"


def test_nothing_outside_the_page_is_served(sqlite_server):
    for path in ("/web/missing.js", "/web/%2e%2e/app.py", "/web/art/", "/web/%00"):
        assert sqlite_server.get(path).status_code == 404, path
