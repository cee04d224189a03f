"""What the answers tell of taking an account back."""

from typing import Any, Self

import strawberry
from strawberry import field

from infra.accounts.credentials import Reset


@strawberry.type(description="The ways into an account that a mutation has ended.")
class EndedWaysIn:
    tokens: int = field(description="How many were revoked, those of apps too.")
    webhooks: int = field(description="How many were deleted.")
    grants: int = field(description="How many apps had been allowed, and had no token yet.")
    had_recovery_code: bool = field(description="There was one, and it no longer works.")


@strawberry.type
class ResetPayload:
    ended: EndedWaysIn | None = field(
        default=None,
        description="After `setPassword`, `recoverAccount`, and `logOut` with `everywhere`. Null "
        "for a repeated request.",
    )
    recovery_code: str | None = field(
        default=None,
        description="A new one, shown this once: if `newRecoveryCode` asked for it, or an account "
        "without a password logs out everywhere.",
    )

    def after(self, reset: Reset | None) -> Self:
        ended, self.recovery_code = reset or (None, None)
        if ended:
            self.ended = EndedWaysIn(
                tokens=len(ended.token_hashes),
                webhooks=ended.webhooks,
                grants=ended.grants,
                had_recovery_code=ended.had_recovery_code,
            )
        return self


def new_recovery_code_field() -> Any:
    return field(
        default=False, description="Answer with a new code, in place of the one that ends."
    )
