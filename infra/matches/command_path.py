"""The one way to change a match. People, bots and clocks all come through here."""

import time
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from datetime import datetime
from functools import partial
from typing import Final, NamedTuple, TypeAlias

from msgspec import Struct

from domain.match.advance import advance, advance_by_moves
from domain.match.commands import AddBot, Arrange, Command, Create, Creation, Join, Play
from domain.match.entry import Entry
from domain.match.fairness import seed_if_committed
from domain.match.ids import MatchId, PlayerId
from domain.match.request import Request, check_request_id
from domain.match.state import Match
from domain.reasons import Reason
from domain.refusals import Refused
from infra.concurrency.clients import OutOfTurn, current_client, current_slice
from infra.concurrency.locks import Locks
from infra.errors import LogRewound, StorageUnavailable
from infra.event_log import Conflict, EventRow, Head
from infra.event_log.group_commit import GroupCommit
from infra.matches.match_cache import MatchCache
from infra.matches.match_secrets import MatchSecrets
from infra.matches.match_stream import MatchStream
from infra.store import Store
from infra.telemetry import metrics

MAX_ATTEMPTS: Final = 20
MAX_LOBBY_EVENTS: Final = 500
RESULT_SECONDS: Final = 0.015  # charged for the background work that a result sets off

Moves: TypeAlias = tuple[Play, ...]  # that are stored in one commit, or not at all

_NO_LINE: Final = nullcontext()


class CommandResult(NamedTuple):
    """The match after a command, or as it stands if there was a `refusal`."""

    match: Match | None
    entries: Sequence[Entry] = ()
    refusal: Refused | None = None


class _Call(Struct):
    """The arguments of one `execute`."""

    command: Command | Moves
    actor: PlayerId | None
    request_id: str | None
    expected_version: int | None


class CommandPath:
    """Decides commands, stores their events, and recognises repeated requests."""

    def __init__(
        self, store: Store, matches: MatchCache, secrets: MatchSecrets, writer: GroupCommit
    ) -> None:
        self._store = store
        self._matches = matches
        self._secrets = secrets
        self._writer = writer
        self._places = Locks()

    async def create(
        self,
        host: PlayerId,
        command: Create | Arrange,
        *,
        title: str | None = None,
        request_id: str | None = None,
    ) -> CommandResult:
        """Reserves an id and a seed for a new match, and executes the command that opens it."""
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
        command: Command | Moves,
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
        stream.commands += 1
        try:
            check_request_id(request_id)
            stream.check_usable()
            if is_current := stream.match is None:
                await stream.catch_up()
            async with self._place_in_line(stream, actor), stream.command_lock:
                with OutOfTurn():
                    call = _Call(command, actor, request_id, expected_version)
                    return await self._commit(stream, call, is_current=is_current)
        except Refused as refusal:
            metrics.REFUSALS.labels(refusal.code).inc()
            return CommandResult(stream.match, refusal=refusal)
        except LogRewound:
            pass
        finally:
            stream.commands -= 1
            self._matches.keep(stream)
            if stream.match:
                self._matches.on_follow(match_id)  # its next command may come here too
            metrics.COMMAND_SECONDS.observe(time.perf_counter() - started)
        return await self.execute(  # on what is stored, this time
            match_id, command, actor, expected_version=expected_version, request_id=request_id
        )

    def _place_in_line(
        self, stream: MatchStream, actor: PlayerId | None
    ) -> AbstractAsyncContextManager[None]:
        """A lock, so that a player or an address queues one command at a time for a match."""
        if stream.commands == 1:
            return _NO_LINE
        is_seated = stream.match is not None and actor in stream.match.players
        return self._places[stream.id, actor if is_seated else current_client()]

    async def _commit(self, stream: MatchStream, call: _Call, *, is_current: bool) -> CommandResult:
        """Decides and stores a command, and tries again after a conflict.

        It trusts the cached state, unless that is known to be behind, and reads the log only
        before a refusal, for a repeat, or after a conflict.
        """
        stream.check_usable()
        if stream.is_behind:
            await stream.catch_up()
            is_current = True
        for _ in range(MAX_ATTEMPTS):
            # Taken before the check for a repeat. If the match moves on later, the append loses.
            match = stream.match
            try:
                id = call.request_id
                may_repeat = id is not None and stream.requests.may_have(call.actor, id)
                if may_repeat and (earlier := await self._earlier_result(stream, call)):
                    return earlier
                return await self._append(stream, match, call)
            except Refused:
                if is_current and match is stream.match:
                    raise
                await stream.catch_up()
            except Conflict:
                metrics.CONFLICTS.inc()
            is_current = True
        raise StorageUnavailable("the match keeps changing")

    async def _earlier_result(self, stream: MatchStream, call: _Call) -> CommandResult | None:
        """The result with the first call's events if this one is a repeat, or else None."""
        assert call.request_id is not None
        entries = await stream.caused_by(call.actor, call.request_id)
        if not entries:
            return None
        sent = call.command if isinstance(call.command, tuple) else (call.command,)
        if tuple(entry.command for entry in entries if entry.command) != sent:
            raise _reused()
        await stream.catch_up()  # it would be wrong to acknowledge again what the log has lost
        return CommandResult(stream.match, entries)

    async def _append(
        self, stream: MatchStream, before: Match | None, call: _Call
    ) -> CommandResult:
        if before is None and not isinstance(call.command, Creation):
            raise _no_such_match()
        seed = stream.seed = stream.seed or await self._seed(stream.id, before)
        version = before.version if before else 0
        if call.expected_version not in (None, version):
            raise Refused(Reason.STALE_VERSION, version=version, expected=call.expected_version)
        command, actor, id, now = call.command, call.actor, call.request_id, self._now(before)
        if isinstance(command, tuple):
            assert before is not None
            requests = [Request(stream.id, move, actor, now, id) for move in command]
            match, entries = advance_by_moves(before, requests, seed)
        else:
            match, entries = advance(before, Request(stream.id, command, actor, now, id), seed)
        if version >= MAX_LOBBY_EVENTS and isinstance(command, Join | AddBot):
            raise Refused(Reason.LOBBY_WORN_OUT, most=MAX_LOBBY_EVENTS)
        rows = [EventRow.of(stream.id, entry) for entry in entries]
        after = Head.of(before) if before else None
        try:
            await self._writer.append(rows, after, partial(stream.accept, entries, match))
        except Conflict:
            await stream.catch_up()
            # An insert whose acknowledgement was lost is tried again, and conflicts with itself.
            if await stream.entries(version, len(entries)) != entries:
                raise
        if isinstance(command, Play | tuple):
            metrics.MOVES.inc(len(command) if isinstance(command, tuple) else 1)
        if match.result:
            metrics.RESULTS.inc()
            if time_slice := current_slice():
                time_slice.add(RESULT_SECONDS)
        return CommandResult(match, entries)

    async def _seed(self, match_id: MatchId, match: Match | None) -> bytes:
        """The match's stored seed. Raises `DamagedMatch` if it is not the one committed to."""
        database, log = self._store
        if match and match.revealed_seed:
            return bytes.fromhex(match.revealed_seed)
        stored = (await database.in_reader(partial(log.seeds, [match_id]))).get(match_id)
        if match is None and stored:
            return bytes.fromhex(stored)  # its creation is about to commit to it
        if match is not None:
            if seed := seed_if_committed(stored, match.commitment):
                return seed
            await database.in_reader(partial(log.examine, match_id))
        raise _no_such_match()

    def _now(self, match: Match | None) -> datetime:
        """The time, but never before the last event, whatever another replica's clock said."""
        now = self._store.database.clock.now()
        return max(now, match.updated_at) if match else now


def _no_such_match() -> Refused:
    return Refused(Reason.NO_SUCH_MATCH)


def _reused() -> Refused:
    return Refused(Reason.REQUEST_ID_OF_OTHER_COMMAND)
