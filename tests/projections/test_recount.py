"""A recount, step by step, beside the projection that it mends."""

import asyncio
import random
from itertools import islice, zip_longest

import pytest

from infra.moderation.acts import Attribution
from infra.moderation.moderation import Moderation
from projections.catalog import PROJECTIONS
from projections.corrections import RECOUNTED
from projections.projector import Projector
from projections.rebuild import Rebuild
from projections.results import recount
from projections.results.exclusions import revision
from tests.support.results import add_accounts, fill, player_ids, resigned

PLAYERS = player_ids(6)


class Scene:
    def __init__(self, store, kind, run):
        self.store, self.kind, self.rng, self.ids = store, kind, random.Random(0), []
        self.run = run
        self.projector = Projector(store, PROJECTIONS)
        self.projector.create_tables()
        self.projection = self.projector[kind]
        add_accounts(store, PLAYERS)
        self.play(12)

    def play(self, count):
        tables = [self.rng.sample(PLAYERS, self.rng.randint(2, 4)) for _ in range(count)]
        self.ids += [match.id for match in fill(self.store, list(map(resigned, tables)))]
        self.run(self.projector.advance(self.kind))

    def void(self, *numbers, is_void=True):
        by = Attribution(None, self.store.database.clock.now(), "")
        ids = [self.ids[number] for number in numbers]
        self.run(Moderation(self.store.database).set_void(ids, is_void, by))

    def begin(self):
        with self.store.database.writing() as connection:
            wanted = recount.claim(connection, self.projection)
        return recount.Recount(self.projection, wanted).steps()

    def figures(self):
        with self.store.database.reading() as connection:
            tables = self.projection.tables.metadata.sorted_tables
            found = {table.name: set(connection.execute(table.select())) for table in tables}
            assert found[self.projection.state.name] == {(revision(connection), None, None)}
        return found | {"census": {row for row in found.get("census", ()) if row.players}}

    def check(self):
        """The figures are those of a rebuild."""
        mended = self.figures()
        (rebuild := Rebuild(self.store, self.kind)).begin()
        while rebuild.step():
            pass
        assert mended == self.figures()


@pytest.fixture(params=RECOUNTED, ids=lambda kind: kind.name)
def scene(request, store, monkeypatch):
    monkeypatch.setattr(recount, "RESULTS_AT_A_TIME", 5)
    monkeypatch.setattr(recount, "ROWS_AT_A_TIME", 25)
    monkeypatch.setattr(recount, "LOCK_SECONDS", 0)
    with asyncio.Runner() as runner:
        yield Scene(store, request.param, runner.run)


def test_it_reads_no_event(scene):
    scene.void(0, 5)
    with scene.store.database.writing() as connection:
        connection.exec_driver_sql("ALTER TABLE events RENAME TO gone")
    list(scene.begin())
    with scene.store.database.writing() as connection:
        connection.exec_driver_sql("ALTER TABLE gone RENAME TO events")
    scene.check()


def test_results_that_come_between_its_steps_all_count(scene):
    scene.void(0, 5)
    for number, _ in enumerate(scene.begin()):
        scene.play(number < 12)
    scene.check()


def test_another_takes_over_after_a_kill_or_a_later_void(scene):
    scene.void(0)
    first, second = scene.begin(), scene.begin()
    assert len(list(islice(first, 7))) == 7
    scene.play(1)
    scene.void(3), scene.void(0, is_void=False)
    third = scene.begin()
    assert list(first) == list(second) == []
    for _ in zip_longest(third, scene.begin()):
        pass
    scene.check()


def test_a_player_whose_matches_are_all_void_is_gone(scene):
    scene.void(*range(12))
    list(scene.begin())
    assert [name for name, rows in scene.figures().items() if rows] == [scene.projection.state.name]
