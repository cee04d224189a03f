import json
import sys
from collections import Counter
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner
from pyarrow.parquet import read_table

from ciub.cli.commands.export import export
from ciub.tables.columns import CHANGING_TABLES, TABLES
from domain.game.dice import sides_of
from domain.match.versions import chance_of
from infra.cursors import result_cursor
from infra.store import open_store
from tests.support import damage
from tests.support.accounts import appointed, done
from tests.support.docs import blocks
from tests.support.play import finished
from tests.support.records import cancelled_table, finished_table, moderated_table
from tests.support.results import add_accounts, fill, player_ids, simulated
from tests.support.servers import ROOT, run_ciub
from tests.support.stored import save
from tests.support.table import lopsided_table, resigned_tables


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr("ciub.cli.commands.export.cores", lambda: 1)


def run(*arguments):
    return CliRunner().invoke(export, list(map(str, arguments)), catch_exceptions=False)


def test_a_database_and_a_server_give_the_streams_lines(server, database_url, monkeypatch):
    save(server.services.store, cancelled_table(), *resigned_tables(5))
    stream = server.get("/records.ndjson").content
    monkeypatch.setattr("api.routes.record_stream.MAX_RECORDS", 2)
    cursors = [json.loads(line)["cursor"] for line in stream.splitlines()]
    for source in (["--database", database_url], ["--server", server.url]):
        whole, rest = run("--all", *source), run("--all", "--after", cursors[2], *source)
        assert whole.stdout_bytes == stream
        assert whole.stderr == f"Exported 5 matches. For later ones, add --after {cursors[-1]}\n"
        assert rest.stdout_bytes.splitlines() == stream.splitlines()[3:]
    assert "is not a cursor" in run("--all", "--after", "x", "--server", server.url).stderr


def test_it_names_a_damaged_match(sqlite_url):
    damaged, sound = resigned_tables(2)
    with open_store(sqlite_url) as store:
        save(store, damaged, sound)
        damage.truncate(sqlite_url, damaged.id, 3)
        result = run("--all", "--database", sqlite_url)
        assert json.loads(result.stdout)["record"]["matchId"] == sound.id
        assert f"{damaged.id} is damaged" in result.stderr


def test_the_tables_hold_every_move_throw_and_claim(sqlite_url, tmp_path, monkeypatch):
    monkeypatch.setattr("ciub.tables.parquet.MATCHES_A_GROUP", 2)
    tables = [finished_table(), lopsided_table(), moderated_table(), *resigned_tables(2)]
    with open_store(sqlite_url) as store:
        save(store, cancelled_table(), *tables)
    assert run("--all", "--parquet", tmp_path / "data", "--database", sqlite_url).exit_code == 0
    assert {path.name for path in (tmp_path / "data").iterdir()} == {
        f"{n}.parquet" for n in TABLES | CHANGING_TABLES
    }
    monkeypatch.chdir(tmp_path)

    def rows(columns, name, table, order="version"):
        query = f"SELECT {columns} FROM 'data/{name}.parquet' WHERE match_id = ? ORDER BY {order}"
        return duckdb.execute(query, [table.id]).fetchall()

    for table in tables:
        match, chance = table.match, chance_of(table.match, table.seed)
        assert rows("turns, events, head", "matches", table, "1") == [
            (match.position.turn, match.version, match.head)
        ]
        moves = [(e.version, e.command.move) for e in table.entries if hasattr(e.command, "move")]
        assert rows("version, move", "moves", table) == moves
        throws = rows("number, die, face", "throws", table, "number")
        assert [number for number, _, _ in throws] == list(range(match.position.dice_thrown))
        assert all(face == sides_of(die)[chance.draw("die", n, 6)] for n, die, face in throws)
        won = Counter()
        for seat, points in rows("seat, points + 5 * won_opus_magnum::int", "claims", table):
            won[seat] += points
        assert rows("seat, points, rank", "seats", table, "seat") == [
            (each.seat, won[each.seat], each.rank) for each in match.result.standings
        ]
    assert (True,) in rows("is_reroll", "throws", finished_table())
    assert ("EXPELLED",) in rows("departure", "seats", moderated_table(), "seat")


def test_the_documented_queries_answer_and_leave_out_voids(sqlite_url, tmp_path, monkeypatch):
    with open_store(sqlite_url) as store:
        add_accounts(store, player_ids(8))
        matches = fill(store, simulated()[:3])
    monkeypatch.chdir(tmp_path)

    def answers():
        assert run("--all", "--parquet", "data", "--database", sqlite_url).exit_code == 0
        return [bool(duckdb.execute(query).fetchall()) for query in blocks("docs/data.md", "sql")]

    assert answers() == [True] * 7
    assert (
        run_ciub("void", *(each.id for each in matches), "--database", sqlite_url).returncode == 0
    )
    assert answers() == [False] * 7


def test_every_column_is_documented():
    page = (ROOT / "docs" / "data.md").read_text(encoding="utf-8")
    assert [
        name
        for row in (TABLES | CHANGING_TABLES).values()
        for name in row._fields
        if f"`{name}`" not in page
    ] == []


def test_a_failed_export_leaves_earlier_tables_whole(sqlite_url, tmp_path):
    folder = tmp_path / "data"
    with open_store(sqlite_url) as store:
        run("--all", "--parquet", folder, "--database", sqlite_url)
        assert duckdb.execute(f"SELECT count(die) FROM '{folder}/throws.parquet'").fetchone() == (
            0,
        )
        save(store, table := finished_table())
    before = {path: path.read_bytes() for path in folder.iterdir()}
    change = f"UPDATE events SET state = CAST('{{}}' AS BLOB) {damage.AT}"
    damage.run_sql(sqlite_url, change, id=table.id, version=9)
    result = run("--all", "--parquet", folder, "--database", sqlite_url)
    assert (result.exit_code, "nothing was written" in result.stderr) == (1, True)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_mistaken_flags_and_a_missing_extra_are_named(monkeypatch, tmp_path):
    assert "either a match's id or --all" in run().stderr
    assert "go with --all" in run(finished_table().id, "--parquet", tmp_path).stderr
    monkeypatch.delitem(sys.modules, "ciub.tables.parquet", raising=False)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "pip install 'ciub[parquet]'" in run("--all", "--parquet", tmp_path).stderr


def match_ids(folder, table="matches"):
    query = f"SELECT match_id FROM '{folder}/{table}.parquet'"
    return [id for (id,) in duckdb.execute(query).fetchall()]


@pytest.mark.parametrize("remote", [False, True])
def test_tables_go_on_from_where_they_end(sqlite_server, tmp_path, remote):
    source = (
        ["--server", sqlite_server.url] if remote else ["--database", sqlite_server.database_url]
    )
    tables, data = resigned_tables(5), tmp_path / "data"
    assert run("--all", "--parquet", data, *source).exit_code == 0
    flags = []
    for table in tables[:3]:  # without --after, and then as advised
        save(sqlite_server.services.store, table)
        done = run("--all", "--parquet", data, *flags, *source)
        assert done.stderr.startswith("Exported 1 match.")
        flags = done.stderr.split()[-2:]
    save(sqlite_server.services.store, *tables[3:])
    run("--all", "--parquet", data, "--after", result_cursor(tables[3].id), *source)
    assert run("--all", "--parquet", data, *source).stderr.startswith("Exported 0 matches")
    assert match_ids(data) == [table.id for table in tables]
    assert match_ids(data, "seats") == [table.id for table in tables for _ in table.match.players]


def test_tables_of_another_server_or_program_are_left_alone(sqlite_url, serve, tmp_path):
    ours, theirs = resigned_tables(2)
    with open_store(sqlite_url) as store:
        save(store, ours)
    run("--all", "--parquet", data := tmp_path / "data", "--database", sqlite_url)
    other = serve(f"sqlite:///{tmp_path}/other.db")
    save(other.services.store, theirs)

    def refused(why, *source):
        before = {path: path.read_bytes() for path in data.iterdir()}
        result = run("--all", "--parquet", data, *source)
        assert result.exit_code == 1 and why in result.stderr
        assert {path: path.read_bytes() for path in data.iterdir()} == before

    refused("another server", "--server", other.url)
    refused("another server", "--database", other.database_url)
    (data / "moves.parquet").replace(data / "seats.parquet")
    refused("seats.parquet has other columns", "--database", sqlite_url)
    (data / "seats.parquet").write_text("my notes")
    refused("seats.parquet is no Parquet file", "--database", sqlite_url)
    (data / "matches.parquet").unlink()
    refused("matches.parquet is missing", "--database", sqlite_url)


def test_an_export_that_dies_between_two_files_loses_no_row(sqlite_url, tmp_path, monkeypatch):
    tables, replace = resigned_tables(2), Path.replace
    arguments = "--all", "--parquet", tmp_path / "data", "--database", sqlite_url

    def only_once(path, target):
        monkeypatch.setattr(Path, "replace", lambda *_: sys.exit(137))
        return replace(path, target)

    with open_store(sqlite_url) as store:
        save(store, tables[0])
        run(*arguments)
        save(store, tables[1])
    monkeypatch.setattr(Path, "replace", only_once)
    assert run(*arguments).exit_code == 137
    monkeypatch.setattr(Path, "replace", replace)
    assert run(*arguments).exit_code == 0
    assert match_ids(tmp_path / "data") == [table.id for table in tables]
    assert match_ids(tmp_path / "data", "seats") == [t.id for t in tables for _ in t.match.players]


def rows(folder, query):
    with duckdb.connect(config={"file_search_path": str(folder)}) as database:
        return database.sql(query).fetchall()


def everything(folder):
    return {path.stem: read_table(path).to_pylist() for path in folder.iterdir()}


def test_players_ratings_and_voids_are_written_anew_and_name_nothing_hidden(
    sqlite_server, tmp_path
):
    server, moderator = sqlite_server, appointed(sqlite_server)
    ada, bob, cy, hidden = map(server.register, ("Ada", "Bob", "Cyd", "Hidden"))
    first, second = finished([ada, bob]), finished([cy, ada])
    secret = hidden.must("createMatch", private=True, rated=False)["id"]
    ada.must("acceptInvitation", **hidden.match(secret, "invitationCode"))
    hidden.must("startMatch", matchId=secret), hidden.must("resign", matchId=secret)
    sources = {"remote": ("--server", server.url), "local": ("--database", server.database_url)}

    def exported():
        for name, source in sources.items():
            assert run("--all", "--parquet", tmp_path / name, *source).exit_code == 0
        found = everything(tmp_path / "local")
        assert everything(tmp_path / "remote") == found
        return found

    before = exported()
    assert {row["name"] for row in before["players"]} == {"Ada", "Bob", "Cyd"}
    assert [row["match_id"] for row in before["ratings"]] == [first, first, second, second]
    for match_id in (first, secret):
        done(moderator, "voidMatch", matchId=match_id, reason="")
    done(moderator, "banPlayer", playerId=cy.id, reason=""), done(bob, "deleteAccount")

    after = exported()
    assert [row["match_id"] for row in after["voids"]] == [first]
    assert {row["rating_after"] for row in after["ratings"]} == {3.44, -1.83}
    assert {tuple(row.values())[1:] for row in after["players"]} == {
        ("Ada", False, False, False),
        ("Deleted player", False, False, True),
        ("Cyd", False, True, False),
    }
    assert after["matches"] == before["matches"]


def test_displays_and_hands_agree_with_the_other_tables_and_come_to_an_older_folder(
    sqlite_url, tmp_path
):
    with open_store(sqlite_url) as store:
        fill(store, simulated()[:3])
    arguments = "--all", "--database", sqlite_url, "--parquet"
    run(*arguments, older := tmp_path / "older", "--after", result_cursor(simulated()[0].id))
    for name in ("displays", "hands", "players", "ratings", "voids"):
        (older / f"{name}.parquet").unlink()
    with open_store(sqlite_url) as store:
        fill(store, simulated()[3:5])

    assert run(*arguments, older).exit_code == 0

    run(*arguments, fresh := tmp_path / "fresh", "--after", result_cursor(simulated()[0].id))
    assert everything(older) == everything(fresh)
    claimed = "match_id, left_version, left_turn, left_seat, card FROM 'displays.parquet'"
    assert rows(fresh, f"SELECT {claimed} WHERE left_by = 'CLAIMED' ORDER BY ALL") == rows(
        fresh, "SELECT match_id, version, turn, seat, card FROM 'claims.parquet' ORDER BY ALL"
    )
    for match in simulated()[1:5]:
        own = f"WHERE match_id = '{match.id}'"
        staying = rows(fresh, f"SELECT card FROM 'displays.parquet' {own} AND left_by IS NULL")
        assert {card for (card,) in staying} == set(match.match.position.displayed)
        hands = rows(fresh, f"SELECT turn, dice, white FROM 'hands.parquet' {own}")
        assert hands[0] == (1, 5, 5) and len(hands) == hands[-1][0] == match.match.position.turn
