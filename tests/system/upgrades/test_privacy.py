"""What release 1.1 stored as private is private afterwards, but for the leaves that it made."""

from tests.support.accounts import appointed, done
from tests.support.api import Game
from tests.support.merkle import checkpoint
from tests.support.privacy import seen_by
from tests.support.servers import run_ciub
from tests.support.tournaments import Contest, registered


def private_contest(players, **terms):
    contest = Contest(players[0], private=True, rated=False, title="Office cup", **terms)
    for player in players:
        contest.must(player, "joinTournament", **contest.read("invitationCode"))
        contest.players[player.id] = player
    return contest


def test_private_matches_tournaments_and_reports(releases, database_url, spawn, serve):
    old = spawn(database_url, program=releases["1.1"])
    ada, bo, *_ = players = registered(old, 4)
    with_leaf = Game([ada, bo], private=True, rated=False, title="Surprise party")
    said = [
        bo.mutate("sendMessage", "message { id }", matchId=with_leaf.id, text=text)["message"]["id"]
        for text in ("Hello", "Idiot", "Private")
    ]
    done(ada, "reportMessage", messageId=said[1], reason="an insult")
    with_leaf.play("resign")
    over = private_contest([ada, bo])
    over.play_out()
    cup = private_contest(players, rounds=2).start()
    (ended, table), (running, rivals) = cup.round(1)[0].items()
    table[0].must("resign", matchId=ended)
    rematch = table[0].must("rematch", matchId=ended)["id"]
    tree = checkpoint(old)
    old.process.terminate()
    old.process.wait()

    new = serve(database_url)
    for player in players:
        player.url = new.url
    rivals[0].must("resign", matchId=running)
    later = cup.play_round(2)
    cup.once("FINISHED")

    seen = seen_by(new.anonymous(), new, ada)
    assert with_leaf.id in seen and ended in seen
    assert [each for each in (running, rematch, *later, "Office", "Surprise") if each in seen] == []
    assert new.anonymous().query("{ tournaments { nodes { id } } }")["tournaments"]["nodes"] == []
    assert (checkpoint(new)["root"], checkpoint(new)["logId"]) == (tree["root"], tree["logId"])
    for source in (["--database", database_url], ["--server", new.url]):
        audit = run_ciub("audit", *source)
        assert audit.returncode == 0, audit.stdout

    moderator = appointed(new)
    done(moderator, "deleteMessage", messageId=said[1], reason="")
    [report] = moderator.query("{ reports { nodes { chat { text } } } }")["reports"]["nodes"]
    assert report == {"chat": [{"text": "Hello"}]}
