from functools import partial

import pytest
from click.testing import CliRunner

from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from ciub.cli import ciub
from infra.moderation import reports
from tests.support.accounts import appointed, done, refusal
from tests.support.api import Game
from tests.support.play import at_once
from tests.support.wire import problem

REPORTS = """{ reports { nodes {
    id reason reporter { name } player { name } match { id } message { text } chat { text }
} } }"""


def test_a_report_shows_moderators_the_message_and_what_led_to_it(server, moderator):
    ada, eve = map(server.register, ("Ada", "Eve"))
    id = Game([ada, eve]).id
    sent = [
        player.mutate("sendMessage", "message { id }", matchId=id, text=text)["message"]["id"]
        for player, text in ((ada, "Hello"), (eve, "Idiot"), (ada, "Private"))
    ]
    assert moderator.match(id, "messages { nodes { id } }") == {"messages": {"nodes": []}}
    for _ in range(2):
        done(ada, "reportMessage", messageId=sent[1], reason="an  insult")
    done(ada, "reportPlayer", playerId=eve.id, reason="stalls")

    first, second = moderator.query(REPORTS)["reports"]["nodes"]
    assert first == {
        "id": first["id"],
        "reason": "an insult",
        "reporter": {"name": "Ada"},
        "player": {"name": "Eve"},
        "match": {"id": id},
        "message": {"text": "Idiot"},
        "chat": [{"text": "Hello"}, {"text": "Idiot"}],
    }
    assert (second["match"], second["message"], second["chat"]) == (None, None, [])
    assert problem(ada.post(REPORTS))["code"] == "FORBIDDEN"
    assert server.metric("ciub_open_reports") == 2

    done(moderator, "closeReport", reportId=first["id"], reason="warned")
    assert moderator.query(REPORTS)["reports"]["nodes"] == [second]


def test_nobody_can_expose_the_chat_of_others_or_flood_the_moderators(sqlite_server, monkeypatch):
    ada, bob, eve = map(sqlite_server.register, ("Ada", "Bob", "Eve"))
    id = Game([ada, bob]).id
    sent = ada.mutate("sendMessage", "message { id }", matchId=id, text="Hi")["message"]["id"]
    assert refusal(eve, "reportMessage", messageId=sent, reason="") == "FORBIDDEN"
    assert refusal(eve, "reportPlayer", playerId=ada.id, matchId=id, reason="") == "FORBIDDEN"
    assert refusal(ada, "reportPlayer", playerId=eve.id, matchId=id, reason="") == "NOT_FOUND"

    monkeypatch.setattr(reports, "MAX_OPEN_REPORTS", 2)
    codes = [refusal(eve, "reportPlayer", playerId=ada.id, reason=reason) for reason in "abca"]
    assert codes == [None, None, "RATE_LIMITED", None]


def test_a_removed_guest_can_report_the_host_and_a_moderator_sees_none_about_themselves(
    sqlite_server,
):
    host, ada = appointed(sqlite_server, "Host"), sqlite_server.register("Ada")
    id = ada.must("joinMatch", matchId=host.must("createMatch")["id"])["id"]
    sent = host.mutate("sendMessage", "message { id }", matchId=id, text="Idiot")["message"]["id"]
    host.must("removePlayer", matchId=id, playerId=ada.id)
    done(ada, "reportMessage", messageId=sent, reason="rude")
    assert [
        len(each.query(REPORTS)["reports"]["nodes"]) for each in (host, appointed(sqlite_server))
    ] == [0, 1]


def test_closing_a_report_and_erasing_its_player_do_not_deadlock(postgres_url, serve):
    server = serve(postgres_url)
    moderator, ada = appointed(server), server.register("Ada")
    for number in range(3):
        eve = server.register(f"Eve {number}")
        done(ada, "reportPlayer", playerId=eve.id, reason="rude")
        [report] = moderator.query(REPORTS)["reports"]["nodes"]
        erase = partial(server.call, moderation.erase(server.services, OPERATOR, eve.id))
        close = partial(refusal, moderator, "closeReport", reportId=report["id"], reason="")
        assert at_once([erase, close]) in ([None, None], [None, "NOT_FOUND"])


def test_a_report_shows_nothing_after_its_message_even_once_that_is_deleted(server, moderator):
    ada, eve = map(server.register, ("Ada", "Eve"))
    id = Game([ada, eve]).id
    sent = [
        player.mutate("sendMessage", "message { id }", matchId=id, text=text)["message"]["id"]
        for player, text in ((ada, "Hello"), (eve, "Idiot"), (ada, "Private"))
    ]
    done(ada, "reportMessage", messageId=sent[1], reason="an insult")
    done(moderator, "deleteMessage", messageId=sent[1], reason="")
    assert moderator.query("{ reports { nodes { isMessageDeleted chat { text } } } }") == {
        "reports": {"nodes": [{"isMessageDeleted": True, "chat": [{"text": "Hello"}]}]}
    }
    listed = CliRunner().invoke(ciub, ["reports", "--database", server.database_url]).output
    assert "has been deleted" in listed and "Private" not in listed


def test_a_report_outlives_its_reporter_and_leaves_an_act_when_its_player_goes(server, moderator):
    ada, eve = map(server.register, ("Ada", "Eve"))
    done(ada, "reportPlayer", playerId=eve.id, reason="cheats, adapts; from ada")
    done(ada, "deleteAccount")
    [report] = moderator.query(REPORTS)["reports"]["nodes"]
    assert report["reporter"] == {"name": "Deleted player"}
    assert report["reason"] == "cheats, adapts; from …"

    done(eve, "deleteAccount")
    assert moderator.query(REPORTS)["reports"]["nodes"] == []
    acts = moderator.query("{ moderationActs { nodes { kind player { id } } } }")["moderationActs"]
    assert acts["nodes"][:-1] == [{"kind": "LAPSE_REPORT", "player": {"id": eve.id}}]


@pytest.mark.parametrize("blank", ["", "  ", "\u200b", "\u2060 \u3164", "\u2800", "\ufe0f\u200d"])
def test_text_that_shows_nothing_is_empty(sqlite_server, blank):
    ada, eve = map(sqlite_server.register, ("Ada", "Eve"))
    id = ada.must("createMatch", title=blank)["id"]
    assert ada.match(id, "title") == {"title": None}
    assert refusal(ada, "sendMessage", matchId=id, text=blank) == "INVALID_INPUT"
    assert refusal(ada, "reportPlayer", playerId=eve.id, reason=blank) == "INVALID_INPUT"
    assert refusal(ada, "sendMessage", matchId=id, text=f"{blank}👍") is None


def test_a_report_shows_only_what_its_author_could_read(sqlite_server):
    host, moderator = sqlite_server.register("Host"), appointed(sqlite_server)
    id = host.must("createMatch")["id"]
    done(host, "sendMessage", matchId=id, text="Before")
    moderator.must("joinMatch", matchId=id)
    done(host, "sendMessage", matchId=id, text="Meanwhile")
    host.must("removePlayer", matchId=id, playerId=moderator.id)
    done(host, "sendMessage", matchId=id, text="Afterwards")
    done(moderator, "reportPlayer", playerId=host.id, matchId=id, reason="curious")

    [report] = moderator.query(REPORTS)["reports"]["nodes"]
    assert report["chat"] == [{"text": "Meanwhile"}]
