"""The one way to change a match. People, bots and clocks all come through here."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Final, NamedTuple

from domain.match.advance import advance
from domain.match.commands import Command, Create, Play
from domain.match.entry import Entry
from domain.match.ids import MatchId, PlayerId
from domain.match.request import Request, check_request_id
from domain.match.state import Match
from domain.refusals import RefusalCode, Refused
from infra.errors import StorageUnavailable
from infra.event_log import Conflict, EventRow
from infra.event_log.group_commit import GroupCommit
from infra.matches.match_cache import MatchCache
from infra.matches.match_secrets import MatchSecrets
from infra.matches.match_stream import MatchStream
from infra.telemetry import metrics

MAX_ATTEMPTS: Final = 20


class CommandResult(NamedTuple):
    """The match after a command, or as it stands if there was a `refusal`."""

    match: Match | None
    entries: Sequence[Entry] = ()
    refusal: Refused | None = None


class CommandPath:
    """Decides commands, stores their events, and recognises repeated requests."""

    def __init__(self, matches: MatchCache, secrets: MatchSecrets, writer: GroupCommit) -> None:
        self._matches = matches
        self._secrets = secrets
        self._writer = writer

    async def create(
        self,
        host: PlayerId,
        command: Create,
        *,
        title: str | None = None,
        request_id: str | None = None,
    ) -> CommandResult:
        """Reserves an id and a seed for a new match, and executes its `Create`."""
        try:
            check_request_id(request_id)
            command.options.check()
        except Refused as refusal:
            return CommandResult(None, refusal=refusal)
        reserved = await self._secrets.reserve(host, command, title, request_id)
        if reserved.title != title:
            return CommandResult(None, refusal=_reused())
        return await self.execute(reserved.match_id, command, host, request_id=request_id)

    async def execute(
        self,
        match_id: MatchId,
        command: Command,
        actor: PlayerId | None,
        *,
        expected_version: int | None = None,
        request_id: str | None = None,
    ) -> CommandResult:
        """Runs a command, and returns once its events are durable or it is refused.

        A refusal is in the result, and is not raised. `actor` is None for the server itself.
        """
        started = time.perf_counter()
        stream = self._matches[match_id]
        try:
            check_request_id(request_id)
            async with stream.command_lock:
                request = Request(match_id, command, actor, _now(stream), request_id)
                return await self._commit(stream, request, expected_version)
        except Refused as refusal:
            metrics.REFUSALS.labels(refusal.code).inc()
            return CommandResult(stream.match, refusal=refusal)
        finally:
            self._matches.keep(stream)
            metrics.COMMAND_SECONDS.observe(time.perf_counter() - started)

    async def _commit(
        self, stream: MatchStream, request: Request, expected: int | None
    ) -> CommandResult:
        """Decides and stores a request, and tries again after a conflict.

        It trusts the cached state, unless that is missing or known to be behind, and reads the log
        only before a refusal or after a conflict.
        """
        is_current = stream.match is None or stream.is_behind
        if is_current:
            await stream.catch_up()
        for _ in range(MAX_ATTEMPTS):
            try:
                return await self._earlier_result(stream, request) or await self._append(
                    stream, request, expected
                )
            except Refused:
                if is_current:
                    raise
                await stream.catch_up()
            except Conflict:
                metrics.CONFLICTS.inc()
            is_current = True
        raise StorageUnavailable("the match keeps changing")

    async def _earlier_result(self, stream: MatchStream, request: Request) -> CommandResult | None:
        """The result with the first call's events if this request is a repeat, or else None."""
        if request.request_id is None:
            return None
        entries = await stream.caused_by(request.actor, request.request_id)
        if not entries:
            return None
        if entries[0].command != request.command:
            raise _reused()
        return CommandResult(stream.match, entries)

    async def _append(
        self, stream: MatchStream, request: Request, expected: int | None
    ) -> CommandResult:
        seed = stream.seed = stream.seed or await self._secrets.seed(stream.id)
        if seed is None or (stream.match is None and not isinstance(request.command, Create)):
            raise Refused(RefusalCode.NOT_FOUND, "there is no such match")
        version = stream.version
        if expected is not None and expected != version:
            message = f"the match is at version {version}, not {expected}"
            raise Refused(RefusalCode.STALE_VERSION, message)
        match, entries = advance(stream.match, request, seed)
        rows = [EventRow.of(stream.id, entry) for entry in entries]
        try:
            await self._writer.append(rows, partial(stream.accept, entries, match))
        except Conflict:
            await stream.catch_up()
            # An insert whose acknowledgement was lost is tried again, and conflicts with itself.
            if await stream.entries(version, len(entries)) != entries:
                raise
        if isinstance(request.command, Play):
            metrics.MOVES.inc()
        return CommandResult(match, entries)


def _now(stream: MatchStream) -> datetime:
    """The time, but never before the last cached event, whatever another replica's clock said."""
    now = datetime.now(UTC)
    return max(now, stream.match.updated_at) if stream.match else now


def _reused() -> Refused:
    message = "this requestId was already used for another command"
    return Refused(RefusalCode.REQUEST_ID_REUSED, message)
