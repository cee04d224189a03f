import asyncio

import pytest

from api.limits.limits import Limits
from api.limits.rates import RateLimiter
from domain.refusals import Refused
from infra.cluster.redis_link import RedisLink


def limiter(link=None, **limits):
    return RateLimiter(Limits(**limits), link or RedisLink(None))


def admitted(*calls):
    return asyncio.run(outcomes(*calls))


async def outcomes(*calls):
    results = []
    for call in calls:
        try:
            results.append(await call is None)
        except Refused:
            results.append(False)
    return results


def test_a_token_and_an_address_each_have_their_rate():
    rates = limiter(token_operations_per_minute=2, address_operations_per_minute=3)
    callers = [("here", "a")] * 3 + [("there", "a")] + [("here", "b")] * 2 + [("there", "b")]
    calls = (rates.admit_operation(*caller, 1) for caller in callers)
    assert admitted(*calls) == [True, True, False, False, True, False, True]


def test_waiting_for_the_stated_time_is_enough():
    async def scenario():
        rates = limiter(address_operations_per_minute=600)
        await rates.admit_operation("here", None, 10_000)  # more than the bucket holds
        with pytest.raises(Refused) as refused:
            await rates.admit_operation("here", None, 5)
        assert 0 < refused.value.retry_after <= 0.5
        await asyncio.sleep(refused.value.retry_after)
        await rates.admit_operation("here", None, 5)

    asyncio.run(scenario())


def test_one_address_cannot_lock_a_name_out_but_many_cannot_guess_on():
    rates = limiter(password_checks_per_minute=1)
    guesses = [("1", "ada"), ("1", "ada"), ("2", "ADA"), ("3", " Ａda"), ("4", "ada"), ("4", "bo")]
    calls = (rates.admit_password_check(*guess) for guess in guesses)
    assert admitted(*calls) == [True, False, True, True, False, True]


def test_off_lifts_the_rates():
    rates = limiter(rate_limit=False, registrations_per_hour=1)
    assert admitted(*(rates.admit_registration("here") for _ in range(3))) == [True] * 3


def test_replicas_share_rates_through_redis_and_count_alone_without_it(redis_server, monkeypatch):
    monkeypatch.setattr("infra.cluster.redis_link.DEADLINE_SECONDS", 2)  # for a busy machine

    async def scenario():
        link = RedisLink(redis_server.url)
        one, other = (limiter(link, password_checks_per_minute=2) for _ in range(2))

        def tries(*replicas):
            return outcomes(*(each.admit_password_check("here", "ada") for each in replicas))

        assert await tries(one, other, one, other) == [True, True, False, False]
        keys = await link.client.keys()
        assert not any(key.endswith(b"ada") for key in keys)
        assert all([0 < await link.client.ttl(key) <= 60 for key in keys])
        redis_server.freeze()
        assert await tries(one, one) == [True, False]
        redis_server.thaw()
        await link.close()

    asyncio.run(scenario())


def test_a_burst_is_one_call_to_redis_and_each_in_it_is_judged_alone(redis_server, monkeypatch):
    monkeypatch.setattr("infra.cluster.redis_link.DEADLINE_SECONDS", 2)

    async def scenario():
        link = RedisLink(redis_server.url)
        one, other = (
            limiter(link, token_operations_per_minute=2, address_operations_per_minute=3)
            for _ in range(2)
        )
        await other.admit_operation("here", "a", 1)
        redis_server.client.config_resetstat()

        callers = [("gone", None)] + [("here", "a")] * 2 + [("there", "b"), ("here", None)]
        gone, *burst = [asyncio.create_task(one.admit_operation(*each, 1)) for each in callers]
        await asyncio.sleep(0)
        gone.cancel()

        assert await outcomes(*burst) == [True, False, True, True]
        assert redis_server.client.info("commandstats")["cmdstat_eval"]["calls"] == 1
        assert await outcomes(other.admit_operation("here", None, 1)) == [False]
        await link.close()

    asyncio.run(scenario())


def test_a_step_back_of_rediss_clock_locks_nobody_out(redis_server):
    seconds, _ = redis_server.client.time()
    redis_server.client.set("ciub:rate:address:here", seconds + 3600)

    async def scenario():
        link = RedisLink(redis_server.url)
        await link.client.ping()
        assert await outcomes(limiter(link).admit_operation("here", None, 1)) == [True]
        await link.close()

    asyncio.run(scenario())
