from infra.moderation import reports
from tests.support.accounts import done, refusal
from tests.support.api import Game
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
