"""A match's events, in pages and filtered."""

from collections.abc import Collection
from enum import Enum
from typing import TYPE_CHECKING, Final

from api.common.enums import publish_enum
from api.common.paging import check_page_size
from api.matches.event_mapping import event_of
from api.matches.events import MatchEvent
from api.services import Services
from domain.match import state
from domain.match.entry import Entry
from domain.match.event_types import EVENT_TYPES
from domain.reasons import Reason
from domain.refusals import Refused
from infra.concurrency.clients import take_turn
from infra.matches.match_stream import PAGE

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


async def events_of(
    services: Services,
    match: state.Match,
    after: int,
    first: int,
    types: Collection[EventType] | None,
    seat: int | None,
) -> list[MatchEvent]:
    """Up to `first` events above the version `after` that pass the filters.

    None of them is newer than `match`.
    """
    check_page_size(first, MAX_EVENTS)
    check_version(after)
    classes = None if types is None else {each.value for each in types}

    def is_wanted(entry: Entry) -> bool:
        if classes is not None and type(entry.event) not in classes:
            return False
        return seat is None or getattr(entry.event, "seat", None) == seat

    stream = services.play.matches[match.id]
    found: list[MatchEvent] = []
    while len(found) < first and after < match.version:
        after += 1
        if is_wanted(entry := await stream.entry(after, match.version)):
            found.append(event_of(entry, match))
        if after % PAGE == 1:  # a filter can pass over a whole match
            await take_turn()
    return found


def check_version(after: int) -> None:
    """Raises `Refused` if the argument `after` is negative."""
    if after < 0:
        raise Refused(Reason.NEGATIVE_VERSION, after=after)
