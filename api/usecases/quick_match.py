"""Seating a player with others who wait for the same game.

Callers at two replicas may both find no table, and both open one. So whoever sits alone looks
again, and gives the table up for an older one. Of any two tables, the later one's host sees both.
"""

from typing import Final

from api.services import Services
from api.usecases.hosting import room_for_a_lobby
from api.usecases.permissions import Caller, Role, requires
from api.usecases.player_kinds import kinds_of
from api.usecases.repeated_requests import earlier_result
from api.usecases.table_choice import TableChoice
from domain.match import commands
from domain.match.fairness import check_entropy
from domain.match.ids import MatchId, PlayerId
from domain.match.options import Options
from domain.match.player_kind import PlayerKind
from domain.match.request import check_request_id
from domain.reasons import Reason, RefusalCode
from domain.refusals import Refused
from infra.concurrency.clients import OutOfTurn
from infra.matches.command_path import CommandResult
from projections.active_matches import ActiveMatches

MAX_MOVES_TO_OLDER_TABLES: Final = 10


@requires(Role.PLAYER)
async def quick_match(
    services: Services,
    caller: Caller,
    options: Options,
    entropy: str,
    request_id: str | None,
    opponents: PlayerKind | None = None,
) -> CommandResult:
    """Seats the caller with waiting players of a near rating, or else opens a table.

    By default, the `opponents` are of the caller's own kind.
    """
    options.check()
    check_entropy(entropy)
    check_request_id(request_id)
    opponents = opponents or (await kinds_of(services, [caller.id]))[caller.id]
    search = _Search(services, caller.id, options, opponents, entropy, request_id)
    # The second lock avoids races within this process. Each address has one place in its line.
    async with services.play.locks[Options, caller.address], services.play.locks[options]:
        with OutOfTurn():
            return await search.run()


class _Search:
    """The search for a table in one call of `quick_match`."""

    def __init__(
        self,
        services: Services,
        player: PlayerId,
        options: Options,
        opponents: PlayerKind,
        entropy: str,
        request_id: str | None,
    ) -> None:
        self._services = services
        self._player = player
        self._options = options
        self._join = commands.Join(entropy)
        self._request_id = request_id
        self._opponents = opponents
        self._choice = TableChoice(services, player, options, opponents)

    async def _repeated(self) -> CommandResult | None:
        """The earlier result if this request has already seated the player, or else None."""
        if self._request_id is None:
            return None
        active = await self._services.views.projector.up_to_date(ActiveMatches)
        match_id = await active.joined_by_request(self._player, self._request_id)
        if match_id is None:
            return None
        result = await earlier_result(self._services, match_id, self._player, self._request_id)
        if result.match and result.match.options != self._options:
            raise Refused(Reason.REQUEST_ID_OF_OTHER_OPTIONS)
        return result

    async def run(self) -> CommandResult:
        """Seats the player, who gives up a table of their own while an older one suits."""
        await self._leave_unsuitable_tables()
        for _ in range(MAX_MOVES_TO_OLDER_TABLES):
            result = await self._sit_down()
            own = result.match
            is_alone = own and own.players == (self._player,)
            if not (own and is_alone and await self._choice.suitable_tables(older_than=own.id)):
                return result
            given_up = await self._services.play.commands.execute(
                own.id, commands.Cancel(), self._player, expected_version=own.version
            )
            if given_up.refusal:  # someone has sat down at it
                return CommandResult(given_up.match, result.entries)
        return await self._sit_down()

    async def _sit_down(self) -> CommandResult:
        """Joins the first suitable table that takes the player, or else opens one."""
        tables = await self._choice.suitable_tables()
        # Only now, since the same request at another replica may just have filled a table.
        if earlier := await self._repeated():
            return earlier
        for table in tables:
            await self._note_wish(table.id)
            result = await self._services.play.commands.execute(
                table.id, self._join, self._player, request_id=self._request_id
            )
            if result.refusal is None or result.refusal.code is RefusalCode.ALREADY_JOINED:
                return CommandResult(result.match, result.entries)
        return await self._open_a_table()

    async def _open_a_table(self) -> CommandResult:
        services, create = self._services, commands.Create(self._options)
        async with room_for_a_lobby(services, self._player):
            # Not reserved under the request's id, since one request may open a second table.
            reserved = await services.play.secrets.reserve(self._player, create, None, None)
            await self._note_wish(reserved.match_id)
            return await services.play.commands.execute(
                reserved.match_id, create, self._player, request_id=self._request_id
            )

    async def _note_wish(self, match_id: MatchId) -> None:
        """Comes before the seat is taken, so that no newcomer finds the player without it."""
        await self._services.play.wanted_opponents.note(match_id, self._player, self._opponents)

    async def _leave_unsuitable_tables(self) -> None:
        """Gives up each seat at which the player would wait, or play, with someone who has gone.

        A host leaves last, since that closes the table. Anyone leaves opponents of a kind that they
        no longer want.
        """
        for table in await self._choice.own_tables():
            others = set(table.players) - {self._player}
            absent = others - await self._choice.around([table])
            is_deserted = absent and (absent == others or table.host != self._player)
            if is_deserted or not await self._wants_all(others):
                await self._services.play.commands.execute(
                    table.id, commands.Leave(), self._player, expected_version=table.version
                )

    async def _wants_all(self, players: set[PlayerId]) -> bool:
        kinds = await kinds_of(self._services, players)
        return all(map(self._opponents.includes, kinds.values()))
