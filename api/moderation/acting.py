"""What moderators can do to players, matches, tournaments and messages."""

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.fields import given, mutation, optional
from api.matches.payload import MatchPayload, act_on_match
from api.moderation.payload import ModerationPayload, ReasonInput, moderate
from api.tournaments.payload import TournamentPayload, act_on_tournament
from api.usecases import moderation, reporting
from domain.match.ids import PlayerId
from infra.ids import NO_PLAYER, parse_player_id


@strawberry.input
class _PlayerAct(ReasonInput):
    player_id: strawberry.ID = field(description="Anyone but a moderator.")

    @property
    def player(self) -> PlayerId:
        return parse_player_id(self.player_id) or NO_PLAYER


@strawberry.input
class _MatchAct(ReasonInput):
    match_id: strawberry.ID = field(description="The match.")


@strawberry.input
class _TournamentAct(ReasonInput):
    tournament_id: strawberry.ID = field(description="The tournament.")


@strawberry.input(description="Closing an account.")
class BanPlayerInput(_PlayerAct):
    void_matches: bool = field(
        default=False, description="Also void all of their rated matches, running ones too."
    )


@strawberry.input(description="Lifting a ban.")
class UnbanPlayerInput(_PlayerAct):
    pass


@strawberry.input(description="Replacing a name.")
class RenamePlayerInput(_PlayerAct):
    name: str | None = optional("By default a plain one, such as `Player 31415926`.")


@strawberry.input(description="Taking a finished match out of the ratings.")
class VoidMatchInput(_MatchAct):
    pass


@strawberry.input(description="Letting a void match count again.")
class RestoreMatchInput(_MatchAct):
    pass


@strawberry.input(description="Ending a match without a result.")
class AbortMatchInput(_MatchAct):
    pass


@strawberry.input(description="Deleting a match's title.")
class ClearTitleInput(_MatchAct):
    pass


@strawberry.input(description="Ending a tournament early.")
class AbortTournamentInput(_TournamentAct):
    pass


@strawberry.input(description="Deleting a tournament's title.")
class ClearTournamentTitleInput(_TournamentAct):
    pass


@strawberry.input(description="Deleting a message.")
class DeleteMessageInput(ReasonInput):
    message_id: strawberry.ID = field(description="Its `Message.id`.")


@strawberry.type
class ActMutations:
    @mutation(
        "Moderators only. The account's tokens and password stop working, and it leaves its "
        "matches and the leaderboards."
    )
    async def ban_player(self, info: Info, input: BanPlayerInput) -> ModerationPayload:
        return await moderate(
            info, moderation.ban, input.player, input.reason, void=input.void_matches
        )

    @mutation("Moderators only. The account works again. Its void matches stay void.")
    async def unban_player(self, info: Info, input: UnbanPlayerInput) -> ModerationPayload:
        return await moderate(info, moderation.unban, input.player, input.reason)

    @mutation("Moderators only. The player logs in with the new name, and keeps it for some hours.")
    async def rename_player(self, info: Info, input: RenamePlayerInput) -> ModerationPayload:
        return await moderate(
            info, moderation.rename, input.player, given(input.name), input.reason
        )

    @mutation("Moderators only. The ratings follow once they have been counted again.")
    async def void_match(self, info: Info, input: VoidMatchInput) -> MatchPayload:
        return await act_on_match(info, input.match_id, moderation.void_match, input.reason)

    @mutation("Moderators only. It undoes `voidMatch`.")
    async def restore_match(self, info: Info, input: RestoreMatchInput) -> MatchPayload:
        return await act_on_match(info, input.match_id, moderation.restore_match, input.reason)

    @mutation("Moderators only. It cancels any lobby or running match.")
    async def abort_match(self, info: Info, input: AbortMatchInput) -> MatchPayload:
        return await act_on_match(info, input.match_id, moderation.cancel_any_match, input.reason)

    @mutation("Moderators only. The title is gone for good.")
    async def clear_title(self, info: Info, input: ClearTitleInput) -> MatchPayload:
        return await act_on_match(info, input.match_id, moderation.clear_title, input.reason)

    @mutation("Moderators only. It cancels any tournament. Its running matches go on.")
    async def abort_tournament(self, info: Info, input: AbortTournamentInput) -> TournamentPayload:
        return await act_on_tournament(
            info, input.tournament_id, moderation.cancel_any_tournament, input.reason
        )

    @mutation("Moderators only. The title is gone for good.")
    async def clear_tournament_title(
        self, info: Info, input: ClearTournamentTitleInput
    ) -> TournamentPayload:
        return await act_on_tournament(
            info, input.tournament_id, moderation.clear_tournament_title, input.reason
        )

    @mutation("Moderators only. The message is gone for good.")
    async def delete_message(self, info: Info, input: DeleteMessageInput) -> ModerationPayload:
        return await moderate(info, reporting.delete_message, input.message_id, input.reason)
