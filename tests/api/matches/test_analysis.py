from concurrent.futures import ThreadPoolExecutor

import msgspec

from domain.analysis.review import analyse
from domain.game.dice import Face
from domain.match.entry import encode_entry
from projections import replays
from tests.support.api import Game
from tests.support.damage import run_sql
from tests.support.records import cancelled_table
from tests.support.stored import save
from tests.support.table import lopsided_table

MOMENT = """{
    kind version turn seat points swing winChance chance isSampled dice { code status face }
    move { notation } betterMove { notation }
}"""
ANALYSIS = f"""analysis {{
    methodVersion moments {MOMENT} winChances {{ version turn chances }}
    seats {{ seat luck loss accuracy turns {{ turn luck loss isSampled }} mistakes {MOMENT} }}
}}"""


def ask(server, match_id):
    """The answer, with moves and faces as they are stored."""
    if not (found := server.anonymous().match(match_id, ANALYSIS)["analysis"]):
        return None
    for moment in found["moments"] + [m for seat in found["seats"] for m in seat["mistakes"]]:
        moment.update(
            {name: moment[name]["notation"] for name in ("move", "betterMove") if moment[name]}
        )
        for die in moment["dice"]:
            die["face"] = die["face"] and Face[die["face"]].value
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
    judged, match, slices = [], None, 0
    while not (match and match.has_ended):
        some, match = replays.judge_turns(match, stored[match.version if match else 0 :])
        judged, slices = judged + some, slices + 1
    found = replays.conclude(len(entries), judged, stored)
    assert (found, slices) == (analyse(entries), lopsided_table().position.turn + 1)
