"""The query `records`."""

import strawberry
from strawberry import UNSET, field

from api.common.context import Info
from api.common.enums import publish_enum
from api.common.fields import given, resolver
from api.matches.match import Match, current_matches
from api.players.leaderboard_arguments import PlayerCount, check_player_count
from api.players.player import Player
from api.rankings.overall_statistics import Length, Rules
from projections.results.records import RecordKind
from projections.results.results import Results
from projections.results.variants import VariantFilter

publish_enum(
    RecordKind,
    "What a record is the best of.",
    HIGHEST_SCORE="The most points of a player who stayed to the end.",
    WIDEST_MARGIN="The most points between a winner and the next player.",
    FEWEST_TURNS="A win in the match with the fewest turns, those of all seats together.",
)


@strawberry.type(description="The best of one kind. Of equals, the earliest holds it.")
class Record:
    kind: RecordKind = field(description="What it is the best of.")
    value: int = field(description="Points or turns.")
    player: Player = field(description="Who holds it. It is nobody who is banned or deleted.")
    match: Match = field(description="Where it was set.")


@strawberry.type
class RecordQueries:
    @resolver("The best of each kind, among rated matches that were played to their last round.")
    async def records(
        self,
        info: Info,
        rules: Rules = UNSET,
        length: Length = UNSET,
        player_count: PlayerCount = UNSET,
    ) -> list[Record]:
        check_player_count(given(player_count))
        services = info.context.services
        wanted = VariantFilter(given(rules), given(length), given(player_count))
        best = await services.views.projector[Results].records.best(wanted)
        found = await current_matches(services, {each.match_id for each in best})
        return [
            Record(kind=kind, value=value, player=Player.of(player), match=match)
            for kind, value, player, match_id in best
            if isinstance(match := found.get(match_id), Match)
        ]
