"""A tournament, from its entries to its standings."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import argument

from api.common.context import Info
from api.common.enums import publish_enum
from api.common.fields import given, resolver
from api.common.node import Node
from api.common.paging import After, First
from api.game.enums import GameLength, RuleSet
from api.library_internals import field_of
from api.matches.match import Match
from api.players.player import Player
from api.services import Services
from api.tournaments.insiders import is_insider
from api.tournaments.rounds import TournamentRound, rounds_of
from api.tournaments.standings import (
    TournamentStanding,
    TournamentStandingConnection,
    page_of_standings,
    standing_of,
)
from api.tournaments.standings_csv import standings_csv
from domain.match.ids import TournamentId
from domain.match.player_kind import PlayerKind
from domain.tournament.terms import LONGEST_WAIT, TournamentFormat
from infra.ids import NO_PLAYER, NO_TOURNAMENT, parse_player_id, parse_tournament_id
from infra.tournaments.state import TournamentCancelReason, TournamentStatus
from infra.tournaments.tournaments import Secrets
from infra.visibility import is_public_tournament
from projections.tournaments.rows import Summary

publish_enum(
    TournamentFormat,
    "How a tournament's rounds are paired.",
    SWISS="Players of near scores meet, at tables of 2 to 4.",
    ROUND_ROBIN="Everyone meets everyone once, at tables of 2.",
)
publish_enum(
    TournamentStatus,
    "Where a tournament is in its life.",
    OPEN="Players can join.",
    PLAYING="It has started.",
    FINISHED="Its last round is over, or nobody was left to play it.",
    CANCELLED="It ended early. Matches that had begun go on.",
)
publish_enum(
    TournamentCancelReason,
    "Why a tournament was cancelled.",
    ORGANIZER="Its organiser cancelled it, or deleted their account before the start.",
    OPERATOR="A moderator did, or its organiser was banned or erased before the start.",
    TOO_FEW_PLAYERS="It had fewer than two players at `startsAt`.",
    EXPIRED=f"Nobody started it, or its next round, within {LONGEST_WAIT.days} days.",
)


@strawberry.type(description="A tournament, from its entries to its standings.")
class Tournament(Node):
    summary: strawberry.Private[Summary]

    @resolver("A UUID.")
    def id(self) -> strawberry.ID:
        return strawberry.ID(self.summary.id)

    @resolver(
        "What the organiser called it, if anything. Treat it as text, never as markup. That of a "
        "private one is only for its organiser, its players, and those who give its code."
    )
    async def title(self, info: Info) -> str | None:
        if self.summary.terms.private and not await is_insider(info, self.summary.id):
            return None
        secrets = await info.context.load(_secrets, self.summary.id)
        return secrets.title if secrets else None

    @resolver("How its rounds are paired.")
    def format(self) -> TournamentFormat:
        return self.summary.terms.format

    @resolver("The stage that it is at.")
    def status(self) -> TournamentStatus:
        return self.summary.status

    @resolver("The number of its events so far.")
    def version(self) -> int:
        return self.summary.version

    @resolver("Who created it. The organiser plays only after joining.")
    def organizer(self) -> Player:
        return Player.of(self.summary.organizer)

    @resolver("The seats at a full table.")
    def table_size(self) -> int:
        return self.summary.terms.table_size

    @resolver("The rule set of its matches.")
    def rules(self) -> RuleSet:
        return self.summary.terms.options.rules

    @resolver("The length of its matches.")
    def length(self) -> GameLength:
        return self.summary.terms.options.length

    @resolver("Whether its matches change ratings.")
    def rated(self) -> bool:
        return self.summary.terms.options.rated

    @resolver("The time for each turn.")
    def turn_seconds(self) -> int:
        return self.summary.terms.options.turn_seconds

    @resolver("From a round's last result to the next round.")
    def pause_seconds(self) -> int:
        return self.summary.terms.pause_seconds

    @resolver("Each round after the first waits for the organiser's `startRound`.")
    def manual_rounds(self) -> bool:
        return self.summary.terms.manual_rounds

    @resolver("The next round is ready, and waits for `startRound`.")
    def awaits_organizer(self) -> bool:
        return self.summary.awaits_organizer

    @resolver("The rules of its standings: 2, or 1 for a tournament from before release 1.2.")
    def scoring_version(self) -> int:
        return self.summary.terms.scoring_version

    @resolver("Who can join.")
    def entrants(self) -> PlayerKind:
        return self.summary.terms.conditions.entrants

    @resolver("How many rated results it takes to join.")
    def min_rated_matches(self) -> int | None:
        return self.summary.terms.conditions.min_rated_matches

    @resolver("The least rating to join with. A newcomer's counts as 0.")
    def min_rating(self) -> float | None:
        return self.summary.terms.conditions.min_rating

    @resolver("The greatest rating to join with.")
    def max_rating(self) -> float | None:
        return self.summary.terms.conditions.max_rating

    @resolver("How many can join.")
    def max_players(self) -> int:
        return self.summary.terms.places

    @resolver("How many players its standings have.")
    def player_count(self) -> int:
        return self.summary.players

    @resolver("How many rounds it is to have. Null while that depends on who joins.")
    def planned_rounds(self) -> int | None:
        return self.summary.planned_rounds

    @resolver(
        "It and its matches are for its organiser, its players, and those with its code. If it is "
        "rated, each match's record becomes public at its end, and so do the final standings."
    )
    def private(self) -> bool:
        return self.summary.terms.private

    @resolver("What lets others join or watch a private one. Null unless the caller organises it.")
    async def invitation_code(self, info: Info) -> str | None:
        viewer = await info.context.viewer() if self.summary.terms.private else None
        if viewer is None or viewer.player_id != self.summary.organizer:
            return None
        secrets = await info.context.load(_secrets, self.summary.id)
        return secrets.invitation_code if secrets else None

    @resolver("When it was created.")
    def created_at(self) -> datetime:
        return self.summary.created_at

    @resolver("When it starts by itself. Null if it is started by hand.")
    def starts_at(self) -> datetime | None:
        return self.summary.terms.starts_at

    @resolver("When it started.")
    def started_at(self) -> datetime | None:
        return self.summary.started_at

    @resolver("When the next round starts by itself. Null except in the pause between two rounds.")
    def next_round_at(self) -> datetime | None:
        is_playing = self.summary.status is TournamentStatus.PLAYING
        return self.summary.due_at if is_playing and not self.summary.awaits_organizer else None

    @resolver("When it was finished or cancelled.")
    def ended_at(self) -> datetime | None:
        return self.summary.ended_at

    @resolver("Null unless it was cancelled.")
    def cancel_reason(self) -> TournamentCancelReason | None:
        return self.summary.cancel_reason

    @resolver("SHA-256 in hex of the seed that all its matches' seeds follow from.")
    def commitment(self) -> str:
        return self.summary.commitment

    @resolver("In hex. Null until it has ended, and all its matches have.")
    async def seed(self, info: Info) -> str | None:
        if not self.summary.is_settled:
            return None
        secrets = await info.context.load(_secrets, self.summary.id)
        return secrets.seed if secrets else None

    @resolver("Those paired so far. A round shows once all its matches have started.")
    async def rounds(self, info: Info) -> list[TournamentRound]:
        return await rounds_of(info, self.summary.id)

    @resolver("One of `rounds`, if it is there.")
    async def round(
        self, info: Info, number: Annotated[int, argument(description="From 1.")]
    ) -> TournamentRound | None:
        rounds = await rounds_of(info, self.summary.id)
        return rounds[number - 1] if 1 <= number <= len(rounds) else None

    @resolver("The best first. Before the start, those who have joined, in that order.")
    async def standings(
        self, info: Info, first: First = 20, after: After = strawberry.UNSET
    ) -> TournamentStandingConnection:
        return await page_of_standings(info.context.services, self.summary, first, given(after))

    @resolver("All the standings, as the text of a CSV file for a spreadsheet. Save it as UTF-8.")
    async def standings_csv(self, info: Info) -> str:
        return await standings_csv(info.context.services, self.summary)

    @resolver("One player's line in the standings, if they have one.")
    async def standing(
        self,
        info: Info,
        player_id: Annotated[
            strawberry.ID | None, argument(description="By default, the caller.")
        ] = strawberry.UNSET,
    ) -> TournamentStanding | None:
        if (id := given(player_id)) is not None:
            return await standing_of(info, self.summary.id, parse_player_id(id) or NO_PLAYER)
        viewer = await info.context.viewer()
        return await standing_of(info, self.summary.id, viewer.player_id) if viewer else None


async def find_tournament(info: Info, id: str) -> Tournament | None:
    """None if there is none with this id or link, or if the caller may not see it."""
    found = await load_tournament(info, parse_tournament_id(id) or NO_TOURNAMENT)
    if found is None or is_public_tournament(found.summary):
        return found
    return found if await is_insider(info, found.summary.id) else None


@field_of(Match, "The tournament that it was paired for, if any, and if the caller may see that.")
async def tournament(self: Match, info: Info) -> Tournament | None:
    id = self.state.tournament
    return await find_tournament(info, id) if id else None


async def load_tournament(info: Info, id: TournamentId) -> Tournament | None:
    """The tournament with this id, for a caller who is known to be admitted."""
    summary = await info.context.load(_summaries, id)
    return Tournament(summary=summary) if summary else None


async def _summaries(
    services: Services, ids: Collection[TournamentId]
) -> dict[TournamentId, Summary]:
    return await services.views.tournaments.summaries(ids)


async def _secrets(
    services: Services, ids: Collection[TournamentId]
) -> dict[TournamentId, Secrets]:
    return await services.tournaments.secrets(ids)
