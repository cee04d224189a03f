"""The server's own verdict on a match."""

import strawberry
from strawberry import field

from api.common.enums import publish_enum
from api.services import Services
from domain.match import state
from domain.record.verification import Outcome

publish_enum(
    Outcome,
    "What a verification found.",
    name="VerificationOutcome",
    VALID="The record is complete and true.",
    UNFINISHED="Nothing is wrong so far, but the record has no end.",
    INVALID="An event is false.",
    UNREADABLE="This release cannot read the record.",
)


@strawberry.type(description="The server's own verdict. For one of your own, run `ciub verify`.")
class Verification:
    valid: bool = field(description="Whether the outcome is VALID.")
    outcome: Outcome = field(description="What was found.")
    message: str = field(description="The same in English, with the reason.")
    bad_version: int | None = field(description="The first false event.")
    events_checked: int = field(description="How many events passed.")


async def verification_of(services: Services, match: state.Match) -> Verification | None:
    """Verifies the match's stored events and returns the verdict. None until it has ended."""
    if not match.has_ended:
        return None
    verdict = await services.views.facts.verdict(match)
    return Verification(
        valid=verdict.outcome is Outcome.VALID,
        outcome=verdict.outcome,
        message=verdict.message,
        bad_version=verdict.bad_version,
        events_checked=verdict.events_checked,
    )
