"""Each round's matches are made exactly once."""

import asyncio
from contextvars import ContextVar
from itertools import count

from click.testing import CliRunner

from api.usecases import directing
from api.usecases.permissions import SERVER
from ciub.cli.commands.audit import audit
from infra.database.database import Database
from infra.event_log.group_commit import GroupCommit
from tests.support.damage import run_sql
from tests.support.tournaments import Contest, registered
from tests.support.waiting import eventually

CREATED = "SELECT count(*) FROM events WHERE topic = 'match-created.1'"

directs = ContextVar("directs", default=False)


class Killed(Exception):
    pass


def test_a_director_that_dies_after_any_of_its_commits_is_finished_by_two_others(
    sqlite_url, serve, monkeypatch
):
    server = serve(sqlite_url, work=False)
    services, players, fuse = server.services, registered(server, 6), {}

    def fused(commit):
        async def counted(*arguments):
            if fuse and directs.get():
                if fuse["left"] == 0:
                    raise Killed
                fuse["left"] -= 1
            return await commit(*arguments)

        return counted

    async def direct(id, workers):
        directs.set(True)
        steps = (
            directing.take_due_steps(services, SERVER, id, services.load.heavy_lane)
            for _ in range(workers)
        )
        return await asyncio.gather(*steps, return_exceptions=True)

    monkeypatch.setattr(Database, "write", fused(Database.write))
    monkeypatch.setattr(GroupCommit, "append", fused(GroupCommit.append))
    for commits in count():
        cup = Contest(players[0], players).start()
        fuse["left"] = commits
        [death] = server.call(direct(cup.id, 1))
        fuse.clear()
        assert death is None or isinstance(death, Killed)
        assert server.call(direct(cup.id, 2)) == [None, None]
        tables, _ = cup.round(1)
        assert sorted(each.id for table in tables.values() for each in table) == sorted(cup.players)
        assert run_sql(sqlite_url, CREATED) == [(3 * (commits + 1),)]
        if death is None:
            break
    assert commits == 6  # the pairing, the seeds, three matches, and the note that they exist


def test_workers_are_killed_while_they_start_rounds(postgres_url, serve, spawn):
    players = registered(serve(postgres_url, work=False), 40)
    workers = [spawn(postgres_url, command="work", wait=False) for _ in range(2)]
    cup = Contest(players[0], players, rounds=2).start()
    for number, worker in enumerate(workers):
        eventually(lambda number=number: run_sql(postgres_url, CREATED)[0][0] > 20 * number)
        worker.kill()
        worker.start(wait=False)
        cup.play_round(number + 1)
    assert len(cup.once("FINISHED")["rounds"]) == 2
    assert run_sql(postgres_url, CREATED) == [(40,)] and sum(cup.column("score")) == 40
    assert CliRunner().invoke(audit, ["--database", postgres_url]).exit_code == 0
