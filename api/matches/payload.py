"""What the mutations of matches share: their input, their payload, and running their use case."""

from collections.abc import Awaitable, Callable
from typing import Any, Concatenate, ParamSpec

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.fields import optional, resolver
from api.common.refusals import Refusal
from api.matches.event_mapping import event_of
from api.matches.events import MatchEvent
from api.matches.match import Match
from api.services import Services
from api.usecases.permissions import Caller, Role, UseCase
from domain.match.ids import MatchId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.ids import parse_match_id
from infra.matches.command_path import CommandResult

P = ParamSpec("P")


def request_id_field() -> Any:
    """The optional `requestId` field of an input."""
    return optional(
        "Chosen by the client: up to 128 characters, and public. A repeat changes nothing and "
        "returns the first call's events, on any replica, after any restart."
    )


@strawberry.input
class CommandInput:
    match_id: strawberry.ID = field(description="The match.")
    request_id: str | None = request_id_field()


@strawberry.type(description="What came of a command.")
class MatchPayload:
    result: strawberry.Private[CommandResult]

    @resolver(
        "The match after the command, or as it stands if the command was refused. Null if there "
        "is none, or if the caller was over a rate."
    )
    def match(self) -> Match | None:
        return Match(state=self.result.match) if self.result.match else None

    @resolver("What the command recorded. Empty on a refusal.")
    def events(self) -> list[MatchEvent]:
        match, entries, _ = self.result
        return [event_of(entry, match) for entry in entries] if match else []

    @resolver("Null on success.")
    def refusal(self) -> Refusal | None:
        return Refusal.of(self.result.refusal) if self.result.refusal else None


async def seat_caller(
    info: Info, use_case: UseCase[P, Awaitable[CommandResult]], *args: P.args, **kwargs: P.kwargs
) -> MatchPayload:
    """Runs a use case that opens or finds a match for the caller."""
    try:
        return MatchPayload(result=await info.context.run(use_case, *args, **kwargs))
    except Refused as refusal:
        return MatchPayload(result=CommandResult(None, refusal=refusal))


async def act_on_match(
    info: Info,
    id: str,
    use_case: UseCase[Concatenate[MatchId, P], Awaitable[CommandResult]],
    *args: P.args,
    **kwargs: P.kwargs,
) -> MatchPayload:
    """Runs a use case on the match with this id."""

    def act(services: Services, caller: Caller, match_id: MatchId) -> Awaitable[CommandResult]:
        return use_case(services, caller, match_id, *args, **kwargs)

    return await answer_with_match(info, id, use_case.role, act)


async def answer_with_match(
    info: Info,
    id: str,
    role: Role,
    act: Callable[[Services, Caller, MatchId], Awaitable[CommandResult]],
) -> MatchPayload:
    """The result of `act`, or its refusal with the match as it stands.

    A caller without the `role` is told so first, whatever else is wrong with the input.
    """
    services, match_id = info.context.services, parse_match_id(id)
    caller = await info.context.caller(role)
    try:
        caller.require(role)
        if match_id is None:
            raise Refused(Reason.UNKNOWN_MATCH_ID, id=id)
        return MatchPayload(result=await act(services, caller, match_id))
    except Refused as refusal:
        match = await services.play.matches.current(match_id) if match_id else None
        return MatchPayload(result=CommandResult(match, refusal=refusal))
