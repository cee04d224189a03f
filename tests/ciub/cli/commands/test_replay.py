import json
import re

from click.testing import CliRunner

from ciub.cli.commands.replay import replay
from ciub.cli.match_text import snapshot, transcript
from domain.match.description import describe
from domain.match.evolve import evolve
from domain.match.evolve import replay as evolve_all
from tests.support import forgeries
from tests.support.records import (
    arranged_table,
    as_bytes,
    cancelled_table,
    finished_table,
    first,
    rechain,
    record_of,
    true_record,
)
from tests.support.rules import legal_moves
from tests.support.stored import save
from tests.support.table import Table


def run(*arguments, **more):
    return CliRunner().invoke(replay, list(map(str, arguments)), catch_exceptions=False, **more)


def test_a_match_is_told_turn_by_turn_and_ends_with_its_standings():
    table = finished_table()
    opening, *turns, ending, standings = run("-", input=record_of(table)).stdout.split("\n\n")
    day, created, *_ = opening.splitlines()
    at = table.entries[0].at
    assert day.strip() == f"{at:%Y-%m-%d} UTC"
    assert created.startswith(f"    1  {at:%H:%M:%S}.{at.microsecond // 1000:03}  A short match")
    assert len(turns) == table.position.turn
    assert all(f"began turn {number}" in turn for number, turn in enumerate(turns, start=1))
    assert ending.endswith(describe(table.match.result))
    winner = min(table.match.result.standings, key=lambda standing: standing.rank)
    assert standings.split()[4:8] == ["1", *map(str, (winner.seat, winner.points, winner.dice))]


def test_an_id_and_a_file_give_the_same(store, database_url, tmp_path):
    table, file = finished_table(), tmp_path / "match.json"
    save(store, table)
    file.write_bytes(record_of(table))
    by_id = run(table.id, "--database", database_url)
    assert (by_id.exit_code, by_id.stdout) == (0, run(file).stdout)


def test_a_server_or_a_database_gives_the_names_also_as_seats_change(sqlite_server, tmp_path):
    ada, gone, bo = map(sqlite_server.register, ["Ada", "Seat 2", "Bó"])
    id = ada.must("createMatch")["id"]
    for player, mutation in (gone, "join"), (bo, "join"), (gone, "leave"), (ada, "start"):
        player.must(f"{mutation}Match", matchId=id)
    ada.must("playMove", matchId=id, move="resign")
    (file := tmp_path / "match.json").write_bytes(
        sqlite_server.get(f"/matches/{id}/record.json").content
    )

    text = run(id, "--server", sqlite_server.url).stdout
    told = ["took seat 2 (Bó)", "Seat 1 (Seat 2) left", "Seat 0 (Ada) resigned", "Seat 1 (Bó) won"]
    assert [each for each in told if each not in text] == []
    assert text.splitlines()[-2].endswith("  Bó")
    for source in (id, file):
        assert run(source, "--database", sqlite_server.database_url).stdout == text
    assert "Seat 1 is Bó" in run(file, "--server", sqlite_server.url, "--at", 7).stdout
    assert "Ada" not in run(file).stdout


def test_names_go_by_the_reserved_seats_and_not_by_the_order_of_accepting():
    table = arranged_table()
    names = dict(zip(table.match.players, ["Zero", "One", "Two"], strict=True))
    told = set(re.findall(r"eat (\d) \((\w+)\)", "\n".join(transcript(table.entries, names))))
    assert told == {("0", "Zero"), ("1", "One"), ("2", "Two")}
    waiting = evolve_all(table.entries[:3])
    assert "Seat 1 is One" in snapshot(waiting, table.entries[2], None, names)


def test_one_position_shows_cards_dice_and_legal_moves():
    table = Table.started()
    seat, card = table.position.mover, table.position.top_row[0]
    table.play(f"mark {card}")
    table.play("roll")
    kept, *others = table.position.player.dice
    table.play(f"keep {kept.code}")
    version, legal = table.match.version, legal_moves(table.position)
    text = run("-", "--at", version, input=record_of(table.play_randomly(9))).stdout
    assert f"Turn 1: seat {seat}, ROLLING" in text
    assert f"(marked by seat {seat})" in next(line for line in text.split("\n") if card in line)
    assert f"tray: {kept.code} ({kept.face})\n" in text
    assert f"hand: {others[0].code} ({others[0].face}), " in text
    assert all(str(move) in " ".join(text.split()) for move in legal)


def test_there_is_a_position_after_every_event():
    for table in (finished_table(), cancelled_table()):
        match = None
        for entry in table.entries:
            match = evolve(match, entry)
            assert describe(entry.event) in "\n".join(snapshot(match, entry, None, {}))


def test_no_move_is_listed_in_the_middle_of_one():
    record = true_record()
    text = run(
        "-", "--at", first(record, "card-claimed.1")["version"], input=as_bytes(record)
    ).stdout
    assert "No move is possible here" in text and "Legal moves" not in text


def test_a_version_past_the_end_names_the_last_one():
    result = run("-", "--at", 9999, input=record_of(finished_table()))
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"from 1 to {finished_table().match.version}" in result.stderr


def test_a_false_record_is_told_up_to_its_first_bad_event():
    record = true_record()
    version = forgeries.overpay_a_claim(record)
    result = run("-", input=as_bytes(rechain(record)))
    assert (result.exit_code, "claimed" in result.stdout) == (1, False)
    assert "rolled" in result.stdout and f"INVALID: event {version}:" in result.stderr


def test_a_made_up_live_record_can_neither_crash_it_nor_write_to_the_terminal():
    record = json.loads(record_of(Table.started()))
    started = first(record, "match-started.1")
    started["data"]["setup"]["topRow"][0] = "\x1b]0;title\x07"
    raw = as_bytes(rechain(record))
    assert r"\x1b]0;title\x07" in run("-", input=raw).stdout
    assert "do not make a position" in run("-", "--at", started["version"], input=raw).stderr


def test_a_missing_file_is_named():
    assert "nowhere.json: the file cannot be read: No such file" in run("nowhere.json").stderr
