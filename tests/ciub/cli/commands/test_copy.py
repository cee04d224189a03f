import pytest
from click.testing import CliRunner

from ciub.cli.commands.copy import copy
from infra.errors import SetupError
from infra.event_log import EventRow
from infra.maintenance import copying
from infra.store import open_store
from tests.support.installations import Installation
from tests.support.stored import save
from tests.support.table import Table


def run_copy(source, target):
    return CliRunner().invoke(copy, ["--database", source, "--to", target], catch_exceptions=False)


def log_of(url):
    with open_store(url) as store:
        return store.log.tail_rows(0, 10_000)


@pytest.fixture
def source(tmp_path):
    url = f"sqlite:///{tmp_path}/source.db"
    with open_store(url) as store:
        save(store, Table.started().play_randomly(3))
    return url


def test_an_installation_moves_to_postgresql_whole(sqlite_url, postgres_url, serve, monkeypatch):
    monkeypatch.setattr(copying, "BATCH", 7)
    installation = Installation(old := serve(sqlite_url))
    old.close()

    result = run_copy(sqlite_url, postgres_url)

    assert result.exit_code == 0
    assert f"events: {len(log_of(sqlite_url))} copied and verified" in result.output
    assert log_of(postgres_url) == log_of(sqlite_url)
    new = serve(postgres_url, work=False)
    assert new.metric("ciub_projection_lag", projection="lobbies") == 0
    installation.check_at(new)


def test_it_moves_back_with_the_gaps_in_its_positions(sqlite_url, postgres_url, serve):
    old = serve(postgres_url)
    with old.services.store.database.writing() as connection:
        connection.exec_driver_sql("SELECT setval('events_notification_id_seq', 500)")
    installation = Installation(old)
    old.close()

    assert run_copy(postgres_url, sqlite_url).exit_code == 0

    assert log_of(sqlite_url) == log_of(postgres_url)
    installation.check_at(serve(sqlite_url))


def test_a_target_that_was_only_started_is_empty_and_one_with_an_account_is_not(
    source, postgres, serve
):
    serve(started := postgres.new_database()).close()
    assert run_copy(source, started).exit_code == 0

    serve(used := postgres.new_database()).register("Cy")
    with pytest.raises(SetupError, match="already holds accounts"):
        run_copy(source, used)
    assert log_of(used) == []


def test_a_copy_that_differs_is_not_kept(source, postgres_url):
    with open_store(postgres_url) as store, store.database.writing() as connection:
        connection.exec_driver_sql("""
            CREATE FUNCTION garble() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN IF NEW.originator_version = 3 THEN NEW.state = ''{}''; END IF; RETURN NEW; END';
            CREATE TRIGGER garble BEFORE INSERT ON events FOR EACH ROW EXECUTE FUNCTION garble()
        """)

    with pytest.raises(SetupError, match="the copy of events differs"):
        run_copy(source, postgres_url)

    with open_store(postgres_url) as store, store.database.writing() as connection:
        connection.exec_driver_sql("DROP TRIGGER garble ON events")
    assert run_copy(source, postgres_url).exit_code == 0


def test_a_move_made_during_the_copy_is_reported(source, sqlite_url, monkeypatch):
    before, insert = log_of(source), copying._insert

    def insert_while_someone_plays(connection, into, batch):
        if into.name == "match_secrets":
            with open_store(source) as store:
                store.log.append([EventRow("late", 1, "type", b"{}")])
        insert(connection, into, batch)

    monkeypatch.setattr(copying, "_insert", insert_while_someone_plays)
    result = run_copy(source, sqlite_url)

    assert result.exit_code == 3 and "the original is in use" in result.stderr
    assert log_of(sqlite_url) == before


def test_a_mistaken_source_is_refused_before_a_target_is_made(source, sqlite_url, tmp_path):
    with pytest.raises(SetupError, match="the same database"):
        run_copy(source, source)
    with pytest.raises(SetupError, match="there is no database at"):
        run_copy(source + "x", sqlite_url)
    assert not (tmp_path / "ciub.db").exists()
