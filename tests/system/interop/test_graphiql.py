import re
from importlib.resources import files

import pytest
from graphql import build_schema
from playwright.sync_api import expect, sync_playwright

from tests.support.services import chromium
from tests.support.wire import http, post

FIRST_MATCH = (files("api.transport.http") / "first_match.graphql").read_text("utf-8")


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        yield browser.new_page()
        browser.close()


def test_graphiql_runs_the_first_step_or_offline_offers_the_schema(
    page, node_modules, sqlite_server
):
    page.route("https://unpkg.com/**", lambda route: route.abort())
    for path in ("/graphql", "/graphql/"):
        page.goto(sqlite_server.url + path)
        expect(page.locator("#first-match")).to_contain_text("mutation Register")
        link = page.get_by_role("link", name="download the schema").evaluate("link => link.href")
        assert "playMove" in build_schema(http.get(link).text).mutation_type.fields

    def from_npm(route):  # the same files, or the page's integrity hashes refuse them
        path = re.sub(r"@[\d.]+", "", route.request.url.removeprefix("https://unpkg.com/"))
        route.fulfill(path=node_modules / path, headers={"Access-Control-Allow-Origin": "*"})

    page.route("https://unpkg.com/**", from_npm)
    page.reload()
    # The button opens a menu only once the editor has found the operations.
    page.locator('.graphiql-execute-button[aria-haspopup="menu"]').click()
    page.get_by_role("menuitem", name="Register").click()
    expect(page.locator(".result-window")).to_contain_text("ciub_", timeout=60_000)


def test_the_first_match_works_as_its_comments_say(sqlite_server):
    def run(name, token=None, **variables):
        answer = post(sqlite_server, FIRST_MATCH, variables, token=token, operationName=name)
        payloads = list(answer.json()["data"].values())
        assert all(payload["refusal"] is None for payload in payloads)
        return payloads

    host, guest = tokens = [payload["token"] for payload in run("Register")]
    match_id = run("Create", host)[0]["match"]["id"]
    run("Join", guest, match=match_id)
    board = run("Start", host, match=match_id)[0]["match"]["board"]
    move = board["legalMoves"][0]["notation"]
    assert run("Play", tokens[board["activeSeat"]], match=match_id, move=move)[0]["events"]
