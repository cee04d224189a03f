"""Reports: filing them, and working through them."""

from collections.abc import Collection
from datetime import datetime
from functools import partial
from typing import Final

import strawberry
from strawberry import UNSET, field

from api.common.context import Info
from api.common.fields import given, mutation, optional, resolver
from api.common.paging import After, Count, CountedConnection, First, check_page_size, page_of
from api.matches.match import Match, current_matches
from api.matches.messages import Message
from api.moderation.payload import ModerationPayload, ReasonInput, moderate
from api.players.player import Player
from api.services import Services
from api.usecases import reporting
from infra.cursors import decode_cursor
from infra.database.microseconds import from_microseconds
from infra.ids import NO_MATCH, NO_PLAYER, parse_match_id, parse_player_id
from infra.moderation import reports
from infra.social import chat

_CURSOR: Final = "reports"


@strawberry.type(
    description="What a player, or the server itself, has told the moderators about a player."
)
class Report:
    stored: strawberry.Private[reports.Report]

    @resolver("What `closeReport` takes.")
    def id(self) -> strawberry.ID:
        return strawberry.ID(self.stored.id)

    @resolver("When it was filed.")
    def at(self) -> datetime:
        return from_microseconds(self.stored.filed)

    @resolver("Who filed it. The report outlives their account.")
    def reporter(self) -> Player:
        return Player.of(self.stored.reporter_id)

    @resolver("The server filed it, because results look arranged. Its `reporter` is a stand-in.")
    def is_automatic(self) -> bool:
        return self.stored.is_automatic

    @resolver("The results that an automatic report rests on, newest first.")
    async def matches(self, info: Info) -> list[Match]:
        found = await current_matches(info.context.services, self.stored.matches)
        return [each for id in self.stored.matches if isinstance(each := found.get(id), Match)]

    @resolver("Whom it is about.")
    def player(self) -> Player:
        return Player.of(self.stored.player_id)

    @resolver("In the reporter's words. Treat it as text, never as markup.")
    def reason(self) -> str:
        return self.stored.reason

    @resolver("The table where it happened, if the report names one.")
    async def match(self, info: Info) -> Match | None:
        match_id = self.stored.match_id
        return await info.context.load(current_matches, match_id) if match_id else None

    @resolver("The reported message, if there is one and it has not been deleted.")
    async def message(self, info: Info) -> Message | None:
        message_id = self.stored.message_id
        found = await info.context.load(_messages, message_id) if message_id else None
        return Message(stored=found) if found else None

    @resolver("It is about a message, which has since been deleted.")
    async def is_message_deleted(self, info: Info) -> bool:
        message_id = self.stored.message_id
        return message_id is not None and not await info.context.load(_messages, message_id)

    @resolver(
        f"The last {reporting.SHOWN_MESSAGES} messages at that table, up to the reported one or to "
        "the report. Oldest first."
    )
    async def chat(self, info: Info) -> list[Message]:
        shown = await reporting.evidence(info.context.services, self.stored)
        return [Message(stored=each) for each in shown]


async def _messages(services: Services, ids: Collection[str]) -> dict[str, chat.Message]:
    return await services.community.chat.find(ids)


@strawberry.type(description="A page of reports, oldest first.")
class ReportConnection(CountedConnection[Report]):
    pass


@strawberry.input(description="Telling the moderators of a player.")
class ReportPlayerInput(ReasonInput):
    player_id: strawberry.ID = field(description="The player, who is not told.")
    match_id: strawberry.ID | None = optional("A table that both sit at. Moderators see its chat.")


@strawberry.input(description="Telling the moderators of a message.")
class ReportMessageInput(ReasonInput):
    message_id: strawberry.ID = field(description="Moderators see it, and those before it.")


@strawberry.input(description="Being done with a report.")
class CloseReportInput(ReasonInput):
    report_id: strawberry.ID = field(description="Its `Report.id`.")


@strawberry.type
class ReportQueries:
    @resolver("Moderators only. The reports that are open, oldest first.")
    async def reports(
        self, info: Info, first: First = 20, after: After = UNSET
    ) -> ReportConnection:
        check_page_size(first)
        start = decode_cursor(_CURSOR, given(after), tuple[Count, str])
        found = await info.context.run(reporting.list_reports, first + 1, start)
        page = page_of(_CURSOR, found, first, after, lambda report: (report.filed, report.id))
        count = partial(
            info.context.services.community.reports.count, (await info.context.caller()).id
        )
        return ReportConnection.of(page, lambda report: Report(stored=report), count=count)


@strawberry.type
class ReportMutations:
    @mutation("Tell the moderators of a player. A repeat adds nothing.")
    async def report_player(self, info: Info, input: ReportPlayerInput) -> ModerationPayload:
        player_id = parse_player_id(input.player_id) or NO_PLAYER
        match_id = (parse_match_id(input.match_id) or NO_MATCH) if input.match_id else None
        return await moderate(info, reporting.report_player, player_id, match_id, input.reason)

    @mutation("Tell the moderators of a message at the caller's table. A repeat adds nothing.")
    async def report_message(self, info: Info, input: ReportMessageInput) -> ModerationPayload:
        return await moderate(info, reporting.report_message, input.message_id, input.reason)

    @mutation("Moderators only. It deletes the report, and does nothing to its player.")
    async def close_report(self, info: Info, input: CloseReportInput) -> ModerationPayload:
        return await moderate(info, reporting.close_report, input.report_id, input.reason)
