"""Reading a match's history, and checking it."""

from collections.abc import Collection
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING, Final

import strawberry
from strawberry import field

from api.enums import publish_enum
from api.matches.event_mapping import event_of
from api.matches.events import MatchEvent
from api.paging import check_page_size
from api.services import Services
from domain.match import state
from domain.match.entry import Entry
from domain.match.event_types import EVENT_TYPES
from domain.match.verification import Outcome, Verdict, verify_entries
from domain.refusals import InvalidInput
from infra.event_log import EventLog

MAX_EVENTS: Final = 1000

if TYPE_CHECKING:

    class EventType(Enum): ...

else:
    EventType = Enum(
        "EventType",
        {name.split(".")[0].replace("-", "_").upper(): cls for name, cls in EVENT_TYPES.items()},
    )

publish_enum(
    EventType,
    "The types of events, for filtering. More may be added.",
    **{member.name: f"Events of the type {member.value.__name__}." for member in EventType},
)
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
    if not match.has_ended:
        return None
    verdict = await services.store.database.in_reader(partial(_verify, services.store.log, match))
    return Verification(
        valid=verdict.outcome is Outcome.VALID,
        outcome=verdict.outcome,
        message=verdict.message,
        bad_version=verdict.bad_version,
        events_checked=verdict.events_checked,
    )


def _verify(log: EventLog, match: state.Match) -> Verdict:
    return verify_entries([row.stored for row in log.rows(match.id)])


async def events_of(
    services: Services,
    match: state.Match,
    after: int,
    first: int,
    types: Collection[EventType] | None,
    seat: int | None,
) -> list[MatchEvent]:
    """Never an event that is newer than `match`."""
    check_page_size(first, MAX_EVENTS)
    check_version(after)
    classes = None if types is None else {each.value for each in types}

    def is_wanted(entry: Entry) -> bool:
        if classes is not None and type(entry.event) not in classes:
            return False
        return seat is None or getattr(entry.event, "seat", None) == seat

    stream = services.streams[match.id]
    page = first if classes is None and seat is None else MAX_EVENTS
    found: list[Entry] = []
    while len(found) < first and after < match.version:
        limit = min(page, match.version - after)
        found += filter(is_wanted, await stream.entries(after, limit))
        after += limit
    return [event_of(entry, match) for entry in found[:first]]


def check_version(after: int) -> None:
    if after < 0:
        raise InvalidInput(f"after is a version, from 0, and cannot be {after}")
