"""What the faults strike: two replicas, Redis, and PostgreSQL with a standby."""

import shutil
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from tests.support.servers import ProcessServer
from tests.support.services import Postgres, Redis
from tests.system.faults.synchronous_pair import SynchronousPair

HIGH_RATES = {  # counted in Redis, as in production, but never reached
    "CIUB_RATE_LIMIT": "on",
    "CIUB_TOKEN_OPERATIONS_PER_MINUTE": "1000000",
    "CIUB_ADDRESS_OPERATIONS_PER_MINUTE": "1000000",
    "CIUB_NEW_DOCUMENT_BYTES_PER_MINUTE": "1000000000",
}


class Deployment(NamedTuple):
    replicas: list[ProcessServer]
    redis: Redis
    postgres: SynchronousPair


@contextmanager
def deployed(log_folder):
    """A deployment that is ready. However the block ends, the replicas' logs are in the folder."""
    with ExitStack() as stack:
        servers = [stack.enter_context(closing(Postgres(durable=True))) for _ in range(2)]
        postgres = SynchronousPair(*servers)
        redis = stack.enter_context(closing(Redis()))
        replicas = []
        for number in (1, 2):
            replica = ProcessServer(
                postgres.url,
                "--archive-after-days=0",
                wait=False,
                CIUB_REDIS_URL=redis.url,
                **HIGH_RATES,
            )
            replicas.append(stack.enter_context(closing(replica)))
            stack.callback(shutil.copy, replica.log.name, log_folder / f"replica-{number}.log")
        for replica in replicas:
            replica.wait_until_ready()
        yield Deployment(replicas, redis, postgres)
