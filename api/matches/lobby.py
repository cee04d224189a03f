"""Opening a lobby, taking and giving up seats in it, and starting the match."""

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.enums import publish_enum
from api.common.fields import given, mutation, optional
from api.game.enums import BotLevel, GameLength, RuleSet
from api.matches.payload import (
    CommandInput,
    MatchPayload,
    act_on_match,
    request_id_field,
    seat_caller,
)
from api.usecases import hosting, joining
from api.usecases.arranging import arrange_match
from api.usecases.quick_match import quick_match
from api.usecases.rematch import decline_match, rematch
from domain.match.commands import Arrange
from domain.match.options import DEFAULT_TURN_SECONDS, Options
from domain.match.player_kind import PlayerKind
from infra.ids import NO_PLAYER, parse_player_id

ENTROPY = "Up to 64 printable ASCII characters that the dice will depend on."

publish_enum(
    PlayerKind,
    "Which players are meant.",
    PEOPLE="Those whose `isBot` is false.",
    BOTS="Those whose `isBot` is true.",
    ANY="Both.",
)


@strawberry.input
class GameOptions:
    rules: RuleSet = field(default=RuleSet.STANDARD, description="The rule set.")
    length: GameLength = field(default=GameLength.NORMAL, description="The length of the game.")
    rated: bool = field(default=True, description="Whether the result changes ratings.")
    turn_seconds: int = field(
        default=DEFAULT_TURN_SECONDS, description="The time for each turn: 5 seconds to 14 days."
    )

    def options(self, max_players: int, *, private: bool, auto_start: bool) -> Options:
        return Options(
            max_players, self.rules, self.length, self.rated, self.turn_seconds, private, auto_start
        )


@strawberry.input(description="The options of a new match.")
class CreateMatchInput(GameOptions):
    max_players: int = field(default=4, description="From 2 to 4.")
    title: str | None = optional(
        f"Up to {hosting.MAX_TITLE_LENGTH} characters, for anyone to read unless it is private."
    )
    private: bool = field(
        default=False,
        description="Let only those with its code join, and only those with its id watch. If it is "
        "rated, its record becomes public when it is finished.",
    )
    auto_start: bool = field(default=False, description="Start when the last seat is taken.")
    request_id: str | None = request_id_field()


@strawberry.input(description="The match that the caller is looking for.")
class QuickMatchInput(GameOptions):
    max_players: int = field(default=2, description="From 2 to 4. It starts with this many.")
    entropy: str = field(default="", description=f"{ENTROPY} Unused if a table is opened.")
    opponents: PlayerKind | None = optional("Whom to play. By default, the caller's own kind.")
    request_id: str | None = optional(
        "Chosen by the client: up to 128 characters, and public. A repeat returns the first "
        "call's match, for as long as the caller takes part in that."
    )


@strawberry.input(description="A table for named players.")
class ArrangeMatchInput(GameOptions):
    player_ids: list[strawberry.ID] = field(
        description="Two to four, in seat order. The caller need not be among them."
    )
    entropy: str = field(
        default="", description="The caller's, if the caller is among the players."
    )
    open_seconds: int | None = optional(
        "How long the players have to accept: 5 seconds to 14 days. By default, as long as an "
        "idle lobby stays open."
    )
    request_id: str | None = request_id_field()


@strawberry.input(description="Taking a seat.")
class JoinMatchInput(CommandInput):
    entropy: str = field(default="", description=ENTROPY)
    invitation_code: str | None = optional("Needed for a private match.")


@strawberry.input(description="Taking a seat in a private match, known only by its code.")
class AcceptInvitationInput:
    invitation_code: str = field(
        description="`Match.invitationCode`, or the whole link, as it was pasted."
    )
    entropy: str = field(default="", description=ENTROPY)
    request_id: str | None = request_id_field()


@strawberry.input(description="Playing again after the match with this id.")
class RematchInput(CommandInput):
    entropy: str = field(default="", description=f"{ENTROPY} Unused for the first to ask.")


@strawberry.input(description="Seating a bot of the server's.")
class AddBotInput(CommandInput):
    level: BotLevel = field(description="How well it plays.")


@strawberry.input(description="Taking someone's seat away before the start.")
class RemovePlayerInput(CommandInput):
    player_id: strawberry.ID = field(description="A person or a bot, but not the host.")


@strawberry.input(description="Starting play.")
class StartMatchInput(CommandInput):
    entropy: str = field(default="", description=ENTROPY)


@strawberry.input(description="Giving up a seat before the start.")
class LeaveMatchInput(CommandInput):
    pass


@strawberry.input(description="Turning a seat down.")
class DeclineMatchInput(CommandInput):
    pass


@strawberry.input(description="Closing a lobby.")
class CancelMatchInput(CommandInput):
    pass


@strawberry.type
class LobbyMutations:
    @mutation("Open a lobby. The caller is the host and takes seat 0.")
    async def create_match(self, info: Info, input: CreateMatchInput) -> MatchPayload:
        options = input.options(
            input.max_players, private=input.private, auto_start=input.auto_start
        )
        return await seat_caller(
            info, hosting.create_match, options, given(input.title), given(input.request_id)
        )

    @mutation(
        "Sit down with waiting players of a near rating and the same options, or else open a "
        "table. It starts when it is full. With turns under an hour, only players who hold a "
        "subscription, or made a request in the last 30 seconds, count as waiting. Asking again "
        "returns the same table, unless others there have gone, or the caller is alone there and "
        "an older one now suits: then the caller moves."
    )
    async def quick_match(self, info: Info, input: QuickMatchInput) -> MatchPayload:
        options = input.options(input.max_players, private=False, auto_start=True)
        request_id, opponents = given(input.request_id), given(input.opponents)
        return await seat_caller(info, quick_match, options, input.entropy, request_id, opponents)

    @mutation(
        "Play again with the same table and options. The first to ask opens the new match, "
        "which starts when all have asked. Bots sit down at once. If that is cancelled, a rematch "
        "of it is a new table for the same players."
    )
    async def rematch(self, info: Info, input: RematchInput) -> MatchPayload:
        return await act_on_match(
            info, input.match_id, rematch, input.entropy, given(input.request_id)
        )

    @mutation(
        "Reserve each seat for a named player. Each accepts with `joinMatch`, and it starts when "
        "all have. A caller who is among them has accepted by asking."
    )
    async def arrange_match(self, info: Info, input: ArrangeMatchInput) -> MatchPayload:
        players = tuple(parse_player_id(id) or NO_PLAYER for id in input.player_ids)
        options = input.options(len(players), private=False, auto_start=True)
        arrange = Arrange(options, players, input.entropy, given(input.open_seconds))
        return await seat_caller(info, arrange_match, arrange, given(input.request_id))

    @mutation("Turn down a rematch or a reserved seat. That cancels the match.")
    async def decline_match(self, info: Info, input: DeclineMatchInput) -> MatchPayload:
        return await act_on_match(info, input.match_id, decline_match, given(input.request_id))

    @mutation("Take the next free seat, or the one that is reserved for the caller.")
    async def join_match(self, info: Info, input: JoinMatchInput) -> MatchPayload:
        code, request_id = given(input.invitation_code), given(input.request_id)
        info.context.show_code(code)
        return await act_on_match(
            info, input.match_id, joining.join_match, input.entropy, code, request_id
        )

    @mutation("Take the next free seat in the private match that has this code.")
    async def accept_invitation(self, info: Info, input: AcceptInvitationInput) -> MatchPayload:
        code, request_id = input.invitation_code, given(input.request_id)
        info.context.show_code(code)
        return await seat_caller(info, joining.accept_invitation, code, input.entropy, request_id)

    @mutation("The host seats a bot of the server's. That makes the match unrated.")
    async def add_bot(self, info: Info, input: AddBotInput) -> MatchPayload:
        return await act_on_match(
            info, input.match_id, hosting.add_bot, input.level, given(input.request_id)
        )

    @mutation("The host frees a seat in the lobby. A removed person cannot join it again.")
    async def remove_player(self, info: Info, input: RemovePlayerInput) -> MatchPayload:
        player = parse_player_id(input.player_id) or NO_PLAYER
        return await act_on_match(
            info, input.match_id, hosting.remove_player, player, given(input.request_id)
        )

    @mutation("The host starts, with two players or more.")
    async def start_match(self, info: Info, input: StartMatchInput) -> MatchPayload:
        return await act_on_match(
            info, input.match_id, hosting.start_match, input.entropy, given(input.request_id)
        )

    @mutation(
        "Leave a lobby. That cancels it if the caller is its host, or the seat is reserved. In "
        "play, `resign`."
    )
    async def leave_match(self, info: Info, input: LeaveMatchInput) -> MatchPayload:
        return await act_on_match(
            info, input.match_id, joining.leave_lobby, given(input.request_id)
        )

    @mutation("The host cancels a lobby, or the organiser an arranged table.")
    async def cancel_match(self, info: Info, input: CancelMatchInput) -> MatchPayload:
        return await act_on_match(
            info, input.match_id, hosting.cancel_lobby, given(input.request_id)
        )
