from concurrent.futures import ThreadPoolExecutor

import msgspec

from domain.analysis.review import analyse
from domain.match.entry import encode_entry
from projections import replays
from tests.support.api import Game
from tests.support.damage import run_sql
from tests.support.records import cancelled_table
from tests.support.stored import save
from tests.support.table import lopsided_table

ANALYSIS = """analysis {
    methodVersion seats { seat luck loss turns { turn luck loss isSampled } }
    moments {
        kind version turn seat points chance isSampled
        move { notation } betterMove { notation }
    }
}"""


def ask(server, match_id):
    found = server.anonymous().match(match_id, ANALYSIS)["analysis"]
    for moment in found["moments"] if found else ():
        moment.update(
            {name: moment[name]["notation"] for name in ("move", "betterMove") if moment[name]}
        )
    return found


def test_it_is_computed_once_for_all_who_ask_and_stored(server, database_url):
    table = lopsided_table()
    expected = msgspec.json.decode(msgspec.json.encode(analyse(table.entries)))
    save(server.services.store, table)
    before = server.metric("ciub_analyses_total")
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(ask, [server] * 3, [table.id] * 3)) == [expected] * 3
    assert server.metric("ciub_analyses_total") == before + 1

    marked = msgspec.json.encode(expected | {"moments": []})
    assert run_sql(database_url, "UPDATE analyses SET result = :marked", marked=marked) == 1
    assert ask(server, table.id)["moments"] == []
    for spoilt in ("head = 'of an ending that was lost'", "method_version = 0"):
        run_sql(database_url, f"UPDATE analyses SET {spoilt}")
        assert ask(server, table.id) == expected


def test_it_is_null_unless_the_match_is_finished(sqlite_server):
    save(sqlite_server.services.store, cancelled_table())
    game = Game([sqlite_server.register(name) for name in ("Ada", "Bob")]).play_randomly(3)
    assert ask(sqlite_server, game.id) is ask(sqlite_server, cancelled_table().id) is None


def test_a_long_analysis_gives_way_between_turns(monkeypatch):
    monkeypatch.setattr(replays, "ANALYSIS_SLICE_SECONDS", -1)
    entries = lopsided_table().entries
    stored = list(map(encode_entry, entries))
    judged, progress, slices = [], replays.Progress(), 0
    while progress.version < len(entries):
        some, progress = replays.judge_turns(progress, stored[progress.version :])
        judged, slices = judged + some, slices + 1
    found = replays.conclude(len(entries), judged, stored)
    assert (found, slices) == (analyse(entries), lopsided_table().position.turn + 1)
