from api.limits.limits import Limits
from api.usecases import moderation
from api.usecases.permissions import OPERATOR
from domain.record.verification import verify_record
from tests.support.accounts import appointed, done, log_in, name_of, refusal
from tests.support.api import Game
from tests.support.damage import run_sql
from tests.support.play import await_status, finished
from tests.support.wire import problem

ACTS = """query($about: ID, $after: String) {
  moderationActs(about: $about, after: $after, first: 4) {
    nodes { kind moderator { id } player { id } matchId reason }
    pageInfo { endCursor }
} }"""


def last_command(server, match_id):
    record = server.get(f"/matches/{match_id}/record.json")
    assert verify_record(record.content).outcome in ("VALID", "UNFINISHED")
    *_, event = (each for each in record.json()["events"] if each.get("command"))
    return event["type"], event["command"]["name"], event["actor"]


def test_a_ban_records_nothing_in_the_players_name(server, moderator):
    eve, bob, cy = map(server.register, ("Eve", "Bob", "Cy"))
    duel, trio = Game([eve, bob]), Game([bob, cy, eve])
    hosted = eve.must("createMatch")["id"]
    joined = eve.must("joinMatch", matchId=bob.must("createMatch")["id"])["id"]

    done(moderator, "banPlayer", playerId=eve.id, reason="cheats")

    assert name_of(eve) is None
    assert [last_command(server, id) for id in (duel.id, trio.id, hosted, joined)] == [
        ("player-expelled.1", "expel", None),
        ("player-expelled.1", "expel", None),
        ("match-cancelled.1", "cancel", None),
        ("player-left.1", "expel", None),
    ]
    trio.play("resign", cy)
    standings = bob.match(trio.id, "standings { rank departure player { isBanned } }")["standings"]
    assert [(s["rank"], s["departure"], s["player"]["isBanned"]) for s in standings] == [
        (1, None, False),
        (2, "RESIGNED", False),
        (3, "EXPELLED", True),
    ]
    done(moderator, "unbanPlayer", playerId=eve.id, reason="")
    assert eve.query("{ myActiveMatches { nodes { id } } }")["myActiveMatches"]["nodes"] == []


def test_a_seat_that_a_ban_missed_is_freed_in_the_background(quick_sweeps, sqlite_server):
    eve, bob = map(sqlite_server.register, ("Eve", "Bob"))
    game = Game([eve, bob])
    run_sql(
        sqlite_server.database_url, "UPDATE accounts SET banned_at = created_at WHERE name = 'Eve'"
    )
    await_status(bob, game.id, "FINISHED")
    assert last_command(sqlite_server, game.id)[0] == "player-expelled.1"


def test_each_act_takes_effect_once_and_is_listed_with_no_words_in_its_event(server, moderator):
    eve, bob = server.register("Rude Name", "secret"), server.register("Bob")
    lobby, result = eve.must("createMatch", title="Rude title")["id"], finished([eve, bob])
    sent = eve.mutate("sendMessage", "message { id }", matchId=result, text="Rude words")["message"]
    done(moderator, "deleteMessage", messageId=sent["id"], reason="Rude")
    done(moderator, "abortMatch", matchId=lobby, reason="")
    for mutation, input in (
        ("renamePlayer", {"playerId": eve.id, "name": "Polite"}),
        ("clearTitle", {"matchId": lobby}),
        ("voidMatch", {"matchId": result}),
        ("restoreMatch", {"matchId": result}),
        ("banPlayer", {"playerId": eve.id}),
        ("unbanPlayer", {"playerId": eve.id}),
    ):
        for _ in range(2):
            done(moderator, mutation, **input, reason="Rude")

    assert log_in(server, "Polite", "secret").id == eve.id
    assert bob.match(lobby, "title cancelReason") == {"title": None, "cancelReason": "OPERATOR"}
    assert bob.match(result, "messages { nodes { id } }") == {"messages": {"nodes": []}}
    acts, after = [], None
    while (page := moderator.query(ACTS, after=after)["moderationActs"])["nodes"]:
        acts, after = acts + page["nodes"], page["pageInfo"]["endCursor"]
    kinds = "UNBAN BAN RESTORE VOID CLEAR_TITLE RENAME CANCEL DELETE_MESSAGE APPOINT"
    assert " ".join(act["kind"] for act in acts) == kinds
    by = {"id": moderator.id}
    assert acts[1] == {
        "kind": "BAN",
        "moderator": by,
        "player": {"id": eve.id},
        "matchId": None,
        "reason": "Rude",
    }
    assert (acts[3]["matchId"], acts[-1]["moderator"]) == (result, None)
    assert moderator.query(ACTS, about=result)["moderationActs"]["nodes"] == acts[2:4]
    events = repr(
        [
            (topic, bytes(state))
            for topic, state in run_sql(
                server.database_url, "SELECT topic, state FROM moderation_events"
            )
        ]
    )
    assert "Rude" not in events and "Polite" not in events and "infra." not in events
    assert server.metric("ciub_moderation_acts_total", kind="BAN") >= 1
    assert problem(bob.post(ACTS))["code"] == "FORBIDDEN"


def test_a_renamed_player_cannot_change_back_at_once(sqlite_url, serve):
    server = serve(sqlite_url, limits=Limits())
    eve = server.register("Rude")
    done(appointed(server), "renamePlayer", playerId=eve.id, reason="")
    assert name_of(eve).startswith("Player ")
    assert refusal(eve, "updateAccount", name="Rude") == "RATE_LIMITED"


def test_only_the_operator_acts_against_a_moderator(sqlite_server):
    one, other, bob = (
        appointed(sqlite_server),
        appointed(sqlite_server, "Other"),
        sqlite_server.register("Bob"),
    )
    lobby = bob.must("joinMatch", matchId=other.must("createMatch", title="Mine")["id"])["id"]
    sent = other.mutate("sendMessage", "message { id }", matchId=lobby, text="Hi")["message"]
    done(bob, "reportPlayer", playerId=other.id, reason="unfair")
    [report] = one.query("{ reports { nodes { id } } }")["reports"]["nodes"]
    for mutation, input in (
        ("banPlayer", {"playerId": other.id}),
        ("unbanPlayer", {"playerId": other.id}),
        ("renamePlayer", {"playerId": other.id}),
        ("clearTitle", {"matchId": lobby}),
        ("deleteMessage", {"messageId": sent["id"]}),
        ("closeReport", {"reportId": report["id"]}),
    ):
        for caller in (one, other):
            assert refusal(caller, mutation, **input, reason="") == "FORBIDDEN", mutation

    sqlite_server.call(
        moderation.set_moderator(sqlite_server.services, OPERATOR, other.id, False, "")
    )
    assert refusal(other, "banPlayer", playerId=bob.id, reason="") == "FORBIDDEN"
    done(one, "banPlayer", playerId=other.id, reason="")


def test_an_act_on_nothing_names_the_cause(sqlite_server):
    moderator, bob = appointed(sqlite_server), sqlite_server.register("Bob")
    lobby = bob.must("createMatch")["id"]
    for mutation, input, code in (
        ("banPlayer", {"playerId": "no id"}, "NOT_FOUND"),
        ("banPlayer", {"playerId": lobby}, "NOT_FOUND"),
        ("banPlayer", {"playerId": bob.id, "reason": "x" * 501}, "INVALID_INPUT"),
        ("renamePlayer", {"playerId": bob.id, "name": "Moderator"}, "NAME_TAKEN"),
        ("voidMatch", {"matchId": lobby}, "WRONG_STATUS"),
        ("voidMatch", {"matchId": bob.id}, "NOT_FOUND"),
        ("deleteMessage", {"messageId": "\0"}, "NOT_FOUND"),
        ("closeReport", {"reportId": lobby}, "NOT_FOUND"),
    ):
        assert refusal(moderator, mutation, **{"reason": ""} | input) == code, mutation
    assert len(moderator.query(ACTS)["moderationActs"]["nodes"]) == 1
