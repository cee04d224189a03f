"""Sending a command to a match, and answering with what came of it."""

from collections.abc import Awaitable, Callable
from typing import Any

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.fields import given, optional, resolver
from api.common.refusals import Refusal
from api.matches.event_mapping import event_of
from api.matches.events import MatchEvent
from api.matches.match import Match
from domain.match.commands import Command
from domain.match.ids import MatchId, PlayerId
from domain.refusals import RefusalCode, Refused, quoted
from infra.ids import parse_match_id
from infra.matches.command_path import CommandResult


def request_id_field() -> Any:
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


async def send(
    info: Info,
    input: CommandInput,
    command: Callable[[], Command],
    expected_version: int | None = None,
) -> MatchPayload:
    """`command` may refuse, as when it cannot read a move."""

    def execute(match_id: MatchId, actor: PlayerId) -> Awaitable[CommandResult]:
        return info.context.services.commands.execute(
            match_id,
            command(),
            actor,
            expected_version=expected_version,
            request_id=given(input.request_id),
        )

    return await act_on(info, input.match_id, execute)


async def act_on(
    info: Info, id: str, act: Callable[[MatchId, PlayerId], Awaitable[CommandResult]]
) -> MatchPayload:
    """Runs `act` for the caller. Any refusal comes back with the match as it stands."""
    match_id = parse_match_id(id)
    try:
        caller = await info.context.caller()
        if match_id is None:
            raise Refused(RefusalCode.NOT_FOUND, f"there is no match {quoted(id)}")
        return MatchPayload(result=await act(match_id, caller.player_id))
    except Refused as refusal:
        match = await info.context.services.matches.current(match_id) if match_id else None
        return MatchPayload(result=CommandResult(match, refusal=refusal))


async def act_as_caller(
    info: Info, act: Callable[[PlayerId], Awaitable[CommandResult]]
) -> MatchPayload:
    """For a mutation that names no match."""
    try:
        caller = await info.context.caller()
        return MatchPayload(result=await act(caller.player_id))
    except Refused as refusal:
        return MatchPayload(result=CommandResult(None, refusal=refusal))
