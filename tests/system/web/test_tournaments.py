"""Challenges and tournaments, as their players and organisers see them."""

import re

from playwright.sync_api import expect

from tests.support.accounts import done
from tests.support.browser import SMALL_PHONE
from tests.support.tournaments import Contest


def test_a_challenge_waits_for_a_player_who_was_away(sqlite_server, players, visit):
    ada, brendan = players
    challenger = visit(sqlite_server, ada).open(f"players/{brendan.id}")
    challenger.button("Challenge").click()
    challenger.button("Send the challenge").click()
    expect(challenger.find(".prompt")).to_have_text("Waiting for Brendan to accept.")

    guest = visit(sqlite_server, brendan).open("rankings")
    expect(guest.find(".alert")).to_contain_text("Ada invites you to a match")
    guest.button("Accept").click()
    for visitor in (challenger, guest):
        expect(visitor.find(".rows")).to_be_visible()


def test_an_organiser_arranges_a_table_by_names_and_sees_it_declined(sqlite_server, players, visit):
    organizer = visit(sqlite_server, sqlite_server.register("Olga")).open("tournaments")
    organizer.button("Arrange a table").click()
    organizer.page.get_by_label("Player 1").fill(" ada ")
    organizer.page.get_by_label("Player 2").fill("Nobody")
    organizer.button("Send the invitations").click()
    expect(organizer.find(".complaint")).to_contain_text("Nobody is called “Nobody”")
    organizer.page.get_by_label("Player 2").fill("Brendan")
    organizer.button("Send the invitations").click()
    expect(organizer.find(".chair")).to_have_text(
        [re.compile("Ada.*invited"), re.compile("Brendan")]
    )

    visit(sqlite_server, players[0]).open("").button("Decline").click()
    expect(organizer.find("main")).to_contain_text("Ada declined the match.")


def test_a_tournament_is_created_joined_and_played_from_match_to_match(
    sqlite_server, players, visit
):
    ada, brendan = players
    organizer = visit(sqlite_server, ada).open("tournaments")
    organizer.button("Create a tournament").click()
    organizer.page.get_by_label("Title").fill("<b>Cup</b>")
    organizer.page.get_by_label("Rounds (optional)").fill("2")
    organizer.page.get_by_label("None", exact=True).check()
    organizer.page.get_by_label("Private").check()
    organizer.button("Open the tournament").click()
    expect(organizer.find("h1")).to_have_text("<b>Cup</b>")
    link = organizer.page.get_by_label("Invite players").input_value()

    guest = visit(sqlite_server, brendan, viewport=SMALL_PHONE).open(link.partition("#/")[2])
    guest.button("Join").click()
    organizer.button("Join").click()
    organizer.button("Start now").click()
    for number in (1, 2):
        for visitor in (organizer, guest):
            expect(visitor.find(".terms")).to_contain_text(f"round {number}", timeout=20_000)
        brendan.must("resign", matchId=guest.page.url.rpartition("/")[2])

    guest.follow("Standings")
    expect(guest.find("main")).to_contain_text("Ada wins. Your rank is 2, with a score of 0.")
    expect(guest.find("tbody tr")).to_have_text([re.compile("1Ada2"), re.compile("2Brendan0")])
    guest.button("Earlier").click()
    expect(guest.find("[aria-label=Round]")).to_contain_text(re.compile("Round 1.*Adawon"))
    assert not guest.scrolls("Width")
    guest.open(f"players/{ada.id}")
    expect(guest.find("[aria-label=Tournaments]")).to_contain_text("<b>Cup</b>")


def test_an_organiser_removes_a_player_and_cancels(sqlite_server, players, visit):
    cup = Contest(players[0], players)
    organizer = visit(sqlite_server, players[0]).open(f"tournaments/{cup.id}")
    organizer.button("Remove Brendan").click()
    organizer.find("dialog .primary").click()
    expect(organizer.find("tbody tr")).to_have_count(1)
    organizer.button("Cancel the tournament").click()
    organizer.button("Yes, cancel it").click()
    expect(organizer.find("main")).to_contain_text("Its organiser has cancelled it.")


def test_a_private_tournament_is_watched_by_its_link_alone(sqlite_server, players, visit):
    contest = Contest(players[0], players[:1], private=True, title="Office cup")
    code = contest.read("invitationCode")["invitationCode"]
    contest.must(players[1], "joinTournament", invitationCode=code)
    contest.players[players[1].id] = players[1]
    contest.start().round(1)
    visitor = visit(sqlite_server).open()
    visitor.sees("No match has been played here yet.")
    visitor.open(f"tournaments/{contest.id}").sees("or it is private")
    visitor.open(f"tournaments/{contest.id}?invitation={code}").sees("Office cup")
    visitor.sees("Round 1 of 1 is being played.")


def test_an_organiser_sets_conditions_edits_starts_a_round_and_downloads(
    sqlite_server, players, visit
):
    ada, brendan = players
    organizer = visit(sqlite_server, ada, viewport=SMALL_PHONE).open()
    organizer.find("nav").get_by_text("Tournaments").click()
    organizer.click("Create a tournament")
    organizer.page.get_by_label("I start each round myself").check()
    organizer.page.get_by_label("Private").check()
    organizer.find("summary").click()
    organizer.page.get_by_label("People").check()
    organizer.fill("Rating, at most", "12.5")
    organizer.click("Open the tournament")
    organizer.sees("It is only for people. Joining takes a rating of at most 12.50.")
    organizer.click("Edit")
    organizer.fill("Title", "Club night")
    organizer.fill("Rounds", "2")
    organizer.click("Save", "Join")
    link = organizer.page.get_by_label("Invite players").input_value()
    assert organizer.page.url == link

    guest = visit(sqlite_server).open(link.partition("#/")[2].partition("?")[0])
    guest.sees("ask its organiser for the link")
    guest.open(link.partition("#/")[2]).click("Join")
    guest.take_name("Nuala")
    guest.click("Leave")
    guest.sees("You give up your place.")
    guest.click("Yes, leave")
    expect(guest.find("tbody tr")).to_have_count(1)

    done(brendan, "joinTournament", tournamentId=link)
    organizer.click("Start now")
    brendan.must("resign", matchId=organizer.match_id)
    organizer.sees("Round 2 of 2 starts when the organiser says so.")
    organizer.follow("Standings")
    with organizer.page.expect_download() as download:
        organizer.click("Download CSV")
    assert download.value.path().read_bytes().startswith(b"\xef\xbb\xbfrank,name")
    assert not organizer.scrolls("Width") and organizer.accessibility_findings() == []
    organizer.click("Start round 2")
    expect(organizer.find(".terms")).to_contain_text("round 2")


def test_a_player_who_missed_a_match_is_told_wherever_they_are(sqlite_server, players, visit):
    cup = Contest(players[0], players, rounds=2, turnSeconds=5, pauseSeconds=600).start()
    [(id, table)] = cup.round(1)[0].items()
    absent = table[table[0].match(id, "board { activeSeat }")["board"]["activeSeat"]]
    visitor = visit(sqlite_server, absent).open(f"matches/{id}")
    expect(visitor.find(".results")).to_contain_text(
        "You missed your first turn, and are withdrawn"
    )
    expect(visitor.find(".results")).to_contain_text("Round 2 of 2 starts on")
    visitor.follow("Rankings")
    expect(visitor.find(".alert")).to_contain_text("are withdrawn from Ada’s tournament")
    visitor.open().page.reload()
    visitor.find("[aria-label='My matches']").get_by_text("Come back").click()
    visitor.sees("You are back")
    expect(visitor.find(".withdrawal")).to_have_count(0)
    assert cup.column("status") == ["ENTERED", "ENTERED"]
