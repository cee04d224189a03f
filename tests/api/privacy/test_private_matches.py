import json

from click.testing import CliRunner

from ciub.cli import ciub
from tests.support.accounts import appointed, done
from tests.support.api import Game
from tests.support.privacy import seen_by
from tests.support.receiver import Hook, loopback_allowed
from tests.support.waiting import eventually

TITLE = "Surprise party"


def ended(players, **options):
    game = Game(players, **options)
    game.play("resign", players[1])
    return game


def run(*arguments):
    return CliRunner().invoke(ciub, list(arguments), catch_exceptions=False)


def test_nothing_leads_to_an_unrated_one_and_both_audits_pass(server):
    ada, bo, eve = map(server.register, ("Ada", "Bo", "Eve"))
    hidden = ended([ada, bo], private=True, rated=False, title=TITLE)
    rematch = ada.must("rematch", matchId=hidden.id)["id"]
    lobby = ada.must("createMatch", private=True, title=TITLE)["id"]
    ada.must("addBot", matchId=lobby, level="EASY")
    ada.must("startMatch", matchId=lobby)
    ada.must("resign", matchId=lobby)
    public = ended([ada, eve])
    moderator = appointed(server)
    done(moderator, "voidMatch", matchId=hidden.id, reason="")
    assert eve.query("query($id: ID!) { resultCounted(matchId: $id) }", id=public.id)[
        "resultCounted"
    ]

    exported = run("export", "--all", "--database", server.database_url).stdout
    acts = json.dumps(moderator.query("{ moderationActs { nodes { matchId } } }"))
    for stranger in (server.anonymous(), eve, moderator):
        seen = seen_by(stranger, server, ada) + exported + acts
        assert public.id in seen
        assert [each for each in (hidden.id, rematch, lobby, TITLE) if each in seen] == []
    assert {hidden.id, rematch, lobby} <= set(seen_by(ada, server, ada).split('"'))

    figures = "statistics { matchesPlayed } headToHead(opponentId: $bo) { matchesPlayed }"
    document = f"query($ada: ID!, $bo: ID!) {{ player(id: $ada) {{ {figures} }} }}"
    without_the_void = {"statistics": {"matchesPlayed": 2}, "headToHead": {"matchesPlayed": 0}}
    eventually(lambda: eve.query(document, ada=ada.id, bo=bo.id)["player"] == without_the_void)
    assert eve.query("{ checkpoint { size } }")["checkpoint"]["size"] == 1
    assert server.get(f"/matches/{hidden.id}/record.json").headers["cache-control"][:7] == "private"
    assert run("audit", "--database", server.database_url).exit_code == 0
    assert run("audit", "--server", server.url).exit_code == 0


def test_a_rated_one_shows_its_record_at_the_end_but_no_title_and_no_rematch(server):
    ada, bo, eve = map(server.register, ("Ada", "Bo", "Eve"))
    game = Game([ada, bo], private=True, title=TITLE)
    assert game.id not in seen_by(eve, server, ada)
    game.play("resign")
    rematch = ada.must("rematch", matchId=game.id)["id"]
    assert bo.match(game.id, "rematch { id private }")["rematch"] == {
        "id": rematch,
        "private": True,
    }
    bo.must("rematch", matchId=game.id)

    seen = seen_by(eve, server, ada)
    assert game.id in seen and rematch not in seen and TITLE not in seen
    assert run("audit", "--server", server.url).exit_code == 0
    bo.must("resign", matchId=rematch)
    assert eve.match(game.id, "rematch { id }") == {"rematch": {"id": rematch}}


def test_the_id_lets_one_watch_and_the_code_shows_the_title(sqlite_server):
    ada, anyone = sqlite_server.register("Ada"), sqlite_server.anonymous()
    id = ada.must("createMatch", private=True, title=TITLE)["id"]
    code = ada.match(id, "invitationCode")["invitationCode"]
    query = "query($id: ID!, $code: String) { match(id: $id, invitationCode: $code) { title } }"
    follow = """subscription($id: ID!, $code: String) {
        matchUpdates(matchId: $id, invitationCode: $code) { title }
    }"""
    for given, title in (
        (code, TITLE),
        (None, None),
        ("0" * 16, None),
        (f"?invitation={code}", TITLE),
    ):
        assert anyone.query(query, id=id, code=given) == {"match": {"title": title}}
        with anyone.subscription(follow, id=id, code=given) as updates:
            assert next(updates) == {"title": title}
    eve = sqlite_server.register("Eve")
    assert eve.mutate("joinMatch", "match { title }", matchId=id) == {"match": {"title": None}}


def test_a_rematch_cannot_make_an_unrated_one_public(sqlite_server):
    ada, bo = map(sqlite_server.register, ("Ada", "Bo"))
    id = ada.must("createMatch", private=True)["id"]
    bo.must("joinMatch", matchId=id, **ada.match(id, "invitationCode"))
    bot = ada.must("addBot", matchId=id, level="EASY")["players"][-1]["id"]
    ada.must("startMatch", matchId=id)
    for player in (ada, bo):
        player.must("resign", matchId=id)
    rematch = ada.must("rematch", matchId=id)["id"]
    ada.must("removePlayer", matchId=rematch, playerId=bot)
    assert ada.match(rematch, "rated private") == {"rated": False, "private": True}


def test_feeds_and_webhooks_pass_over_it(sqlite_url, serve, receiver):
    server = serve(sqlite_url, limits=loopback_allowed())
    ada, bo, eve = map(server.register, ("Ada", "Bo", "Eve"))
    Hook(eve, f"{receiver.url}/results", ["RESULT"])
    Hook(ada, f"{receiver.url}/own", ["MATCH_ENDED"])
    with eve.subscription("subscription { results { match { id } } }") as results:
        hidden, rated = (ended([ada, bo], private=True, rated=each) for each in (False, True))
        assert next(results) == {"match": {"id": rated.id}}
    own = {each.news["data"]["matchId"] for each in receiver.at("/own", 2)}
    assert own == {hidden.id, rated.id}
    assert [each.news["data"]["matchId"] for each in receiver.at("/results", 1)] == [rated.id]
