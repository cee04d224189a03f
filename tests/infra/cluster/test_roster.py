import asyncio
from collections import Counter
from datetime import timedelta

from infra.cluster.publisher import Publisher, Topic
from infra.cluster.roster import Roster
from infra.concurrency.jobs import Job, JobRunner, Runs

WORK = [f"match {number}" for number in range(300)]


def roster_of(store, publisher=None, is_worker=True):
    return Roster(store.database, publisher or Publisher(), is_worker=is_worker)


def beat(store, rosters, later=timedelta()):
    now = store.database.clock.now() + later
    for roster in rosters * 2:
        with store.database.writing() as connection:
            roster.update(roster.sign_in(connection, now))


def owners(rosters):
    return {work: [each for each in rosters if each.is_mine(work)] for work in WORK}


def test_the_workers_share_out_all_work_and_only_a_dead_workers_changes_hands(store):
    team = [roster_of(store) for _ in range(3)]
    front = roster_of(store, is_worker=False)
    assert not team[0].is_mine("before its first heartbeat")

    beat(store, [*team, front])

    before = owners([*team, front])
    shares = Counter(owner for [owner] in before.values())
    assert set(shares) == set(team) and min(shares.values()) > 50
    assert front.members[team[0].me].key == team[0].key != front.key

    dead, *living = team
    beat(store, living, later=timedelta(seconds=4))

    for work, [owner] in owners(living).items():
        assert before[work] in ([owner], [dead])


def test_a_job_goes_with_its_worker_and_comes_back(store):
    first, second = roster_of(store, publisher := Publisher()), roster_of(store)
    beat(store, [first, second])
    duty, kept = (next(work for work in WORK if each.is_mine(work)) for each in (second, first))
    log = []

    def leave():
        with store.database.writing() as connection:
            second.sign_off(connection)

    def job(name):
        async def run():
            log.append(f"+{name}")
            try:
                await asyncio.Future()
            finally:
                log.append(f"-{name}")

        return run

    async def after(rosters):
        log.clear()
        beat(store, rosters)
        await asyncio.sleep(0.01)
        return sorted(log)

    async def scenario():
        jobs = [
            Job(duty, job("duty"), Runs.ON_ONE_WORKER),
            Job(kept, job("kept"), Runs.ON_ONE_WORKER),
            Job("share", job("share"), Runs.ON_EVERY_WORKER, restarts_on=[Topic.WORKERS_CHANGED]),
            Job("serving", job("serving"), Runs.ON_SERVERS),
        ]
        async with JobRunner(publisher, first, serves=False, works=True).running(jobs):
            assert await after([]) == ["+kept", "+share"]
            leave()
            assert await after([first]) == ["+duty", "+share", "-share"]
            assert await after([first]) == []
            assert await after([second, first]) == ["+share", "-duty", "-share"]
            log.clear()
        assert sorted(log) == ["-kept", "-share"]

    asyncio.run(scenario())
