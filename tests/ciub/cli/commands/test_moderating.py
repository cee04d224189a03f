"""The operator's commands, run in this process beside a server, since each start takes seconds."""

import pytest
from click.testing import CliRunner

from ciub.cli import ciub
from ciub.cli.commands import ban
from tests.support.accounts import done, name_of, refusal
from tests.support.api import Game
from tests.support.play import await_counted, finished
from tests.support.recount import check_recount


@pytest.fixture
def server(database_url, serve):
    """One without workers, so that each command has to do all of its work."""
    return serve(database_url, work=False)


@pytest.fixture
def run(server, monkeypatch):
    monkeypatch.setattr(ban, "REVOCATION_SECONDS", 0)

    def invoke(*arguments, status=0, **options):
        result = CliRunner().invoke(
            ciub, [*arguments, "--database", server.database_url], **options
        )
        assert result.exit_code == status, (result.output, result.exception)
        return result.stdout

    return invoke


def test_voiding_ends_with_the_ratings_counted(server, run):
    eve, ada, bob = map(server.register, ("Eve", "Ada", "Bob"))
    first, second = finished([ada, bob]), finished([bob, ada])
    farmed, running = finished([eve, bob]), Game([eve, ada])
    await_counted(ada, farmed)

    assert "has left 1 match\nvoided 2 matches\n" in run("ban", "eve", "--void", "--reason", "farm")
    assert ada.match(running.id, "isVoid status") == {"isVoid": True, "status": "FINISHED"}
    check_recount(server)
    assert run("void", first, f"{server.url}/#/matches/{second}").count("counting") == 1
    assert ada.query("{ me { rating { value } } }") == {"me": {"rating": None}}
    run("void", "--undo", first)
    check_recount(server)
    assert f" BAN Eve ({eve.id}), by the operator: farm\n" in run("acts", "Eve")
    assert [line.split()[2] for line in run("acts", first).splitlines()] == ["RESTORE", "VOID"]


def test_deleting_the_account_does_not_save_a_cheats_matches(server, run):
    eve, ada = map(server.register, ("Eve", "Ada"))
    farmed = finished([ada, eve])
    done(eve, "deleteAccount")
    assert run("ban", eve.id, "--void").startswith("voided 1 match\n")
    run("moderator", "Ada")
    assert refusal(ada, "restoreMatch", matchId=farmed, reason="") == "FORBIDDEN"


def test_an_appointment_counts_at_once(server, run):
    ada, eve = map(server.register, ("Ada", "Eve"))
    assert name_of(ada) == "Ada"  # so the server has cached her token
    run("moderator", "ada")
    assert run("moderator") == f"Ada ({ada.id})\n"
    done(ada, "renamePlayer", playerId=eve.id, reason="")
    run("moderator", "Ada", "--undo")
    assert (run("moderator"), refusal(ada, "banPlayer", playerId=eve.id, reason="")) == (
        "",
        "FORBIDDEN",
    )


def test_a_report_is_worked_through_to_an_erasure(server, run):
    ada, eve = map(server.register, ("Ada", "Eve"))
    game = Game([eve, ada], title="Rude")
    sent = eve.mutate("sendMessage", "message { id }", matchId=game.id, text="Idiot\u200b")[
        "message"
    ]["id"]
    done(ada, "reportMessage", messageId=sent, reason="an insult")

    listing = run("reports")
    assert f"> {sent} Eve: Idiot\\u200b\n" in listing and "reason an insult" in listing
    run("delete-message", sent)
    run("clear-title", game.id)
    assert run("rename", "Eve", "Polite") == f"Eve is now Polite ({eve.id})\n"
    run("reports", "--close", listing.split()[1].rstrip(","))
    assert run("reports") == ""
    run("erase", "Polite", input="n\n", status=1)
    run("erase", "Polite", input="y\n")
    server.services.accounts.drop_caches()  # in place of five seconds

    assert ada.match(
        game.id, "title messages { nodes { id } } standings { departure player { isDeleted } }"
    ) == {
        "title": None,
        "messages": {"nodes": []},
        "standings": [
            {"departure": "EXPELLED", "player": {"isDeleted": True}},
            {"departure": None, "player": {"isDeleted": False}},
        ],
    }


def test_the_operators_code_gets_an_account_back(server, run):
    server.register("Ada", "forgotten")
    code = run("recovery-code", "Ada")
    done(server.anonymous(), "recoverAccount", name="Ada", code=code, newPassword="remembered")
    assert "ISSUE_RECOVERY_CODE Ada" in run("acts")
