"""Refusals, as the data that a mutation answers with."""

from typing import Self

import strawberry
from strawberry import field

from api.common.enums import publish_enum
from domain.reasons import RefusalCode
from domain.refusals import Refused

publish_enum(
    RefusalCode,
    "Why a mutation was refused. More codes may be added.",
    UNAUTHENTICATED="No valid token came, or the name, password or recovery code is wrong.",
    FORBIDDEN="The caller is known, but may not do this.",
    NOT_FOUND="What the input names does not exist.",
    INVALID_INPUT="A value is malformed or out of range, such as a move that cannot be read.",
    NAME_TAKEN="Another account has that name, or one that looks like it.",
    MATCH_FULL="No seat is free.",
    ALREADY_JOINED="The caller already sits at that table.",
    WRONG_STATUS="The match is not at a stage that allows this.",
    NOT_YOUR_TURN="Another seat is on turn.",
    ILLEGAL_MOVE="The rules forbid the move in this position.",
    STALE_VERSION="The match is not at `expectedVersion`.",
    REQUEST_ID_REUSED="That `requestId` or `requestSecret` was used for another command.",
    RATE_LIMITED="Too much, or too fast. See `retryAfterSeconds`.",
)


@strawberry.type(description="A value that a refusal's message names.")
class Parameter:
    name: str = field(description="Such as `card`.")
    value: str = field(description="It may be a user's text: treat it as text, never as markup.")


@strawberry.type(description="An expected no. It is data, not an error, and it records nothing.")
class Refusal:
    code: RefusalCode = field(description="For programs.")
    message: str = field(description="For people. It names the rule and the thing.")
    reason: str = field(
        description="A stable key for this very sentence, such as `card-is-marked`. More may be "
        "added."
    )
    parameters: list[Parameter] = field(description="With them, an app can word it by itself.")
    retry_after_seconds: float | None = field(description="How long to wait, if waiting helps.")

    @classmethod
    def of(cls, refused: Refused) -> Self:
        return cls(
            code=refused.code,
            message=refused.message,
            reason=refused.reason.key,
            parameters=[
                Parameter(name=name, value=value) for name, value in refused.parameters.items()
            ],
            retry_after_seconds=refused.retry_after,
        )
