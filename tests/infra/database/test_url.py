"""PostgreSQL's URLs mean what they mean to libpq, with one host or several."""

import traceback
from contextlib import closing
from urllib.parse import quote

import pytest
from psycopg.conninfo import conninfo_to_dict

from infra.database.database import Database
from infra.errors import SetupError
from infra.event_log import EventRow
from infra.store import open_store
from tests.support.services import Postgres, free_port

SPELLINGS = {
    "a/db": "a/db",
    "a:1/db": "a:1/db",
    "/db": "/db",
    ":1/db": ":1/db",
    "[::1]:1/db": "[::1]:1/db",
    "%2Frun%2Fpg/db": "%2Frun%2Fpg/db",
    "/db?host=/run/pg&port=1": "%2Frun%2Fpg:1/db",
    "a:1,b:2/db": "a:1,b:2/db",
    "a:1,b:2": "a:1,b:2",
    "a:1,b:2?dbname=db": "a:1,b:2",
    "a,b/db": "a,b/db",
    "a,b:2,c/db": "a,b:2,c/db",
    "a:1,b/db": "a:1,b/db",
    "a:1,:2/db": "a:1,:2/db",
    "[::1]:1,[fe80::1%25eth0],b/db": "[::1]:1,[fe80::1%25eth0],b/db",
    "%2Frun%2Fpg:1,b:2/db": "%2Frun%2Fpg:1,b:2/db",
    "/db?host=a,b": "a,b/db",
    "/db?host=a,b&port=1": "a:1,b:1/db",
    "/db?host=a,::1,/run/pg&port=1,,3": "a:1,[::1],%2Frun%2Fpg:3/db",
    "a,b/db?port=1,2": "a:1,b:2/db",
    "c:1/db?host=a,b": "a:1,b:1/db",
    "/db?hostaddr=127.0.0.1,::1&port=1,2": ":1,:2/db",
    "a,b/db?sslmode=require&password=hunter2&target_session_attrs=any": "a,b/db",
}


def options(url):
    """What the driver is given."""
    with closing(Database(url)) as database:
        return database.engine.dialect.create_connect_args(database.url)[1]


def meaning(options):
    """The options, with a host and a port for each attempt to connect."""
    rest = {name: value for name, value in options.items() if name != "context"}
    hosts, ports = (str(rest.pop(name, "")).split(",") for name in ("host", "port"))
    count = max(len(hosts), len(ports))
    return [each * count if len(each) == 1 else each for each in (hosts, ports)], rest


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_url_is_read_as_libpq_reads_it(spelling):
    url = f"postgresql://ciub:p%40ss,w:rd@{spelling}"
    (hosts, ports), rest = meaning(conninfo_to_dict(url))
    default = {"target_session_attrs": "read-write"} if len(hosts) > 1 else {}
    assert meaning(options(url)) == ([hosts, ports], default | rest)


@pytest.mark.parametrize(("spelling", "shown"), SPELLINGS.items())
def test_a_database_is_named_by_all_its_hosts_and_no_password(spelling, shown):
    with closing(Database(f"postgresql://ciub:hunter2@{spelling}")) as database:
        assert str(database) == f"postgresql://ciub:***@{shown}"


@pytest.mark.parametrize(
    ("spelling", "same"), [("/db?host=a:1&host=b", "a:1,b/db"), ("/db?host=a:1", "a:1/db")]
)
def test_sqlalchemys_spelling_works_too(spelling, same):
    assert meaning(options(f"postgresql://{spelling}")) == meaning(options(f"postgresql://{same}"))


@pytest.mark.parametrize(
    "spelling",
    [
        "a:1,b:hunter2/db",
        "a:1,b:65536/db",
        "a:0,b/db",
        "a:-1,b/db",
        "[::1,b/db",
        "[::1]x,b/db",
        "[],b/db",
        "::1,b/db",
        "a..b,c/db",
        "a%00,b/db",
        "a%2Cb,c/db",
        "a,b/db?port=1,2,3",
        "a:1,b:2/db?host=c",
    ],
)
def test_bad_hosts_are_refused_and_not_repeated(spelling):
    url = f"postgresql://ciub:hunter2@{spelling}"
    with pytest.raises(SetupError, match="hosts or ports") as caught:
        Database(url)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def store_an_event(url):
    with open_store(url) as store:
        store.log.append([EventRow("a", 1, "type", b"{}")])
        return [row.version for row in store.log.rows("a")]


def name_in(url):
    return url.rpartition("/")[2]


@pytest.mark.parametrize(
    "spelling",
    [
        "127.0.0.1:{down},127.0.0.1:{up}/{name}",
        "[::1]:{down},127.0.0.1:{up}/{name}?target_session_attrs=read-write",
        "{folder},localhost:{up}/{name}",
        "/{name}?host=127.0.0.1,127.0.0.1&port={down},{up}",
        "/{name}?hostaddr=127.0.0.1,127.0.0.1&port={down},{up}",
    ],
)
def test_a_host_that_is_down_is_passed_over(postgres, postgres_url, tmp_path, spelling):
    folder = quote(str(tmp_path), safe="")
    rest = spelling.format(
        down=free_port(), up=postgres.port, name=name_in(postgres_url), folder=folder
    )
    assert store_an_event(f"postgresql://ciub@{rest}") == [1]


@pytest.mark.system
def test_a_socket_is_reached_by_its_encoded_folder():
    with closing(Postgres()) as server:
        server.stop()
        server.options += ["-k", server.folder]
        server.start()
        name, folder = name_in(server.new_database()), quote(str(server.folder), safe="")
        assert store_an_event(f"postgresql://ciub@{folder}:{server.port}/{name}") == [1]


@pytest.mark.system
def test_a_standby_is_passed_over_until_it_is_promoted():
    with closing(Postgres()) as primary, closing(Postgres()) as standby:
        name = name_in(primary.new_database())
        standby.follow(primary)
        url = f"postgresql://ciub@127.0.0.1:{standby.port},127.0.0.1:{primary.port}/{name}"

        def port(database):
            with database.reading() as connection:
                return connection.exec_driver_sql("SELECT inet_server_port()").scalar()

        assert store_an_event(url) == [1]
        with closing(Database(f"{url}?target_session_attrs=any")) as database:
            assert port(database) == standby.port
        with closing(Database(url)) as database:
            assert port(database) == primary.port
            primary.stop()
            standby.promote()
            assert port(database) == standby.port


def test_when_no_host_answers_all_are_named():
    hosts = f"127.0.0.1:{free_port()},127.0.0.1:{free_port()}"
    with pytest.raises(SetupError, match="refused") as caught:
        store_an_event(f"postgresql://ciub:hunter2@{hosts}/ciub")
    assert hosts in str(caught.value) and "hunter2" not in str(caught.value)
