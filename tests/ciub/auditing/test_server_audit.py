"""`ciub audit --server`, against honest servers and lying ones."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import cycle
from types import SimpleNamespace

import msgspec
import pytest
from click.testing import CliRunner
from joserfc.jwk import OKPKey

from api.limits.limits import Limits
from api.routes.download import OPERATIONS_PER_DOWNLOAD
from ciub.auditing import evidence, remote_server, server_audit
from ciub.cli import ciub
from domain.match import commands
from domain.proofs.statements import Checkpoint
from infra.proofs.signatures import KEYS_PATH, sign
from infra.store import open_store
from tests.support import damage
from tests.support.accounts import appointed, done
from tests.support.liar import Liar
from tests.support.merkle import checkpoint, part_of
from tests.support.records import record_of
from tests.support.results import (
    add_accounts,
    counted,
    fill,
    lobby,
    player_ids,
    resigned,
)
from tests.support.servers import ThreadServer
from tests.support.services import free_port

PLAYERS = player_ids(5)


@pytest.fixture(autouse=True)
def small_pages_and_short_pauses(monkeypatch):
    monkeypatch.setattr(evidence, "LEAVES_AT_A_TIME", 4)
    monkeypatch.setattr(remote_server, "PAGE", 3)
    monkeypatch.setattr(server_audit, "PAUSE_SECONDS", 0.05)


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    """For tests that change nothing."""
    with closing(ThreadServer(f"sqlite:///{tmp_path_factory.mktemp('honest')}/db")) as server:
        counted(server, filled(server.services.store)[-1])
        yield server


def filled(store):
    add_accounts(store, PLAYERS)
    tables = [[PLAYERS[(n + seat) % 5] for seat in range(2 + n % 3)] for n in range(7)]
    return fill(store, [*map(resigned, tables), resigned(PLAYERS[:2], rated=False)])


def no_show(players):
    demo = lobby(players, at := datetime.now(UTC) - timedelta(hours=1))
    demo.send(players[0], commands.Start(), at)
    demo.send(None, commands.TimeOut(), demo.match.deadline)
    demo.send(demo.match.on_turn.player, commands.Play("resign"), demo.match.updated_at)
    return demo


def run(*arguments):
    return CliRunner().invoke(ciub, list(map(str, arguments)), catch_exceptions=False)


def audit(server, *flags):
    result = run("audit", "--server", server.url, "--json", *flags)
    report = json.loads(result.stdout or pytest.fail(result.stderr))
    assert result.exit_code == bool(report["failures"])
    return report


def findings(server, *flags):
    return " ".join(each["message"] for each in audit(server, *flags)["failures"])


def test_an_honest_server_passes_with_all_that_it_leaves_out(database_url, serve):
    with open_store(database_url) as store:
        matches = [*filled(store), *fill(store, [no_show(PLAYERS[:3])])]
    server = serve(database_url, limits=Limits())
    moderator = appointed(server)
    counted(server, fill(server.services.store, [no_show(PLAYERS[2:])])[0])
    damage.delete(database_url, matches[3].id, 3)
    assert run("cancel", "--database", database_url, matches[3].id).exit_code == 0
    done(moderator, "banPlayer", playerId=PLAYERS[4], reason="")
    done(moderator, "voidMatch", matchId=matches[0].id, reason="")

    report = audit(server)

    assert (report["failures"], report["matches"]["VALID"], report["players"]) == ([], 9, 4)
    [retired] = report["retired"]
    assert retired["matchId"] == matches[3].id and matches[3].match.head in retired["message"]
    assert report["tree"].items() <= checkpoint(server).items()


def test_the_state_of_an_earlier_release_is_taken_up(sqlite_server, tmp_path):
    counted(sqlite_server, filled(sqlite_server.services.store)[-1])
    first = audit(sqlite_server, "--state", state := tmp_path / "state")
    with closing(sqlite3.connect(state)) as sql:
        sql.executescript("UPDATE leaves SET result = '[{}, []]' WHERE result <> 'null'")
        sql.execute("PRAGMA user_version = 1")

    again = audit(sqlite_server, "--state", state)

    assert (again["failures"], again["players"]) == ([], first["players"])
    assert (first["matches"]["VALID"], again["matches"]["VALID"]) == (8, 7)


def test_an_empty_server_passes(sqlite_server):
    assert "Tree: 0 results" in run("audit", "--server", sqlite_server.url).stdout


def test_it_is_right_while_matches_finish_between_the_pages(sqlite_server):
    store, winners = sqlite_server.services.store, cycle(range(5))
    filled(store)

    def finish_some(page):
        winner = next(winners)
        table = [PLAYERS[winner], *PLAYERS[:winner], *PLAYERS[winner + 1 :]][:4]
        counted(sqlite_server, fill(store, [resigned(table) for _ in range(4)])[-1])
        return page

    with Liar(sqlite_server, leaderboard=finish_some) as busy:
        report = audit(busy)
    assert (report["failures"], report["players"]) == ([], 5)
    assert report["matches"]["VALID"] == report["tree"]["size"] > 8


def nodes(change):
    return lambda page: page | {"nodes": change(page["nodes"])}


def edited(**changes):
    return lambda items: [each | changes for each in items[:1]] + items[1:]


def forge_a_score(record):
    record["events"][-1]["data"]["standings"][0]["points"] += 1
    return record


INVENTED = resigned(PLAYERS[:2])
LIES = {
    "a dropped result": ("results", nodes(lambda each: each[1:]), "where the tree has match"),
    "reordered results": ("results", nodes(lambda each: each[::-1]), "where the tree has match"),
    "an invented result": (
        "results",
        nodes(lambda each: each if len(each) == 3 else [*each, {"match": {"id": INVENTED.id}}]),
        "which the tree lacks",
    ),
    "a dropped leaf": ("resultLeaves", lambda each: each[1:], "does not list leaf 0"),
    "an edited leaf": ("resultLeaves", edited(head="1" * 64), "do not give the root"),
    "a leaf twice": ("resultLeaves", edited(matchId=INVENTED.id), "twice"),
    "a forged record": ("record", forge_a_score, "its hash does not follow"),
    "a record left out": ("records", lambda lines: lines[1:], "does not have it in its place"),
    "another record": ("record", lambda _: json.loads(record_of(INVENTED)), "of another match"),
    "an edited rating": ("leaderboard", nodes(edited(rating=99.0)), "has rating 99.0"),
    "an edited rank": ("leaderboard", nodes(edited(rank=9)), "has rank 9"),
    "a hidden player": ("leaderboard", nodes(lambda each: each[1:]), "has no entry"),
    "an invented player": ("leaderboard", nodes(edited(player={"id": "\x1b[2J"})), "\\x1b[2J is"),
    "an invented ban": ("unlistedPlayers", nodes(lambda _: [{"id": PLAYERS[0]}]), "is closed"),
    "an unsigned size": ("checkpoint", lambda each: each | {"size": 7}, "shown beside it"),
    "another key": (
        "checkpoint",
        lambda each: each | {"signed": signed_by_a_stranger(each["signed"])},
        "not among the keys",
    ),
}


def signed_by_a_stranger(signed):
    return sign(msgspec.convert(part_of(signed), Checkpoint), OKPKey.generate_key()).text


@pytest.mark.parametrize("name", LIES)
def test_a_lie_is_found(honest, name):
    field, lie, finding = LIES[name]
    with Liar(honest, **{field: lie}) as liar:
        assert finding in findings(liar)


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [(damage.delete_whole, "has no record of it"), (damage.replace_ending, "ending was replaced")],
)
def test_an_edited_database_is_found(sqlite_server, tamper, finding):
    matches = filled(sqlite_server.services.store)
    checkpoint(sqlite_server)
    counted(sqlite_server, matches[-1])
    tamper(sqlite_server.database_url, matches[2].id)
    assert finding in findings(sqlite_server)


def test_another_servers_key_does_not_pass_for_a_saved_one(honest, sqlite_server, tmp_path):
    (keys := tmp_path / "keys.json").write_text(honest.get(KEYS_PATH).text)
    (since := tmp_path / "since.txt").write_text(checkpoint(honest)["signed"])
    assert findings(honest, "--keys", keys, "--since", since) == ""
    assert "checkpoint is false" in findings(sqlite_server, "--keys", keys)
    assert "does not vouch for the saved" in findings(sqlite_server, "--since", since)


def test_two_histories_are_found_and_an_announced_loss_is_told(sqlite_server, serve, tmp_path):
    filled(sqlite_server.services.store)
    damage.back_up(tmp_path / "ciub.db", tmp_path / "fork.db")
    fork = serve(f"sqlite:///{tmp_path}/fork.db")
    (common := tmp_path / "common.txt").write_text(run("audit", "--server", fork.url).stdout)
    fill(sqlite_server.services.store, [resigned(PLAYERS[:2])])
    fill(fork.services.store, [resigned(PLAYERS[:2]) for _ in range(2)])
    state, since = tmp_path / "state", tmp_path / "since.json"
    since.write_text(json.dumps(audit(sqlite_server, "--state", state)))

    for flags in (("--since", since), ("--state", state)):
        assert "had announced no loss between" in findings(fork, *flags)
    run("declare-loss", "--database", fork.database_url)
    assert "had announced a loss between" in findings(fork, "--since", since)
    report = audit(fork, "--since", common)
    assert report["failures"] == [] and "announced a loss" in report["notices"][-1]
    assert findings(sqlite_server, "--state", state) == ""  # the fork has not spoilt it


def test_a_nightly_run_reads_only_what_is_new_even_after_a_void(sqlite_server, tmp_path):
    matches, state = filled(sqlite_server.services.store), tmp_path / "audit state"
    assert audit(sqlite_server, "--state", state)["matches"]["VALID"] == 8
    fill(sqlite_server.services.store, [resigned(PLAYERS[:2])])
    done(appointed(sqlite_server), "voidMatch", matchId=matches[1].id, reason="")
    run("rotate-key", "--database", sqlite_server.database_url)

    with Liar(sqlite_server) as watched:
        report = audit(watched, "--state", state)

    assert (report["failures"], report["players"], watched.asked.count("records")) == ([], 5, 1)
    assert ["signs in place of" in each for each in report["notices"]] == [True]


def test_a_failure_is_not_forgotten_by_the_next_run(honest, tmp_path):
    for name in ("a forged record", "a dropped result"):
        field, lie, finding = LIES[name]
        with Liar(honest, **{field: lie}) as liar:
            for _ in range(2):
                assert finding in findings(liar, "--state", tmp_path / "state")
    assert findings(honest, "--state", tmp_path / "state") == ""


def test_it_paces_itself_under_the_rate_limit(honest, monkeypatch):
    slept = []
    monkeypatch.setattr(remote_server, "BURST_SECONDS", 0)
    monkeypatch.setattr(
        remote_server, "time", SimpleNamespace(monotonic=lambda: sum(slept), sleep=slept.append)
    )
    audit(honest)
    allowed = Limits().address_operations_per_minute / 60
    assert 8 * OPERATIONS_PER_DOWNLOAD / sum(slept) < remote_server.OPERATIONS_PER_SECOND < allowed


def test_what_cannot_be_read_is_named_and_left_alone(honest, tmp_path, monkeypatch):
    monkeypatch.setattr(remote_server, "FIRST_SECONDS", 0)
    (notes := tmp_path / "notes.txt").write_text("my notes")
    for url, flags, why in (
        (f"127.0.0.1:{free_port()}", [], "cannot reach the server"),
        (f"{honest.url}/elsewhere", [], "there are no keys at"),
        (honest.url, ["--since", notes], "holds no signed checkpoint"),
        (honest.url, ["--keys", notes], "holds no Ed25519 key"),
        (honest.url, ["--state", notes], "cannot keep the audit's state"),
    ):
        result = run("audit", "--server", url, *flags)
        assert (result.exit_code, why in result.stderr) == (2, True)
    assert notes.read_text() == "my notes"
