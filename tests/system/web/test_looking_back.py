"""What a result, a replay and the rankings tell."""

import json
import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from domain.match import commands
from domain.proofs.statements import Receipt
from infra.proofs.signatures import sign
from tests.support.accounts import appointed, done
from tests.support.api import Game
from tests.support.browser import PHONE
from tests.support.merkle import part_of
from tests.support.records import rechain
from tests.support.results import (
    add_accounts,
    counted,
    fill,
    lobby,
    player_ids,
    reach,
    resigned,
    simulated,
)
from tests.support.waiting import eventually


def test_the_seat_and_the_podium_say_why_a_player_left(sqlite_server, players, visit):
    ids = [player.id for player in (*players, sqlite_server.register("Ciara"))]
    demo = lobby(ids, at := datetime.now(UTC) - timedelta(hours=1))
    demo.send(ids[0], commands.Start(), at)
    late = demo.match.position.active_seat
    demo.send(None, commands.TimeOut(), demo.match.deadline)
    quitter = demo.match.position.active_seat
    demo.send(ids[quitter], commands.Play("resign"), demo.match.updated_at)
    fill(sqlite_server.services.store, [demo])

    visitor = visit(sqlite_server).open(f"matches/{demo.id}")
    for seat, why in ((late, "ran out of time"), (quitter, "resigned")):
        for place in (".seats", ".podium"):
            expect(visitor.find(f"{place} li.seat-{seat}")).to_contain_text(why)


def test_an_ending_that_was_rewritten_or_cut_off_is_noticed(sqlite_server, players, visit):
    game = Game(players)
    visitor = visit(sqlite_server, players[0]).open(f"matches/{game.id}")
    visitor.reaches(game.version)
    game.play("resign", players[1])
    visitor.sees("You win!")
    rewritten, cut = (sqlite_server.get(f"/matches/{game.id}/record.json").json() for _ in range(2))
    for standing in rewritten["events"][-1]["data"]["standings"]:
        standing["rank"] = 3 - standing["rank"]
    cut["events"].pop()
    cut["fairness"]["seed"] = None

    def show_the_false_head_too(route):
        true_head = players[0].match(game.id, "fairness { head }")["fairness"]["head"]
        text = route.fetch().text().replace(true_head, rewritten["events"][-1]["hash"])
        route.fulfill(body=text, content_type="application/json")

    for record, finding in ((cut, "is cut off before"), (rechain(rewritten), "differs from")):
        visitor.page.route(
            "**/record.json", lambda route, _, record=record: route.fulfill(json=record)
        )
        if record is rewritten:
            visitor.page.route("**/graphql", show_the_false_head_too)
            visitor.page.reload()
        visitor.click("Check the dice")
        visitor.sees(f"The record {finding} event {game.version}")
        visitor.click("Close")

    visitor.page.route("**/record.json", lambda route: None)  # never answered
    visitor.page.evaluate("const real = AbortSignal.timeout; AbortSignal.timeout = () => real(50)")
    visitor.click("Check the dice")
    visitor.sees("did not arrive in time")


def test_the_page_keeps_checks_and_offers_its_receipts(sqlite_server, players, visit, tmp_path):
    game = Game(players)
    visitor = visit(sqlite_server, players[0]).open(f"matches/{game.id}")
    during_play = game.version
    kept = "(count) => JSON.parse(localStorage['ciub.receipts'] ?? '[]').length === count"
    eventually(lambda: visitor.page.evaluate(kept, 1))
    game.play("resign", players[1])
    eventually(lambda: visitor.page.evaluate(kept, 2))

    visitor.click("Check the dice")
    visitor.sees(f"has signed for this history up to event {game.version}")
    visitor.sees("The result is number 1 of 1")
    visitor.click("Close")
    with visitor.page.expect_download() as download:
        visitor.click("Download", "Receipts")
    visitor.click("Close")
    said = [part_of(line) for line in download.value.path().read_text().split()]
    assert {each["version"] for each in said} == {during_play, game.version}

    key = sqlite_server.services.proofs.signer.keyring.current()
    rival = sign(Receipt(said[0]["logId"], 0, game.id, 3, "1" * 64), key).text
    receipts = json.dumps([{"id": game.id, "signed": rival}])
    visitor.page.evaluate("(text) => { localStorage['ciub.receipts'] = text }", receipts)
    visitor.click("Check the dice")
    visitor.sees("differs from event 3, for which the server has signed a receipt")


def test_a_replay_jumps_to_a_claim_and_its_buttons_stay_put(sqlite_server, players, visit):
    match = reach(sqlite_server, players, lambda at, _: at.player.cards)
    selection = "events(types: [CARD_CLAIMED]) { version ... on CardClaimed { card { code } } }"
    claim, *_ = players[0].match(match.id, selection)["events"]
    visitor = visit(sqlite_server, viewport=PHONE).open(f"matches/{match.id}/replay")
    before = visitor.button("Next event").bounding_box()

    visitor.page.get_by_label("Jump to a claim").select_option(str(claim["version"]))

    visitor.reaches(claim["version"])
    expect(visitor.find(".bottom .pointed")).to_have_attribute(
        "data-piece", f"card {claim['card']['code']}"
    )
    assert visitor.button("Next event").bounding_box() == before
    expect(visitor.button("Previous turn")).to_be_in_viewport(ratio=1)


def test_the_rankings_show_established_people_first_and_keep_the_place(
    sqlite_server, players, visit
):
    store, crowd, (ada, brendan) = sqlite_server.services.store, player_ids(30), players
    add_accounts(store, crowd)
    done(brendan, "updateAccount", isBot=True)
    regulars = [resigned([ada.id, brendan.id][:: 1 if n % 2 else -1]) for n in range(101)]
    counted(
        sqlite_server,
        fill(store, [*regulars, *(resigned(crowd[n:][:3]) for n in range(0, 30, 3))])[-1],
    )

    visitor = visit(sqlite_server, ada, viewport=PHONE).open("rankings?period=nonsense&by=wins")
    expect(visitor.find("tbody .player")).to_have_count(25)  # the unsettled too
    expect(visitor.find(".own-rank")).to_contain_text("1 of 31 by wins, all time")
    visitor.open("rankings")
    expect(visitor.find("tbody .player")).to_have_text(["Ada"])
    board = "1 of 1 by rating, all time, among active people with a settled rating"
    expect(visitor.find(".own-rank")).to_have_text(f"Your rank is {board}.")
    for part in (".own-rank", '[data-name="Matches"]'):
        expect(visitor.find(part)).to_be_in_viewport(ratio=1)
    visitor.open("rankings?period=week&bots=1&unsettled=1").sees("Everyone starts the week from 0")
    visitor.click("Show more")
    last = visitor.find("tbody .player").nth(31)
    name = last.inner_text()
    last.click()
    expect(visitor.find("h1")).to_have_text(name)
    visitor.page.go_back()
    expect(last).to_be_in_viewport()

    visitor.open(f"players/{ada.id}").sees(f"rank {board}")
    visitor.open(f"players/{brendan.id}").sees("Rating over 101 matches")
    visitor.sees("of 32 by rating, all time, among people and bots")
    visitor.sees("against you: 51 won")
    visitor.click("Account: Ada", "Log out", "Log out for good")
    expect(visitor.find(".profile")).to_contain_text("Brendan")
    expect(visitor.find(".profile")).not_to_contain_text("against you")


def test_records_years_and_a_head_to_head_lead_to_their_matches(sqlite_server, visit):
    store, players, year = sqlite_server.services.store, player_ids(8), datetime.now(UTC).year - 2
    add_accounts(store, players)
    old = resigned(players[6:], datetime(year, 6, 1, tzinfo=UTC))
    counted(sqlite_server, fill(store, [old, *simulated()])[-1])
    api = sqlite_server.anonymous()
    best, *_ = api.query("{ records { value match { id } } }")["records"]

    visitor = visit(sqlite_server).open(f"rankings?period=year&year={year}&by=longest-win-streak")
    expect(visitor.find("tbody .player")).to_have_text(["p6", "p7"])
    expect(visitor.find(".records dd").first).to_contain_text(f"{best['value']} points")
    visitor.page.get_by_role("link", name="in the match of").first.click()
    expect(visitor.page).to_have_url(re.compile(f"matches/{best['match']['id']}$"))

    shared = [each for each in (old, *simulated()) if {*players[6:]} <= {*each.match.players}]
    visitor.open(f"players/{players[6]}").find(".opponents").get_by_text("p7").click()
    expect(visitor.find("h1")).to_have_text("p6 against p7")
    expect(visitor.find(".match-list li")).to_have_count(len(shared))


def test_a_moderator_sees_the_matches_of_an_automatic_report(sqlite_server, visit):
    store, players, moderator = (
        sqlite_server.services.store,
        player_ids(2),
        appointed(sqlite_server),
    )
    add_accounts(store, players)
    fill(store, [resigned(players) for _ in range(8)])
    eventually(lambda: moderator.query("{ reports { totalCount } }")["reports"]["totalCount"])

    visitor = visit(sqlite_server, moderator).open("moderation")

    visitor.sees("The server reports p0")
    expect(visitor.find(".match-list li")).to_have_count(8)
