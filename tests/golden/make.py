"""Makes one release's golden files: python -m tests.golden.make 1.0

They stand for what that release left on its users' disks, so they are never made again or edited.
A release that changes what is stored adds a folder of its own.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from domain.game.rules import GameLength, RuleSet
from tests.support.accounts import appointed, done
from tests.support.api import Game
from tests.support.merkle import checkpoint, receipt
from tests.support.records import (
    arranged_table,
    cancelled_table,
    declined_table,
    finished_table,
    moderated_table,
    paired_table,
    patient_table,
    record_of,
)
from tests.support.servers import ThreadServer
from tests.support.table import Table
from tests.support.tournaments import WHOLE, Contest
from tests.support.waiting import eventually

GOLDEN = Path(__file__).parents[1] / "data" / "golden"
NAMES = ["Ada", "Síle"]
PASSWORD = "only for the golden database"
MATCH = """
    status version rules length fairness { commitment entropy seed head } players { name }
    standings { seat rank points dice }
    board { turn activeSeat phase pileSize legalMoves { notation } }
"""
COMMUNITY = """{
    voids { nodes { at match { id isVoid } } }
    account { blockedPlayers { nodes { name } } }
}"""
TOURNAMENTS = f"{{ tournaments(first: 2) {{ nodes {{ id title format startsAt {WHOLE} }} }} }}"


def make_records(folder):
    """Each record that no earlier release has left just so."""
    designer = Table.started(4, players=3, rules=RuleSet.DESIGNER, length=GameLength.SHORT)
    tables = {"standard": finished_table(), "designer": designer.play_randomly()}
    tables |= {"cancelled": cancelled_table(), "moderated": moderated_table()}
    tables |= {"declined": declined_table(), "arranged": arranged_table(), "paired": paired_table()}
    tables |= {"patient": patient_table()}
    known = {path.read_bytes() for path in GOLDEN.glob("*/*.json")}
    for name, table in tables.items():
        if (record := record_of(table) + b"\n") not in known:
            (folder / f"{name}.json").write_bytes(record)


def make_tournaments(server, players):
    """Returns the ids of their matches. In one, nobody moves."""
    host, guest = players
    played = Contest(host, players, title="Golden cup", turnSeconds=5).start()
    tables, _ = played.round(1)
    played.once("FINISHED")
    dropped = Contest(guest, players, format="ROUND_ROBIN", title="Dropped")
    dropped.must(guest, "leaveTournament", requestId="leave")
    dropped.must(guest, "removeFromTournament", playerId=host.id)
    done(appointed(server, "Warden"), "abortTournament", tournamentId=dropped.id, reason="a test")
    return list(tables)


def make_private(server, players):
    """A private tournament's matches. Also an invitation, and a report that lapses."""
    host, _ = players
    terms = {"private": True, "rated": False, "manualRounds": True, "entrants": "PEOPLE"}
    cup = Contest(host, title="Office cup", **terms)
    cup.must(host, "updateTournament", rounds=2, startsAt=None)
    for player in players:
        cup.must(player, "joinTournament", **cup.read("invitationCode"))
        cup.players[player.id] = player
    cup.start()
    [(match_id, table)] = cup.round(1)[0].items()
    table[0].must("resign", matchId=match_id)
    eventually(lambda: cup.refusal(host, "startRound") is None)
    [second] = cup.play_round(2)
    cup.once("FINISHED")
    steward = appointed(server, "Steward")
    for act in ("banPlayer", "unbanPlayer"):
        done(steward, act, playerId=host.id, reason="")
    done(steward, "createInvite", days=3650)
    done(steward, "announce", text="Golden news")
    leaver = server.register("Leaver")
    done(host, "reportPlayer", playerId=leaver.id, reason="rude")
    done(leaver, "deleteAccount")
    return [match_id, second]


def make_database(folder, scratch):
    """A match at each stage, and tournaments that have every type of event, through the API."""
    with closing(ThreadServer(f"sqlite:///{scratch}")) as server:
        host, guest = players = [server.register(name, PASSWORD) for name in NAMES]
        private = make_private(server, players)
        finished = Game(players).play_randomly(60)
        finished.play("resign")
        paired = make_tournaments(server, players)
        running = Game(players, rules="DESIGNER").play_randomly(20)
        lobby, cancelled = (host.must("createMatch")["id"] for _ in range(2))
        host.must("addBot", matchId=lobby, level="CHAMPION")
        host.must("cancelMatch", matchId=cancelled)
        done(host, "sendMessage", matchId=finished.id, text="Good game 🎲")
        done(guest, "reportPlayer", playerId=host.id, matchId=finished.id, reason="gloats")
        done(guest, "blockPlayer", playerId=host.id)
        done(appointed(server), "voidMatch", matchId=finished.id, reason="arranged")
        ids = [*private, finished.id, *paired, running.id, lobby, cancelled]
        expected = {match_id: guest.match(match_id, MATCH) for match_id in ids}
        community = guest.query(COMMUNITY)
        tournaments = guest.query(TOURNAMENTS)
        statements = [receipt(server, finished.id), checkpoint(server)["signed"]]
    with closing(sqlite3.connect(scratch)) as database:
        database.execute("VACUUM INTO ?", [str(folder / "database.sqlite")])
    (folder / "database.expected").write_text(json.dumps(expected, indent=2) + "\n")
    (folder / "community.expected").write_text(json.dumps(community, indent=2) + "\n")
    (folder / "tournaments.expected").write_text(json.dumps(tournaments, indent=2) + "\n")
    (folder / "statements.txt").write_text("\n".join(statements) + "\n")


if __name__ == "__main__":
    [release] = sys.argv[1:]
    (GOLDEN / release).mkdir(parents=True)
    make_records(GOLDEN / release)
    with tempfile.TemporaryDirectory() as scratch:
        make_database(GOLDEN / release, Path(scratch) / "ciub.db")
