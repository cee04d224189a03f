"""The web page in a real browser, and a visitor who clicks on it."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support.services import require
from tests.support.waiting import eventually

TOOLS = Path(__file__).parents[1] / "system" / "web"
ELSEWHERE = "ciub.test"  # a name for loopback that the browser does not trust as it does localhost
LAPTOP = {"width": 1280, "height": 650}
SMALL_PHONE = {"width": 320, "height": 568}
LANDSCAPE = {"width": 740, "height": 340}
PHONE = {"width": 360, "height": 740}
MOVE = "{ notation isChance kind card promote die dice target face color colors }"
KEEP_OR_RETURN = r"^(Keep (\d+|all)|Return \d+ dic?e)$"
POSITION = f"id status version board {{ activeSeat phase legalMoves {MOVE} }}"

expect.set_options(timeout=30_000)


def npm_file(path):
    found = TOOLS / "node_modules" / path
    require(found.exists(), f"{path} (run `npm install` in tests/system/web)")
    return found


def clicks_for(move, can_claim):
    """What to click for one of the API's moves: selectors, each with a pattern for its text."""
    kind, die = move["kind"], move["die"]
    if kind in ("KEEP", "RETURN"):
        dice = [(f'[data-die="{code}"]', "") for code in move["dice"]]
        return [*dice, (".actions button", KEEP_OR_RETURN)]
    picks = [
        kind == "BONUS" and move["color"] and can_claim and kind,
        move["card"] and f"card {move['card']}",
        move["promote"] and f"card {move['promote']}",
        *([kind, f"die {die}"] if kind == "EXCHANGE" else [die and f"{kind} {die}"]),
        move["target"] and f"die {move['target']}",
        move["face"] and f"face {move['face']}",
        *(f"color {color}" for color in [move["color"], *move["colors"]] if color),
        (kind in ("MARK", "REMOVE", "ROLL", "END") or move["notation"] == "bonus") and kind,
    ]
    return [(f'[data-pick="{pick}"]', "") for pick in filter(None, picks)]


def supposed(caller, match, staged, selection):
    """The board after the moves that the page has staged."""
    after = f"board {{ after(moves: {json.dumps(staged)}) {{ {selection} }} }}"
    return caller.match(match["id"], after)["board"]["after"]


def hasty_move(caller, match, staged=()):
    """Removing cards and claiming at once end a match in a few turns."""
    legal = supposed(caller, match, staged, f"legalMoves {MOVE}")["legalMoves"]
    for kind in ("REMOVE", "CLAIM", "END"):
        for move in legal:
            if move["kind"] == kind:
                return move
    return supposed(caller, match, staged, f"suggestedMove {MOVE}")["suggestedMove"]


def click_until_sent(caller, match, click, first=None):
    """Has moves clicked until the page sends them, checks what the server got, and returns them.

    `click` takes a selector for the table as it must be first, and what `clicks_for` gives.
    """
    staged, move = [], None
    while not (move and (move["isChance"] or move["kind"] == "END")):
        move = first if first and not staged else hasty_move(caller, match, staged)
        board = supposed(caller, match, staged, "legalMoves { kind }")
        can_claim = {"kind": "CLAIM"} in board["legalMoves"]
        click(table_at(match["version"], len(staged)), clicks_for(move, can_claim))
        staged.append(move["notation"])
    after = f"events(after: {match['version']}, first: 250) {{ move }}"
    events = eventually(lambda: caller.match(match["id"], after)["events"])
    assert [event["move"] for event in events if event["move"]][: len(staged)] == staged
    return staged


def moves_after(player, match):
    events = player.match(match.id, f"events(after: {match.version}) {{ move }}")["events"]
    return [event["move"] for event in events if event["move"]]


def table_at(version, staged=0):
    return f'.table[data-version="{version}"][data-staged="{staged}"]'


class Visitor:
    def __init__(self, browser, server, player=None, pace=0, url=None, guide=True, **options):
        self.url = url or server.url
        self.problems = []
        self.apps = []  # the other origins that it may visit
        stored = {"ciub.preferences": {"pace": pace, "tip": guide}}
        if player:
            me = player.query("{ me { id name isBot isDeleted } }")["me"]
            stored["ciub.login"] = {"token": player.token, "player": me}
        items = [{"name": name, "value": json.dumps(value)} for name, value in stored.items()]
        self.context = browser.new_context(
            storage_state={
                "origins": [
                    {"origin": re.match("[^/]+//[^/]+", self.url)[0], "localStorage": items}
                ]
            },
            device_scale_factor=0.5,  # the same layout, with a quarter of the painting
            **{"viewport": LAPTOP, "reduced_motion": "reduce", **options},
        )
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.problems.append(error.stack))
        self.page.on("console", self._note_message)
        self.page.on("request", self._note_request)

    def _note_message(self, message):
        if "Content Security Policy" in message.text:
            self.problems.append(message.text)

    def _note_request(self, request):
        if not request.url.startswith((self.url, *self.apps)):
            self.problems.append(f"asked another host for {request.url}")

    def open(self, path=""):
        if self.page.url != f"{self.url}/#/{path}":
            self.page.goto(f"{self.url}/#/{path}")
        return self

    @property
    def match_id(self):
        self.page.wait_for_url("**/#/matches/*")
        return self.page.url.rsplit("/", 1)[1].split("?")[0]

    def find(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def take_name(self, name):
        self.fill("Name", name)
        self.click("Continue")

    def fill(self, label, text):
        self.page.get_by_label(label).and_(self.find("input")).first.fill(text)

    def tap_twice(self, locator):
        """A double click on its bottom edge, slow enough for the page to answer in between."""
        locator.scroll_into_view_if_needed()
        box = locator.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 3)
        for count in (1, 2):
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)
            self.page.wait_for_timeout(200)

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()

    def sees(self, text):
        expect(self.find("#app").get_by_text(text).first).to_be_visible()

    def reaches(self, version, staged=0):
        self.page.wait_for_selector(table_at(version, staged))

    def play(self, table, clicks):
        """For `click_until_sent`."""
        self.page.wait_for_selector(table)
        for selector, text in clicks:
            self.find(selector).filter(has_text=re.compile(text) if text else None).click()

    def keep_all(self):
        self.page.get_by_role("button", name="Keep all").click()

    def set_hidden(self, is_hidden):
        """As when another tab is chosen, which a headless browser never does."""
        self.page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            is_hidden,
        )

    def set_font_size(self, pixels):
        """As in the browser's settings, which media queries follow too."""
        self._tools = getattr(self, "_tools", None) or self.context.new_cdp_session(self.page)
        self._tools.send("Page.setFontSizes", {"fontSizes": {"standard": pixels}})

    def scrolls(self, dimension):
        root = "document.documentElement"
        return self.page.evaluate(f"{root}.scroll{dimension} > {root}.client{dimension}")

    def accessibility_findings(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(npm_file("axe-core/axe.min.js").read_text())
        violations = self.page.evaluate(
            "axe.run({preload: false, resultTypes: ['violations']}).then(all => all.violations)"
        )
        return [
            f"{each['id']}: {node['html'][:200]}: {node['failureSummary']}"
            for each in violations
            for node in each["nodes"]
        ]
