import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from infra.errors import SetupError
from infra.store import open_store
from tests.support.api import Game
from tests.support.recount import check_recount
from tests.support.release import check_out_release
from tests.support.services import free_port, require, sql
from tests.support.waiting import eventually


def role_with_a_schema(url, search_path):
    """The role's URL, and its schema's name."""
    role = f"role_{uuid.uuid4().hex}"
    sql(url, f"CREATE ROLE {role} LOGIN; CREATE SCHEMA {role} AUTHORIZATION {role}")
    sql(url, f"ALTER ROLE {role} SET search_path = {search_path}")
    return url.replace("//ciub@", f"//{role}@"), role


def finish_a_match(server, names=("Ada", "Bo")):
    Game([server.register(name) for name in names]).play_randomly(5).play("resign")


@pytest.mark.parametrize("search_path", ['"$user"', '"$user", public'])
def test_all_tables_go_into_the_roles_schema(postgres_url, serve, search_path):
    sql(postgres_url, "CREATE TABLE events (id int); CREATE TABLE accounts (id int)")
    url, schema = role_with_a_schema(postgres_url, search_path)

    finish_a_match(serve(url))

    assert len(check_recount(serve(url))) == 1
    elsewhere = f"""
        SELECT tablename FROM pg_tables
        WHERE schemaname NOT IN ('{schema}', 'pg_catalog', 'information_schema') ORDER BY 1
    """
    assert sql(postgres_url, elsewhere) == [("accounts",), ("events",)]


def test_tables_that_the_release_split_over_two_schemas_still_open(
    postgres_url, serve, spawn, tmp_path
):
    url, role = role_with_a_schema(postgres_url, '"$user", public')
    sql(postgres_url, f"GRANT CREATE ON SCHEMA public TO {role}")
    finish_a_match(old := spawn(url, program=check_out_release(tmp_path)))
    old.kill()
    assert sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("events",)]

    finish_a_match(server := serve(url), ["Cy", "Di"])

    assert len(check_recount(server)) == 2


@contextmanager
def behind_pgbouncer(postgres, url, mode):
    program = require(
        shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin"), "PgBouncer"
    )
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "users").write_text('"ciub" ""\n')
        Path(folder, "ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = trust\nauth_file = {folder}/users\npool_mode = {mode}\n"
        )
        with subprocess.Popen([program, "-q", f"{folder}/ini"], **postgres.user) as process:
            try:
                pooled = url.replace(f":{postgres.port}/", f":{port}/")
                eventually(lambda: sql(pooled, "SELECT 1"), ignoring=psycopg.OperationalError)
                yield pooled
            finally:
                process.kill()


def test_pgbouncer_is_refused_in_transaction_mode(postgres, postgres_url):
    with behind_pgbouncer(postgres, postgres_url, "transaction") as url:
        for _ in range(3):  # with more idle servers in its pool each time
            with pytest.raises(SetupError, match="PgBouncer"), open_store(url):
                pass


def test_pgbouncer_works_in_session_mode(postgres, postgres_url, serve):
    with behind_pgbouncer(postgres, postgres_url, "session") as url:
        finish_a_match(server := serve(url))
        assert len(check_recount(server)) == 1
        server.close()
