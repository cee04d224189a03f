"""A process that stands still inside a transaction holds nobody up for long."""

import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from infra.database import frozen_sessions
from infra.database.database import Database
from tests.support.api import Game
from tests.support.play import play_own_turn
from tests.support.servers import environment
from tests.support.tournaments import Contest, registered
from tests.support.waiting import eventually

FREEZE = """
import os, signal, sys
from infra.database.database import Database
from infra.database.sql import take_turn

with Database(sys.argv[1]).writing() as connection:
    take_turn(connection, "tournament_events")
    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    driver = connection.connection.driver_connection
    lock = "SELECT 1 FROM projection_cursors FOR UPDATE"
    driver.execute(lock)
    if sys.argv[2] == "in a pipeline":
        driver.pgconn.enter_pipeline_mode()
        driver.pgconn.send_query_params(lock.encode(), None)
        driver.pgconn.send_flush_request()
        driver.pgconn.flush()
    os.kill(os.getpid(), signal.SIGSTOP)
"""


@contextmanager
def frozen(url, where):
    command = [sys.executable, "-c", FREEZE, url, where]
    with subprocess.Popen(command, env=environment()) as process:
        try:
            eventually(lambda: psutil.Process(process.pid).status() == psutil.STATUS_STOPPED)
            yield
        finally:
            process.kill()


@pytest.mark.parametrize("where", ["between statements", "in a pipeline"])
def test_lists_bots_clocks_and_tournaments_go_on(postgres_url, spawn, where):
    server = spawn(postgres_url)
    ada, bo = players = registered(server, 2)
    cup = Contest(ada)
    with frozen(postgres_url, where):
        eventually(lambda: cup.refusal(bo, "joinTournament") is None, ignoring=AssertionError)
        timed = Game(players, turnSeconds=5)
        assert ada.query("{ myActiveMatches { nodes { id } } }")["myActiveMatches"]["nodes"]
        with_bot = ada.must("createMatch")["id"]
        ada.must("addBot", matchId=with_bot, level="EASY")
        play_own_turn(ada, with_bot)
        eventually(lambda: ada.match(with_bot, "board { activeSeat }")["board"]["activeSeat"] == 0)
        eventually(lambda: ada.match(timed.id, "status") == {"status": "FINISHED"})
    assert server.metric("ciub_frozen_sessions_ended_total") == 1


def test_a_slow_transaction_that_holds_nobody_up_is_left_alone(postgres_url, serve, monkeypatch):
    monkeypatch.setattr(frozen_sessions, "SILENT_SECONDS", 0)
    server, database = serve(postgres_url), Database(postgres_url)
    with database.writing() as connection:
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(1)")
        server.call(frozen_sessions.end_frozen_sessions(server.services.store.database))
        assert connection.exec_driver_sql("SELECT 1").scalar() == 1
    database.close()
