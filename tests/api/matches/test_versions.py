"""One server, with running matches under two versions of the rules and of chance."""

import json

from click.testing import CliRunner

from ciub.cli.commands.audit import audit
from ciub.cli.commands.replay import replay
from tests.support import second_versions
from tests.support.api import Game
from tests.support.play import against_bots, finished
from tests.support.second_versions import SECOND
from tests.support.waiting import eventually


def offered(game):
    return [move["notation"] for move in game.match["board"]["legalMoves"]]


def test_a_running_match_keeps_its_versions_through_an_upgrade(sqlite_url, serve, monkeypatch):
    before = serve(sqlite_url)
    players = [before.register(name) for name in ("Ada", "Bo")]
    old = Game(players)
    before.close()
    second_versions.register(monkeypatch)
    second_versions.pin(monkeypatch, rules=SECOND, chance=SECOND)
    server = serve(sqlite_url)
    old.players = [player.at(server) for player in players]
    new = Game(old.players)
    starts = {game.id: game.version for game in (old, new)}

    old.match = old.mover.match(old.id, "version board { activeSeat legalMoves { notation } }")
    assert "roll" in offered(old) and "roll" not in offered(new)
    old.play("roll")
    for _ in range(40):
        old.play_randomly(1)
        new.play_randomly(1)

    for game, can_roll in ((old, True), (new, False)):
        game.play("resign")
        assert game.players[0].match(game.id, "verification { valid }")["verification"]["valid"]
        arguments = [game.id, "--database", sqlite_url, "--at", str(starts[game.id])]
        moves = CliRunner().invoke(replay, arguments).stdout.partition("Legal moves")[2]
        assert "mark" in moves and ("roll" in moves) is can_roll
    report = json.loads(CliRunner().invoke(audit, ["--database", sqlite_url, "--json"]).stdout)
    assert report["matches"]["VALID"] == 2


def test_bots_and_suggestions_keep_to_a_matchs_rules(sqlite_url, serve, monkeypatch):
    second_versions.register(monkeypatch)
    second_versions.pin(monkeypatch, rules=SECOND, chance=1)
    host = serve(sqlite_url).register("Ada")
    match_id = against_bots(host, "EASY")  # by itself, it would always begin with a roll
    selection = "board { turn activeSeat suggestedMove { notation } }"

    def my_board():
        board = host.match(match_id, selection)["board"]
        return board if board["activeSeat"] == 0 else None

    while (board := eventually(my_board))["turn"] < 3:
        host.must("playMove", matchId=match_id, move=board["suggestedMove"]["notation"])
    assert board["turn"] >= 3


def test_a_release_without_a_version_shows_what_it_can(sqlite_url, serve, monkeypatch):
    second_versions.register(monkeypatch)
    second_versions.pin(monkeypatch, rules=SECOND, chance=1)
    ada, bo = map(serve(sqlite_url).register, ["Ada", "Bo"])
    running, over = Game([ada, bo]), finished([ada, bo])
    monkeypatch.undo()

    assert ada.match(over, "board { legalMoves { notation } }") == {"board": {"legalMoves": []}}
    assert ada.match(running.id, "board { turn }") == {"board": {"turn": 1}}
    asked = ada.post(f'{{ match(id: "{running.id}") {{ board {{ legalMoves {{ notation }} }} }} }}')
    assert "need a newer release" in asked["errors"][0]["message"]
