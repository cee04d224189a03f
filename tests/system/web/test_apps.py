"""Signing in to apps through the real consent screens, and the screen that lists them."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx
from playwright.sync_api import expect

from tests.support.accounts import done, name_of, refusal
from tests.support.api import Caller
from tests.support.browser import SMALL_PHONE
from tests.support.docs import blocks
from tests.support.oauth import authorization_request, signed_in
from tests.support.receiver import loopback_allowed
from tests.support.servers import ROOT
from tests.support.services import free_port, require
from tests.support.waiting import eventually

INTEROP = ROOT / "tests" / "system" / "interop"


@contextmanager
def running(*command, cwd):
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def is_sound(visitor):
    return visitor.accessibility_findings() == [] and not visitor.scrolls("Width")


def test_openid_client_signs_a_newcomer_in_by_both_flows_and_revokes(sqlite_server, visit):
    require((INTEROP / "node_modules").is_dir(), "tests/system/interop/node_modules (npm install)")
    visitor = visit(sqlite_server, viewport=SMALL_PHONE)
    visitor.apps.append("http://127.0.0.1:")
    with running(shutil.which("node"), "oauth.js", sqlite_server.url, cwd=INTEROP) as app:
        visitor.page.goto(app.stdout.readline())
        expect(visitor.find(".asker")).to_contain_text("http://127.0.0.1 asks")
        visitor.sees("Play, resign and chat in your name")
        assert is_sound(visitor)
        visitor.click("Sign up or log in")
        visitor.take_name("Nuala")
        visitor.click("Allow")
        expect(visitor.find("body")).to_have_text("Signed in.")

        address, code = app.stdout.readline().split()
        visitor.page.goto(address)
        visitor.fill("The code that it shows", "BBBB")
        visitor.click("Next")
        visitor.sees("That code is wrong")
        visitor.fill("The code that it shows", code.lower().replace("-", " "))
        visitor.click("Next")
        expect(visitor.find(".asker")).to_contain_text("A device that calls itself interop")
        expect(visitor.find(".bullets li")).to_have_count(1)
        visitor.click("Allow")
        visitor.sees("You can go back to the app now.")

        assert json.loads(app.stdout.readline()) == {
            "scopes": ["play", "read"],
            "before": ["Nuala", "Nuala"],
            "after": [None, "Nuala"],
        }


def test_the_tutorials_app_signs_a_player_in_and_makes_a_move(
    sqlite_server, players, visit, tmp_path
):
    app = "\n".join(blocks("docs/tutorial.md", "html|js"))
    assert app == (ROOT / "examples/app.html").read_text(encoding="utf-8")
    (tmp_path / "app.html").write_text(
        app.replace("http://127.0.0.1:8000", sqlite_server.url), encoding="utf-8"
    )
    port, visitor = free_port(), visit(sqlite_server, players[0])
    [serve] = blocks("docs/tutorial.md", "sh")
    visitor.apps.append(origin := f"http://127.0.0.1:{port}")
    with running(sys.executable, *serve.replace("5173", str(port)).split()[1:], cwd=tmp_path):
        eventually(lambda: httpx.get(origin), ignoring=httpx.TransportError)
        visitor.page.goto(f"{origin}/app.html")
        visitor.click("Sign in", "Refuse")
        expect(visitor.find("#status")).to_have_text("The player said no.")
        visitor.click("Sign in", "Allow", "Play a bot", "Roll the dice")
        expect(visitor.find("#buttons")).to_contain_text("Keep the white")
        visitor.page.reload()
        expect(visitor.find("#buttons")).to_contain_text("Keep the white")

    [match] = players[0].query("{ myActiveMatches { nodes { events(seat: 0) { move } } } }")[
        "myActiveMatches"
    ]["nodes"]
    assert {"move": "roll"} in match["events"]


def test_the_page_makes_and_revokes_tokens_and_webhooks(serve, sqlite_url, receiver, visit):
    server = serve(sqlite_url, limits=loopback_allowed())
    ada = server.register("Ada")
    apps = [signed_in(ada, redirect_uri=f"https://{'w' * 60}.example/") for _ in range(2)]
    visitor = visit(server, ada, viewport=SMALL_PHONE)
    visitor.open(f"authorize?{authorization_request(redirect_uri='javascript:alert(1)')}")
    visitor.sees("the app's own scheme")
    visitor.click("Account: Ada")
    visitor.follow("Apps and tokens")

    visitor.click("Make a token")
    visitor.fill("What is it for?", "<b>bot</b>")
    visitor.click("Make it")
    bot = Caller(server.url, visitor.page.get_by_label("Your token").input_value())
    assert (name_of(bot), refusal(bot, "deleteAccount")) == ("Ada", "FORBIDDEN")

    visitor.click("I have kept it", "Add a webhook")
    visitor.fill("Address", receiver.url)
    receiver.answers["/"] = 404
    visitor.click("Add it", "I have kept it", "Test")
    visitor.sees("The answer had status 404")
    assert is_sound(visitor)

    visitor.click("Delete", "Delete it")
    visitor.sees("You have none.")
    done(apps[1], "logOut")  # the page still lists its token, first
    apps.append(signed_in(ada, redirect_uri=f"https://{'w' * 60}.example/"))
    visitor.click("Revoke <b>bot</b>", "Revoke", f"Revoke https://{'w' * 60}.example", "Revoke")
    visitor.sees("No app is signed in as you.")
    assert [name_of(each) for each in (ada, bot, *apps)] == ["Ada", *[None] * 4]
    visitor.click("Log out everywhere")
    visitor.sees("Every log-in, token, app and webhook ends")


def test_a_device_is_refused_without_logging_in(sqlite_server, visit):
    def post(path, **form):
        return httpx.post(
            f"{sqlite_server.url}/oauth/{path}", data={"client_id": "tv", **form}
        ).json()

    asked = post("device")
    visitor = visit(sqlite_server).open(f"device?user_code={asked['user_code']}")
    visitor.click("Refuse")
    visitor.sees("Refused")
    grant = "urn:ietf:params:oauth:grant-type:device_code"
    assert (
        post("token", grant_type=grant, device_code=asked["device_code"])["error"]
        == "access_denied"
    )
