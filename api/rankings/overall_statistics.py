"""Figures over all matches: their length, the turn order, the cards and the dice."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import product
from typing import Annotated

import strawberry
from strawberry import UNSET, argument, field

from api.common.context import Info
from api.common.fields import given, resolver
from api.game.components import Card, card_of
from api.game.enums import GameLength, RuleSet
from api.players.leaderboard_arguments import PlayerCount, check_player_count
from api.players.play_counts import ratio
from domain.game.cards import CARDS, OPUS_MAGNUM
from domain.game.dice import Color, Face
from domain.game.rules import MAX_PLAYERS
from domain.match.face_tally import MIN_THROWS, ColorFrequencies, FaceTally
from projections.results.tallies import MatchTally
from projections.results.variants import VariantFilter
from projections.statistics import Statistics

Rules = Annotated[RuleSet | None, argument(description="Only matches under this rule set.")]
Length = Annotated[GameLength | None, argument(description="Only matches of this length.")]


@strawberry.type(description="How the seats with one place in the turn order have done.")
class TurnOrderStatistics:
    turn_order: int = field(description="1 for the seat that began, 2 for the next, and so on.")
    matches: int = field(description="Matches that had such a seat.")
    wins: int = field(description="Rank 1, shared or not.")
    win_rate: float = field(description="From 0 to 1.")


@strawberry.type(description="What has become of one card.")
class CardStatistics:
    card: Card = field(description="The card.")
    displayed: int = field(description="Matches in which it lay in a row.")
    marked: int = field(description="Markers placed on it.")
    removed: int = field(description="Times that it was removed from the top row.")
    claimed: int = field(description="Times that it was claimed.")
    claimer_win_rate: float | None = field(
        description="Of the matches in which it was claimed, the share that its claimer won."
    )
    turns_displayed: int = field(description="Turns that began with it in a row.")
    average_turns_displayed: float | None = field(description="Per display. Null without one.")


@strawberry.type(description="How often one face came up.")
class FaceStatistics:
    face: Face = field(description="The face.")
    observed: float = field(description="A whole number, which may outgrow an Int.")
    expected: float = field(description="What fair dice give on average.")


@strawberry.type(description="The throws of one colour: rolls and rerolls, but no adjusts.")
class ColorStatistics:
    color: Color = field(description="The colour.")
    throws: float = field(description="A whole number, which may outgrow an Int.")
    faces: list[FaceStatistics] = field(description="Each of its faces, once.")
    p_value: float | None = field(
        description="The chance that fair dice stray at least this far, by Pearson's "
        f"chi-squared test. Null below {MIN_THROWS} throws."
    )


@strawberry.type(description="Over the finished matches that are not void.")
class OverallStatistics:
    tally: strawberry.Private[MatchTally]

    @resolver("How many there are.")
    def matches(self) -> int:
        return self.tally["matches"]

    @resolver("Turns a match, by all seats. Null without a match.")
    def average_turns(self) -> float | None:
        return ratio(self.tally["turns"], self.tally["matches"])

    @resolver("From a match's start to its result. Null without a match.")
    def average_seconds(self) -> float | None:
        return ratio(self.tally["microseconds"] / 10**6, self.tally["matches"])

    @resolver("Whether it pays to begin. It says most with a `playerCount`.")
    def turn_orders(self) -> list[TurnOrderStatistics]:
        counts = (
            (n, self.tally["matches by turn order", n], self.tally["wins by turn order", n])
            for n in range(1, MAX_PLAYERS + 1)
        )
        return [
            TurnOrderStatistics(turn_order=n, matches=matches, wins=wins, win_rate=wins / matches)
            for n, matches, wins in counts
            if matches
        ]

    @resolver("Every card but D1, which is never displayed.")
    def cards(self) -> list[CardStatistics]:
        codes = [code for code in CARDS if code != OPUS_MAGNUM.code]
        return [_card_statistics(code, self.tally) for code in codes]

    @resolver("All seven colours, in dice order.")
    def colors(self) -> list[ColorStatistics]:
        faces = FaceTally({key: self.tally[key] for key in product(Color, Face)})
        return [_color_statistics(faces.frequencies(color)) for color in Color]


def _card_statistics(code: str, tally: MatchTally) -> CardStatistics:
    return CardStatistics(
        card=card_of(code),
        displayed=tally["displayed", code],
        marked=tally["marked", code],
        removed=tally["removed", code],
        claimed=tally["claimed", code],
        claimer_win_rate=ratio(tally["claimer won", code], tally["claimed", code]),
        turns_displayed=tally["turns displayed", code],
        average_turns_displayed=ratio(tally["turns displayed", code], tally["displayed", code]),
    )


def _color_statistics(frequencies: ColorFrequencies) -> ColorStatistics:
    return ColorStatistics(
        color=frequencies.color,
        throws=frequencies.throws,
        faces=[
            FaceStatistics(face=face, observed=observed, expected=frequencies.expected[face])
            for face, observed in frequencies.observed.items()
        ],
        p_value=frequencies.p_value,
    )


@strawberry.type
class StatisticsQueries:
    @resolver("Figures about matches, cards and dice, over all that are finished and not void.")
    async def statistics(
        self,
        info: Info,
        rules: Rules = UNSET,
        length: Length = UNSET,
        player_count: PlayerCount = UNSET,
        rated: Annotated[bool | None, argument(description="Only rated, or only unrated.")] = UNSET,
        played_out: Annotated[
            bool | None,
            argument(description="Only those played to their last round, or only the others."),
        ] = UNSET,
        since: Annotated[
            datetime | None, argument(description="Finished on that day in UTC, or later.")
        ] = UNSET,
        until: Annotated[
            datetime | None,
            argument(description="Finished on a day in UTC that began before then."),
        ] = UNSET,
    ) -> OverallStatistics:
        check_player_count(given(player_count))
        wanted = VariantFilter(
            given(rules), given(length), given(player_count), given(rated), given(played_out)
        )
        projection = info.context.services.views.projector[Statistics]
        tally = await projection.totals(wanted, *_whole_days(given(since), given(until)))
        return OverallStatistics(tally=tally)


def _whole_days(since: datetime | None, until: datetime | None) -> tuple[date, date]:
    """The first day that a span of time touches, and the day after its last."""
    first = since.astimezone(UTC).date() if since else date.min
    if until is None or (until := until.astimezone(UTC)).date() == date.max:
        return first, date.max
    return first, until.date() + timedelta(days=until.time() > time.min)
