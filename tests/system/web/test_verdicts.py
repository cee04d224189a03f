"""The page never looks surer than its evidence, nor shows more time than is left."""

import json
from datetime import datetime

import pytest

from tests.support.api import Game


def answering(field, answer):
    """A route's handler that changes the data of each answer that has this field."""

    def handle(route):
        if field not in (route.request.post_data or ""):
            return route.fallback()
        body = route.fetch().json()
        return route.fulfill(json=answer(body))

    return handle


def lacking_the_result(page, game):
    page.route("**/graphql", answering("inclusionProof", lambda _: {"data": {"proof": None}}))


def edited_receipt(page, game):
    signed = game.players[0].match(game.id, "receipt")["receipt"]
    edited = signed[:-10] + signed[-10:][::-1].swapcase()
    stored = json.dumps([{"id": game.id, "signed": edited}])
    page.evaluate("(text) => { localStorage['ciub.receipts'] = text }", stored)


def other_keys(page, game):
    page.route("**/jwks.json", lambda route: route.fulfill(json={"keys": []}))


def no_answer(page, game):
    page.route("**/jwks.json", lambda route: route.abort())


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        (lacking_the_result, "This record is false"),
        (edited_receipt, "This record is false"),
        (other_keys, "This record is false"),
        (no_answer, "its signatures could not be checked"),
    ],
)
def test_the_check_is_not_green_on_bad_evidence(sqlite_server, players, visit, fault, verdict):
    game = Game(players)
    game.play("resign")
    visitor = visit(sqlite_server, players[0]).open(f"matches/{game.id}")
    fault(visitor.page, game)
    visitor.click("Check the dice")
    visitor.sees(verdict)
    assert visitor.find(".outcome.valid").count() == 0


def test_receipts_vouch_for_an_unrated_private_match(sqlite_server, players, visit):
    game = Game(players, private=True, rated=False)
    game.play("resign")
    visitor = visit(sqlite_server, players[0]).open(f"matches/{game.id}")
    visitor.click("Check the dice")
    visitor.sees("The dice were fair")
    visitor.sees("its receipts vouch for it")


def test_an_empty_tree_has_only_one_root(sqlite_server, visit):
    proves = """async (root) => {
        const empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
        const { provesConsistency } = await import("./web/proofs.js");
        return provesConsistency([], { size: 0, root: empty }, { size: 0, root: root ?? empty });
    }"""
    page = visit(sqlite_server).open().page
    assert [page.evaluate(proves, root) for root in (None, "0" * 64)] == [True, False]


def test_a_message_that_is_handled_late_adds_no_time(sqlite_server, players, visit):
    game = Game(players, turnSeconds=60)
    visitor = visit(sqlite_server, game.waiter).open(f"matches/{game.id}")
    visitor.reaches(game.version)
    # The page's thread stands still, and the next move's messages wait for it.
    pause = "setTimeout(() => { const end = Date.now() + 4000; while (Date.now() < end); })"
    visitor.page.evaluate(pause)
    game.play("roll")
    visitor.reaches(game.version)
    times = game.mover.match(game.id, "serverTime board { deadline }")
    now, deadline = map(datetime.fromisoformat, (times["serverTime"], times["board"]["deadline"]))
    visitor.page.evaluate("new Promise(requestAnimationFrame)")
    minutes, seconds = map(int, visitor.find(".clock").first.inner_text().split(":"))
    assert 0 < 60 * minutes + seconds <= (deadline - now).total_seconds()
