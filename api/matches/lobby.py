"""Opening, finding, joining and starting a match."""

import strawberry
from strawberry import field

from api.context import Info
from api.fields import given, mutation, resolver
from api.game.enums import BotLevel, GameLength, MatchStatus, RuleSet
from api.matches.match import MatchConnection, current_matches
from api.matches.payload import CommandInput, MatchPayload, request_id_field, send
from api.paging import After, Count, First, PageInfo, check_page_size, decode_cursor, encode_cursor
from domain.match import commands
from domain.match.options import DEFAULT_TURN_SECONDS, Options
from domain.refusals import Refused
from infra.command_path import Outcome
from projections.lobbies import Lobbies

_ENTROPY = "Up to 64 printable ASCII characters that the dice will depend on."


@strawberry.input(description="The options of a new match.")
class CreateMatchInput:
    max_players: int = field(default=4, description="From 2 to 4.")
    rules: RuleSet = field(default=RuleSet.STANDARD, description="The rule set.")
    length: GameLength = field(default=GameLength.NORMAL, description="The length of the game.")
    rated: bool = field(default=True, description="Whether the result changes ratings.")
    turn_seconds: int = field(
        default=DEFAULT_TURN_SECONDS, description="The time for each turn: 5 seconds to 14 days."
    )
    request_id: str | None = request_id_field()


@strawberry.input(description="Taking a seat.")
class JoinMatchInput(CommandInput):
    entropy: str = field(default="", description=_ENTROPY)


@strawberry.input(description="Seating a bot of the server's.")
class AddBotInput(CommandInput):
    level: BotLevel = field(description="How well it plays.")


@strawberry.input(description="Starting play.")
class StartMatchInput(CommandInput):
    entropy: str = field(default="", description=_ENTROPY)


@strawberry.input(description="Giving up a seat before the start.")
class LeaveMatchInput(CommandInput):
    pass


@strawberry.input(description="Closing a lobby.")
class CancelMatchInput(CommandInput):
    pass


@strawberry.type
class LobbyQueries:
    @resolver("Public matches that wait for players, newest first.")
    async def lobbies(
        self, info: Info, first: First = 20, after: After = strawberry.UNSET
    ) -> MatchConnection:
        check_page_size(first)
        before = decode_cursor("lobbies", given(after), Count)
        services = info.context.services
        rows = await (await services.projector.caught_up(Lobbies)).page(first + 1, before)
        page = rows[:first]
        found = await current_matches(services, [row.match_id for row in page])
        matches = [found[row.match_id] for row in page]
        return MatchConnection(
            nodes=[match for match in matches if match.state.status is MatchStatus.OPEN],
            page_info=PageInfo(
                has_next_page=len(rows) > first,
                end_cursor=encode_cursor("lobbies", page[-1].position) if page else None,
            ),
        )


@strawberry.type
class LobbyMutations:
    @mutation("Open a lobby. The caller is the host and takes seat 0.")
    async def create_match(self, info: Info, input: CreateMatchInput) -> MatchPayload:
        options = Options(
            input.max_players, input.rules, input.length, input.rated, input.turn_seconds
        )
        try:
            outcome = await info.context.services.commands.create(
                await info.context.actor(),
                commands.Create(options),
                request_id=given(input.request_id),
            )
        except Refused as refusal:
            outcome = Outcome(None, refusal=refusal)
        return MatchPayload(outcome=outcome)

    @mutation("Take the next free seat.")
    async def join_match(self, info: Info, input: JoinMatchInput) -> MatchPayload:
        return await send(info, input, lambda: commands.Join(input.entropy))

    @mutation("The host seats a bot of the server's. That makes the match unrated.")
    async def add_bot(self, info: Info, input: AddBotInput) -> MatchPayload:
        return await send(info, input, lambda: commands.AddBot(input.level))

    @mutation("The host starts, with two players or more.")
    async def start_match(self, info: Info, input: StartMatchInput) -> MatchPayload:
        return await send(info, input, lambda: commands.Start(input.entropy))

    @mutation("Leave a lobby; if the host does, it is cancelled. In play, `resign`.")
    async def leave_match(self, info: Info, input: LeaveMatchInput) -> MatchPayload:
        return await send(info, input, commands.Leave)

    @mutation("The host cancels a lobby.")
    async def cancel_match(self, info: Info, input: CancelMatchInput) -> MatchPayload:
        return await send(info, input, commands.Cancel)
