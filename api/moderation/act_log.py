"""The list of what moderators have done."""

from datetime import datetime
from typing import Annotated, Final, Self

import strawberry
from strawberry import UNSET, argument, field

from api.common.context import Info
from api.common.enums import publish_enum
from api.common.fields import given, resolver
from api.common.paging import After, Connection, Count, First, check_page_size, page_of
from api.players.player import Player
from api.usecases.moderation import list_acts
from domain.match.ids import MatchId, TournamentId
from infra.cursors import decode_cursor
from infra.ids import parse_id
from infra.moderation.acts import ActKind, RecordedAct

_CURSOR: Final = "acts"

publish_enum(
    ActKind,
    "What a moderator or the operator did. More kinds may be added.",
    name="ModerationActKind",
    APPOINT="Made the player a moderator.",
    DISMISS="Ended the player's being a moderator.",
    BAN="Banned the player.",
    UNBAN="Lifted the player's ban.",
    RENAME="Renamed the player.",
    ERASE="Erased the player's account.",
    ISSUE_RECOVERY_CODE="Made a recovery code for the player.",
    DELETE_MESSAGE="Deleted a message of the player's.",
    CLOSE_REPORT="Closed a report about the player.",
    LAPSE_REPORT="The player was erased while a report about them was open. It has no moderator.",
    VOID="Took the match out of the ratings.",
    RESTORE="Let the match count again.",
    CANCEL="Cancelled the match.",
    CLEAR_TITLE="Deleted the match's title.",
    CANCEL_TOURNAMENT="Cancelled the tournament.",
    CLEAR_TOURNAMENT_TITLE="Deleted the tournament's title.",
)


@strawberry.type(description="One act of a moderator's, or of the operator's.")
class ModerationAct:
    kind: ActKind = field(description="What was done.")
    at: datetime = field(description="When.")
    moderator: Player | None = field(description="Who did it. Null for the operator.")
    player: Player | None = field(description="The player that it was done to, if any.")
    match_id: MatchId | None = field(
        description="The match that it was done to, if any. That of a private match without a "
        "rated result is given only when the acts `about` it are asked for.",
        graphql_type=strawberry.ID | None,
    )
    tournament_id: TournamentId | None = field(
        description="The tournament that it was done to, if any.", graphql_type=strawberry.ID | None
    )
    reason: str | None = field(description="Null if none was given, or its player is erased.")

    @classmethod
    def of(cls, act: RecordedAct) -> Self:
        return cls(
            kind=act.kind,
            at=act.at,
            moderator=Player.of(act.by) if act.by else None,
            player=Player.of(act.player_id) if act.player_id else None,
            match_id=act.match_id,
            tournament_id=act.tournament_id,
            reason=act.reason,
        )


@strawberry.type(description="A page of acts, newest first.")
class ModerationActConnection(Connection[ModerationAct]):
    pass


@strawberry.type
class ActQueries:
    @resolver("Moderators only. All that has been done, newest first.")
    async def moderation_acts(
        self,
        info: Info,
        first: First = 20,
        after: After = UNSET,
        about: Annotated[
            strawberry.ID | None, argument(description="Only acts on what has this id.")
        ] = UNSET,
    ) -> ModerationActConnection:
        check_page_size(first)
        subject = None if (wanted := given(about)) is None else parse_id(wanted) or ""
        before = decode_cursor(_CURSOR, given(after), Count)
        acts = await info.context.run(list_acts, first + 1, before, subject)
        page = page_of(_CURSOR, acts, first, after, lambda act: act.position)
        named = {act.match_id for act in page.rows if act.match_id and act.match_id != subject}
        hidden = await info.context.services.visibility.hidden_among(named)
        return ModerationActConnection.of(
            page,
            lambda act: ModerationAct.of(
                act._replace(match_id=None) if act.match_id in hidden else act
            ),
        )
