"""Alerts with the page closed. A stand-in takes the place of the browser's push service."""

import json

import pytest
from playwright.sync_api import expect

from infra.cluster.presence import PlayerAtMatch
from tests.support.api import Game
from tests.support.push import Device
from tests.support.receiver import loopback_allowed
from tests.support.waiting import eventually

SUBSCRIBING = """
    Object.defineProperty(Notification, "permission", { value: "granted" });
    Notification.requestPermission = async () => "granted";
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        window.serverKey = applicationServerKey;
        return { toJSON: () => (SUBSCRIPTION) };
    };
"""


@pytest.fixture
def sqlite_server(sqlite_url, serve):
    return serve(sqlite_url, limits=loopback_allowed())


def test_a_turn_is_pushed_unless_its_match_is_in_view_and_a_click_opens_it(
    sqlite_server, players, visit, receiver
):
    ada, brendan = players
    game, device = Game(players).until_turn_of(brendan), Device(receiver)
    visitor = visit(sqlite_server, ada)
    subscription = json.dumps({"endpoint": device.endpoint, "keys": device.keys})
    visitor.page.add_init_script(SUBSCRIBING.replace("SUBSCRIPTION", subscription))
    visitor.open().click("Notify me of my turns")
    visitor.sees("even with the page closed")

    def is_looking():
        presence = sqlite_server.services.cluster.presence
        return sqlite_server.call(presence.is_following(PlayerAtMatch(ada.id, game.id)))

    visitor.open(f"matches/{game.id}")
    eventually(is_looking)
    visitor.set_hidden(True)
    eventually(lambda: not is_looking())
    game.end_turn()
    [alert] = device.alerts(1)
    assert device.signer_of(device.requests()[0]) == visitor.page.evaluate("serverKey")
    visitor.set_hidden(False)
    expect(visitor.button("Roll")).to_be_visible()

    visitor.follow("Cards")
    [worker] = visitor.context.service_workers
    shown = worker.evaluate(
        """(data) => new Promise((resolve) => {
            registration.showNotification = async (title, rest) => resolve({ title, ...rest });
            dispatchEvent(new PushEvent("push", { data }));
        })""",
        json.dumps(alert),
    )
    assert (shown["title"], shown["body"]) == ("Your turn", "You play Brendan.")
    worker.evaluate(
        """(data) => { dispatchEvent(Object.assign(new Event("notificationclick"), {
            notification: { data, close() {} },
            waitUntil: (showing) => showing.catch(() => {}), // it may not take the focus
        })) }""",
        shown["data"],
    )
    assert visitor.match_id == game.id


def test_the_manifest_has_what_installing_needs(sqlite_server, visit):
    visitor = visit(sqlite_server).open()
    found = visitor.context.new_cdp_session(visitor.page).send("Page.getAppManifest")
    assert found["errors"] == []
    manifest = sqlite_server.get("/web/manifest.webmanifest").json()
    assert (manifest["display"], manifest["start_url"]) == ("standalone", "../")
    assert found["url"] == f"{sqlite_server.url}/web/manifest.webmanifest"
    for icon, size in zip(manifest["icons"], (192, 512), strict=True):
        png = sqlite_server.get(f"/web/{icon['src']}").content
        assert png[16:24] == 2 * size.to_bytes(4) and icon["sizes"] == f"{size}x{size}"
