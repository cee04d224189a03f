"""Creating, editing, joining, leaving, starting and cancelling a tournament."""

from datetime import datetime
from typing import Any

import strawberry
from strawberry import UNSET, field

from api.common.context import Info
from api.common.fields import given, mutation, optional
from api.common.refusals import Refusal
from api.matches.lobby import ENTROPY, GameOptions
from api.tournaments.payload import TournamentPayload, act_on_tournament
from api.tournaments.tournament import find_tournament
from api.usecases import tournaments
from api.usecases.hosting import MAX_TITLE_LENGTH
from domain.match.player_kind import PlayerKind
from domain.refusals import Refused
from domain.tournament.entry import EntryConditions
from domain.tournament.terms import (
    LONGEST_WAIT,
    MOST_PLAYERS,
    MOST_SWISS_ROUNDS,
    SCORING_VERSION,
    Terms,
    TournamentFormat,
)
from infra.ids import NO_PLAYER, parse_player_id

_REQUEST_ID = "Chosen by the client: up to 128 characters. A repeat changes nothing."


@strawberry.input(description="The terms of a new tournament.")
class CreateTournamentInput(GameOptions):
    title: str | None = optional(
        f"Up to {MAX_TITLE_LENGTH} characters, for anyone to read unless it is private."
    )
    format: TournamentFormat = field(
        default=TournamentFormat.SWISS, description="How its rounds are paired."
    )
    rounds: int | None = optional(
        f"For SWISS, up to {MOST_SWISS_ROUNDS}; by default, enough for the field."
    )
    table_size: int = field(default=2, description="From 2 to 4 for SWISS, and 2 for ROUND_ROBIN.")
    max_players: int | None = optional(
        "At most, and by default, {} for SWISS and {} for ROUND_ROBIN.".format(
            *MOST_PLAYERS.values()
        )
    )
    private: bool = field(
        default=False,
        description="Let only those with its code join or watch. If it is rated, each match's "
        "record becomes public at its end, and so do the final standings.",
    )
    starts_at: datetime | None = optional(
        f"Within {LONGEST_WAIT.days} days. Without it, the organiser starts it by hand."
    )
    pause_seconds: int = field(default=0, description="Between rounds: up to 14 days.")
    manual_rounds: bool = field(
        default=False,
        description="Each round after the first waits for `startRound`, in place of the pause.",
    )
    entrants: PlayerKind = field(default=PlayerKind.ANY, description="Who can join.")
    min_rated_matches: int | None = optional("How many rated results it takes to join.")
    min_rating: float | None = optional("The least rating to join with. A newcomer's counts as 0.")
    max_rating: float | None = optional("The greatest.")
    request_id: str | None = optional(_REQUEST_ID)

    @property
    def terms(self) -> Terms:
        return Terms(
            self.format,
            self.options(self.table_size, private=False, auto_start=True),
            given(self.rounds),
            given(self.max_players),
            self.private,
            given(self.starts_at),
            self.pause_seconds,
            SCORING_VERSION,
            EntryConditions(
                self.entrants,
                given(self.min_rated_matches),
                given(self.min_rating),
                given(self.max_rating),
            ),
            self.manual_rounds,
        )


@strawberry.input
class _Command:
    tournament_id: strawberry.ID = field(description="The tournament.")
    request_id: str | None = optional(_REQUEST_ID)


@strawberry.input(description="Editing a tournament. What is left out stays as it is.")
class UpdateTournamentInput(_Command):
    title: str | None = optional("Null or an empty one deletes it.")
    starts_at: datetime | None = optional("Until it starts. With null, it is started by hand.")
    rounds: int | None = optional("Until it starts. With null, there are enough for the field.")
    pause_seconds: int | None = optional("It applies to a pause that has begun, too.")

    @property
    def changes(self) -> dict[str, Any]:
        pause = UNSET if self.pause_seconds is None else self.pause_seconds
        named = {"starts_at": self.starts_at, "rounds": self.rounds, "pause_seconds": pause}
        return {name: value for name, value in named.items() if value is not UNSET}


@strawberry.input(description="Starting a round by hand.")
class StartRoundInput(_Command):
    pass


@strawberry.input(description="Entering a tournament.")
class JoinTournamentInput(_Command):
    entropy: str = field(
        default="", description=f"{ENTROPY} It goes into each of the caller's matches."
    )
    invitation_code: str | None = optional("For a private one: its code, or the whole link.")


@strawberry.input(description="Withdrawing from a tournament.")
class LeaveTournamentInput(_Command):
    pass


@strawberry.input(description="Taking a player out of a tournament.")
class RemoveFromTournamentInput(_Command):
    player_id: strawberry.ID = field(description="Anyone who has joined.")


@strawberry.input(description="Starting a tournament by hand.")
class StartTournamentInput(_Command):
    pass


@strawberry.input(description="Ending a tournament early.")
class CancelTournamentInput(_Command):
    pass


@strawberry.type
class TournamentMutations:
    @mutation("Open a tournament. The caller organises it, and can join it like anyone.")
    async def create_tournament(
        self, info: Info, input: CreateTournamentInput
    ) -> TournamentPayload:
        try:
            id = await info.context.run(
                tournaments.create_tournament,
                input.terms,
                given(input.title),
                given(input.request_id),
            )
        except Refused as refused:
            return TournamentPayload(refusal=Refusal.of(refused))
        return TournamentPayload(tournament=await find_tournament(info, id))

    @mutation(
        "Enter a tournament, and so agree to be seated in each round. After the start, only a "
        "withdrawn player can, to come back."
    )
    async def join_tournament(self, info: Info, input: JoinTournamentInput) -> TournamentPayload:
        code = given(input.invitation_code) or input.tournament_id  # which may be a link
        info.context.show_code(code)
        request_id = given(input.request_id)
        return await act_on_tournament(
            info, input.tournament_id, tournaments.join_tournament, input.entropy, code, request_id
        )

    @mutation("Be paired no more. A match that has begun goes on.")
    async def leave_tournament(self, info: Info, input: LeaveTournamentInput) -> TournamentPayload:
        return await act_on_tournament(
            info, input.tournament_id, tournaments.leave_tournament, given(input.request_id)
        )

    @mutation(
        "The organiser takes a player out for good, and they rank last. A match of theirs that has "
        "begun goes on for the ratings, but the tournament counts it as lost by forfeit."
    )
    async def remove_from_tournament(
        self, info: Info, input: RemoveFromTournamentInput
    ) -> TournamentPayload:
        player = parse_player_id(input.player_id) or NO_PLAYER
        return await act_on_tournament(
            info, input.tournament_id, tournaments.remove_entrant, player, given(input.request_id)
        )

    @mutation("The organiser changes the title, the start, the rounds or the pause.")
    async def update_tournament(
        self, info: Info, input: UpdateTournamentInput
    ) -> TournamentPayload:
        title = None if input.title is UNSET else input.title or ""
        edit, request_id = tournaments.edit_tournament, given(input.request_id)
        return await act_on_tournament(
            info, input.tournament_id, edit, input.changes, title, request_id
        )

    @mutation("The organiser starts the round that waits for them. Its matches soon follow.")
    async def start_round(self, info: Info, input: StartRoundInput) -> TournamentPayload:
        return await act_on_tournament(
            info, input.tournament_id, tournaments.start_round, given(input.request_id)
        )

    @mutation("The organiser starts it, with two players or more. The first round soon follows.")
    async def start_tournament(self, info: Info, input: StartTournamentInput) -> TournamentPayload:
        return await act_on_tournament(
            info, input.tournament_id, tournaments.start_tournament, given(input.request_id)
        )

    @mutation("The organiser ends it early. Matches that have begun go on.")
    async def cancel_tournament(
        self, info: Info, input: CancelTournamentInput
    ) -> TournamentPayload:
        return await act_on_tournament(
            info, input.tournament_id, tournaments.cancel_tournament, given(input.request_id)
        )
