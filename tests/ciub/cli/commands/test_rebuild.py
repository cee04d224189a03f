from infra.store import open_store
from tests.support.results import fill, player_ids, resigned
from tests.support.servers import run_ciub


def test_a_wrong_name_or_path_is_named(tmp_path):
    unknown = run_ciub("rebuild", "ratngs", cwd=tmp_path)
    assert unknown.returncode == 2
    assert "'ratngs' is not one of" in unknown.stderr
    missing = run_ciub("rebuild", cwd=tmp_path)
    assert missing.returncode == 1
    assert "there is no database at" in missing.stderr
    assert not list(tmp_path.iterdir())


def test_an_unreadable_event_stops_it_with_one_line(sqlite_url):
    with open_store(sqlite_url) as store:
        fill(store, [resigned(player_ids(2))])
        with store.database.writing() as connection:
            connection.exec_driver_sql("UPDATE events SET state = '{' WHERE originator_version = 2")
    run = run_ciub("rebuild", "Statistics", "--database", sqlite_url)
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].startswith("ciub: statistics keeps its old figures")
