import asyncio
from collections import Counter
from datetime import timedelta

from infra.cluster.roster import Roster

WORK = [f"match {number}" for number in range(300)]


def beat(store, rosters, later=timedelta()):
    now = store.database.clock.now() + later
    for roster in rosters * 2:
        with store.database.writing() as connection:
            roster.update(roster.sign_in(connection, now))


def owners(rosters):
    return {work: [each for each in rosters if each.is_mine(work)] for work in WORK}


def test_each_team_shares_out_all_work_and_only_a_dead_workers_changes_hands(store):
    team = [Roster(store.database, "new") for _ in range(3)]
    older, front = Roster(store.database, "old"), Roster(store.database, None)
    assert not team[0].is_mine("before its first heartbeat")

    beat(store, [*team, older, front])

    before = owners([*team, front])
    shares = Counter(owner for [owner] in before.values())
    assert set(shares) == set(team) and min(shares.values()) > 50
    assert all(map(older.is_mine, WORK))
    assert front.members[older.me].key == older.key != front.key

    dead, *living = team
    beat(store, living, later=timedelta(seconds=4))

    for work, [owner] in owners(living).items():
        assert before[work] in ([owner], [dead])


def test_a_duty_goes_with_its_worker_and_comes_back(store):
    first, second = (Roster(store.database, "team") for _ in range(2))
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
        jobs = first.on_duty(duty, job("duty")), first.on_duty(kept, job("kept"))
        running = asyncio.gather(*jobs, first.restarting(job("share")))
        assert await after([]) == ["+kept", "+share"]
        leave()
        assert await after([first]) == ["+duty", "+share", "-share"]
        assert await after([first]) == []
        assert await after([second, first]) == ["+share", "-duty", "-share"]
        running.cancel()

    asyncio.run(scenario())
