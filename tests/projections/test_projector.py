import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import Column, Integer, Text, insert, inspect, select

from domain.game.events import MatchFinished
from infra.errors import StorageUnavailable
from projections.projection import Projection
from projections.projector import Projector
from projections.rebuild import Rebuild
from tests.support.results import fill, player_ids, resigned


class Results(Projection):
    """Has no key, so a result that is applied twice shows twice."""

    name = "results"
    version = 1
    event_types = (MatchFinished,)
    batch_size = 2
    column = "made_by"

    def __init__(self, store, tables):
        super().__init__(store, tables)
        self.rows = tables.table("results", Column("id", Text), Column(self.column, Integer))
        tables.index("results_by_id", self.rows.c.id)

    def prepare(self, logged):
        return logged.match_id

    def apply(self, connection, fact):
        connection.execute(insert(self.rows).values((fact, self.version)))

    def versions(self):
        """One for each row: the version that wrote it."""
        query = select(self.rows.c[self.column])
        return asyncio.run(self.read(lambda db: list(db.scalars(query))))


class NewResults(Results):
    version = 2


def finish(store, count):
    return fill(store, [resigned(player_ids(2)) for _ in range(count)])


def started(store, kind=Results):
    projector = Projector(store, [kind])
    projector.create_tables()
    return projector


def catch_up(store, kind=Results):
    return asyncio.run(started(store, kind).up_to_date(kind))


def progress(store, kind=Results):
    return asyncio.run(started(store, kind).progress())[0]


def table_names(store):
    return sorted(inspect(store.database.engine).get_table_names())


def run(rebuild):
    rebuild.begin()
    while rebuild.step():
        pass


def test_rows_and_cursor_are_saved_together_or_not_at_all(store):
    last = finish(store, 4)[-1]

    class Failing(Results):
        def apply(self, connection, fact):
            super().apply(connection, fact)
            if fact == last.id:
                raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        catch_up(store, Failing)
    assert started(store)[Results].versions() == [1, 1]
    assert 0 < progress(store).position < store.log.head()
    assert catch_up(store).versions() == [1] * 4
    assert progress(store).position == store.log.head()


def test_many_processes_count_each_result_once(store):
    finish(store, 15)
    with ThreadPoolExecutor(3) as processes:
        list(processes.map(catch_up, [store] * 3))
    assert started(store)[Results].versions() == [1] * 15


def test_readers_keep_the_old_figures_until_the_new_are_whole(store):
    finish(store, 7)
    catch_up(store)
    before, reader = table_names(store), started(store, NewResults)[NewResults]
    rebuild, seen = Rebuild(store, NewResults), []
    rebuild.begin()
    while rebuild.step():
        seen.append(reader.versions())
    assert seen == [[1] * 7] * 3
    assert reader.versions() == [2] * 7
    assert table_names(store) == before


def test_an_interrupted_rebuild_goes_on_where_it_stopped(store):
    finish(store, 5)
    interrupted = Rebuild(store, Results)
    catch_up(store)
    interrupted.begin()
    interrupted.step()
    stopped_at = progress(store).rebuild_position
    finish(store, 2)
    assert catch_up(store).versions() == [1] * 7

    resumed = Rebuild(store, Results)
    resumed.begin()
    assert resumed.position == stopped_at > 0
    run(resumed)
    assert catch_up(store).versions() == [1] * 7
    assert progress(store).rebuild_position is None


def test_rebuilds_at_once_and_in_a_row_give_the_same(store):
    finish(store, 9)
    reader = catch_up(store)
    with ThreadPoolExecutor(2) as processes:
        list(processes.map(run, [Rebuild(store, Results) for _ in range(5)]))
    assert reader.versions() == [1] * 9
    assert len(inspect(store.database.engine).get_indexes("results")) == 1


def test_the_swap_takes_back_no_result_that_was_counted_meanwhile(store):
    (only,) = finish(store, 1)
    reader = catch_up(store)

    class Overtaken(NewResults):
        def prepare(self, logged):
            if logged.match_id == only.id:
                finish(store, 3)
                catch_up(store)
            return super().prepare(logged)

    run(Rebuild(store, Overtaken))
    assert reader.versions() == [2] * 4


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_the_swap_gives_way_to_a_long_read(store):
    finish(store, 1)
    reader, rebuild = catch_up(store), Rebuild(store, NewResults)
    rebuild.begin()
    with store.database.reading() as long_read:
        long_read.execute(select(reader.rows))
        assert rebuild.step()
        assert reader.versions() == [1]
    assert not rebuild.step()
    assert reader.versions() == [2]


def test_a_new_version_rebuilds_by_itself(store):
    finish(store, 5)
    catch_up(store)
    assert progress(store, NewResults).version == 1
    assert catch_up(store, NewResults).versions() == [2] * 5
    assert progress(store, NewResults).version == 2


def test_tables_of_another_shape_are_unavailable_until_they_are_rebuilt(store):
    class Reshaped(NewResults):
        column = "written_by"

    finish(store, 1)
    catch_up(store)
    with pytest.raises(StorageUnavailable):
        started(store, Reshaped)[Reshaped].versions()
    assert catch_up(store, Reshaped).versions() == [2]
