"""Logging out, deleting an account, and a log-in that ends elsewhere."""

from playwright.sync_api import expect

from tests.support.accounts import done, log_in, name_of
from tests.support.api import Game


def test_an_account_is_deleted_after_a_confirmation(sqlite_server, players, visit):
    Game(players)
    visitor = visit(sqlite_server, players[0]).open()
    visitor.click("Account: Ada", "Delete my account")
    visitor.sees("You resign 1 match.")
    visitor.fill("to confirm", "no")
    visitor.click("Delete it for good")
    expect(visitor.page.get_by_role("alert")).to_be_visible()
    assert name_of(players[0]) == "Ada"
    visitor.fill("to confirm", " Delete")
    visitor.click("Delete it for good")
    visitor.sees("The account Ada is deleted.")
    assert name_of(players[0]) is None and visitor.find(".alert").count() == 0


def test_a_double_click_loses_no_name_and_a_guests_table_goes_with_the_guest(
    sqlite_server, players, visit
):
    lobby = players[0].must("createMatch")["id"]
    visitor = visit(sqlite_server, players[0]).open()
    visitor.click("Account: Ada")
    # Wherever the next button appears, make it the one that the second click hits.
    visitor.page.evaluate("""new MutationObserver(() => {
        const buttons = [...document.querySelectorAll("button")];
        const button = buttons.find((each) => each.textContent.endsWith("for good"));
        if (button) Object.assign(button.style, { position: "fixed", inset: 0 });
    }).observe(document.body, { childList: true, subtree: true })""")
    visitor.tap_twice(visitor.button("Log out"))
    visitor.sees("You leave 1 table.")
    assert name_of(players[0]) == "Ada"

    visitor.click("Log out for good")
    expect(visitor.button("Log in")).to_be_visible()
    assert players[1].match(lobby, "status") == {"status": "CANCELLED"}


def test_a_password_changed_elsewhere_is_said_plainly(sqlite_server, visit):
    visitor = visit(sqlite_server, sqlite_server.register("Ada", "the first")).open()
    visitor.click("Account: Ada", "Change my name")
    done(
        log_in(sqlite_server, "Ada", "the first"),
        "setPassword",
        currentPassword="the first",
        newPassword="the second",
    )
    visitor.page.keyboard.press("Enter")
    visitor.sees("You are no longer logged in as Ada")
    assert "Bearer" not in visitor.page.content()

    visitor.click("Log in again")
    visitor.fill("Name", "Ada"), visitor.fill("Password", "the second")
    visitor.click("Show")
    expect(visitor.find('[name="password"]')).to_have_attribute("type", "text")
    held = []
    visitor.page.route("**/graphql", lambda route: held.append(route), times=1)
    visitor.find("dialog .primary").click()
    expect(visitor.find("dialog .primary[aria-busy]")).to_be_visible()
    held[0].continue_()
    expect(visitor.button("Account: Ada")).to_be_visible()
    assert visitor.find(".alert").count() == 0


def test_a_password_says_what_it_ended_and_offers_a_new_code(sqlite_server, players, visit):
    done(players[0], "createRecoveryCode")
    done(players[0], "createToken", name="an intruder's")
    visitor = visit(sqlite_server, players[0]).open()
    visitor.click("Account: Ada")
    visitor.fill("New password", "a new one")
    visitor.click("Set password")
    expect(visitor.find("dialog li")).to_have_text(["1 log-in or token", "your recovery code"])
    assert name_of(players[0]) is None  # a copy of the page's token
    visitor.click("Make a new recovery code")
    code = visitor.page.get_by_label("Your recovery code").input_value()
    done(sqlite_server.anonymous(), "recoverAccount", name="Ada", code=code, newPassword="a third")


def test_a_guest_gets_a_code_before_logging_out_everywhere(sqlite_server, players, visit):
    visitor = visit(sqlite_server, players[0]).open()
    visitor.click("Account: Ada", "Log out everywhere")
    visitor.find("dialog form .primary").click()
    code = visitor.page.get_by_label("Your recovery code").input_value()
    assert name_of(players[0]) == "Ada"
    visitor.click("I have kept it: log out")
    expect(visitor.button("Log in")).to_be_visible()
    assert name_of(players[0]) is None
    done(
        sqlite_server.anonymous(), "recoverAccount", name="Ada", code=code, newPassword="a new one"
    )


def test_logging_out_everywhere_says_what_ended(sqlite_server, visit):
    ada = sqlite_server.register("Ada", "a password")
    visitor = visit(sqlite_server, log_in(sqlite_server, "Ada", "a password")).open()
    visitor.click("Account: Ada", "Log out everywhere")
    visitor.find("dialog form .primary").click()
    visitor.sees("2 log-ins and tokens")
    assert name_of(ada) is None
