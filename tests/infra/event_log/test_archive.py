import zlib
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.match import commands
from domain.match.entry import UnreadableEntry
from domain.record.verdict import Outcome
from infra.errors import DamagedMatch, StorageUnavailable
from infra.event_log import Bookmark, Conflict, EventRow, Head
from infra.event_log.archiver import Archiver
from infra.event_log.packing import pack, unpack
from tests.support.damage import run_sql, truncate
from tests.support.records import cancelled_table, finished_table
from tests.support.results import fill, lobby, player_ids, resigned, simulated
from tests.support.stored import archive_all, save

PLAYERS = player_ids(2)
NOW = datetime.now(UTC)


def rows_of(match):
    return [EventRow.of(match.id, entry) for entry in match.entries]


def archived_ids(url):
    return [id for (id,) in run_sql(url, "SELECT match_id FROM archived_matches ORDER BY number")]


def horizon(store):
    with store.database.reading() as connection:
        return store.log.archive.horizon(connection)


def test_every_byte_comes_back_from_a_tenth_of_the_space():
    for match in (finished_table(), cancelled_table(), *simulated()[:5]):
        assert unpack(match.id, pack(rows_of(match))) == rows_of(match)
    rows = rows_of(finished_table())
    assert len(pack(rows)) < sum(len(row.stored) for row in rows) / 10


@given(st.data())
def test_a_changed_or_shortened_value_never_passes_for_the_match(data):
    rows = rows_of(cancelled_table())
    packed = bytearray(pack(rows))
    at = data.draw(st.integers(2, len(packed) - 6))
    packed[at : data.draw(st.sampled_from([at + 1, None]))] = [packed[at] ^ 255]
    with pytest.raises(UnreadableEntry, match="cannot be unpacked"):
        unpack(rows[0].match_id, bytes(packed))


@pytest.mark.parametrize(
    "packed",
    [None, "text", b"", *map(zlib.compress, [b"5", b"[" * 10**6, b"\xff", b" " * (2**26 + 1)])],
    ids=range(7),
)
def test_what_is_no_packed_match_is_named(packed):
    with pytest.raises(UnreadableEntry, match="cannot be unpacked"):
        unpack("id", packed)


def test_every_read_of_one_match_is_the_same_afterwards(store, database_url):
    one, other = fill(store, simulated()[:2])
    log, last = store.log, len(one.entries)

    def read():
        cuts = [0, 1, 3, 4, 5, 6, 100, last - 2, last - 1, last, last + 1]
        return (
            [log.rows(one.id, after, limit) for after in cuts for limit in (None, 1, 2, 5, 100)],
            log.rows_of_many({one.id: 7, other.id: 0}),
            log.joined(one.id),
            log.last_events([one.id, other.id]),
            log.verdict(log.rows(one.id)),
            log.head(),
        )

    before = read()
    assert archive_all(store) == 2
    assert read() == before and before[4].outcome is Outcome.VALID
    assert run_sql(database_url, "SELECT count(*) FROM events")[0][0] <= 14
    assert archive_all(store) == 0


def test_only_what_ended_long_enough_ago_goes_and_in_order(store, database_url):
    ages = [NOW - timedelta(days=days) for days in (9, 8, 1)]
    never_started, waiting = lobby(PLAYERS, ages[0]), lobby(PLAYERS, ages[0])
    never_started.send(PLAYERS[0], commands.Cancel(), ages[0])
    first, second, young = (resigned(PLAYERS, at) for at in ages)
    fill(store, [waiting, first, never_started, second, young])

    assert archive_all(store, NOW - timedelta(days=7)) == 2
    assert archived_ids(database_url) == [first.id, second.id]
    assert horizon(store) == store.log.last_position(second.id)


def test_two_archivers_at_once_pack_each_match_once(store, database_url):
    matches = fill(store, [resigned(PLAYERS, NOW) for _ in range(3)])
    archivers = Archiver(store), Archiver(store)
    steps = [each.step(NOW) for _ in range(5) for each in archivers]
    assert sum(step.is_archived for step in steps) == 3
    assert archived_ids(database_url) == [match.id for match in matches]


def test_a_failure_before_the_commit_leaves_the_match_as_it_was(store, database_url, monkeypatch):
    save(store, table := finished_table())

    def fail(*_):
        raise StorageUnavailable("gone")

    monkeypatch.setattr("infra.event_log.archiver.delete", fail)
    with pytest.raises(StorageUnavailable):
        archive_all(store)
    assert archived_ids(database_url) == []
    assert run_sql(database_url, "SELECT count(*) FROM events") == [(len(table.entries),)]


def test_a_damaged_match_stays_in_the_log_and_holds_nothing_up(store, database_url):
    damaged, sound = fill(store, simulated()[:2])
    truncate(database_url, damaged.id, 20)
    assert archive_all(store) == 1
    assert archived_ids(database_url) == [sound.id] and damaged.id in store.log.set_aside


def test_an_archived_event_is_not_lost_and_nothing_can_take_its_place(store):
    save(store, table := finished_table())
    log, (entry, following) = store.log, table.entries[50:52]
    head = Head(table.id, entry.version, entry.hash)
    bookmark = Bookmark(log.position_of(table.id, entry.version), *head)
    archive_all(store)

    assert log.holds(bookmark) and log.lacking([head]) == []
    assert not log.holds(bookmark._replace(hash="0" * 64))
    assert not log.holds(bookmark._replace(position=log.head() + 1))
    assert log.lacking([head._replace(hash="0" * 64)]) == [table.id]
    with pytest.raises(Conflict):
        log.append([EventRow.of(table.id, following)], after=[head])


def edited(old, new):
    return lambda packed: zlib.compress(new.join(zlib.decompress(packed).rsplit(old, 1)))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda packed: packed[:-20],
        edited(b'"move":"roll"', b'"move":"Roll"'),
        edited(b'"seed":"', b'"seed":"0'),
        None,
    ],
    ids=["cut", "a move edited", "its ending edited", "deleted"],
)
def test_a_spoilt_row_harms_only_its_match(store, database_url, spoil):
    victim, other = fill(store, simulated()[:2])
    archive_all(store)
    [(packed,)] = run_sql(database_url, "SELECT packed FROM archived_matches WHERE number = 1")
    if spoil:
        change = "UPDATE archived_matches SET packed = :packed WHERE number = 1"
        run_sql(database_url, change, packed=spoil(packed))
    else:
        run_sql(database_url, "DELETE FROM archived_matches WHERE number = 1")

    with pytest.raises(DamagedMatch):
        store.log.examine(victim.id)
    assert store.log.read(other.id) == list(other.entries)


def test_the_freed_space_is_used_again(store, database_url):
    def size():
        if store.database.is_sqlite:
            return run_sql(database_url, "PRAGMA page_count")[0][0]
        with store.database.engine.connect() as db:
            db.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM")
        return run_sql(database_url, "SELECT pg_total_relation_size('events')")[0][0]

    empty = size()
    fill(store, simulated()[:12])
    grown = size() - empty
    archive_all(store)
    size()
    fill(store, simulated()[12:])
    assert size() - empty < 1.5 * grown
