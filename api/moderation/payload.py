"""What the mutations of moderation share."""

from collections.abc import Awaitable
from typing import ParamSpec

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.refusals import Refusal
from api.usecases.attribution import MAX_REASON_LENGTH
from api.usecases.permissions import UseCase
from domain.refusals import Refused

P = ParamSpec("P")


@strawberry.input
class ReasonInput:
    reason: str = field(description=f"Up to {MAX_REASON_LENGTH} characters, for moderators only.")


@strawberry.type(description="What came of a report, or of a moderator's act.")
class ModerationPayload:
    refusal: Refusal | None = field(default=None, description="Null on success.")


async def moderate(
    info: Info, use_case: UseCase[P, Awaitable[object]], *args: P.args, **kwargs: P.kwargs
) -> ModerationPayload:
    """Runs a use case for the caller, and answers with the refusal, if any."""
    try:
        await info.context.run(use_case, *args, **kwargs)
    except Refused as refused:
        return ModerationPayload(refusal=Refusal.of(refused))
    return ModerationPayload()
