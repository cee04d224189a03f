"""What an operator does about the signatures."""

from functools import partial

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from infra.proofs.log_ids import log_ids


@requires(Role.OPERATOR)
async def rotate_key(services: Services, caller: Caller) -> str:
    """Replaces the database's signing key, and returns the new one's id."""
    key = await services.store.database.in_writer(services.proofs.signer.keyring.rotate)
    return key.thumbprint()


@requires(Role.OPERATOR)
async def declare_loss(services: Services, caller: Caller) -> str:
    """Announces a loss of commits that no process has seen, and returns the log's new id."""
    losses, database = services.cluster.losses, services.store.database
    await losses.declare("the operator has declared it", losses.count)
    await losses.save()
    return (await database.in_writer(partial(log_ids, database)))[-1].id
