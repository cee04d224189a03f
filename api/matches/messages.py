"""The chat at a table."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from typing import Annotated, Final

import strawberry
from strawberry import UNSET, argument, field

from api.common.context import Info
from api.common.fields import given, mutation, optional, resolver, subscription
from api.common.paging import Count, CountedConnection, check_page_size, page_of
from api.common.refusals import Refusal
from api.players.player import Player
from api.usecases import chatting
from domain.match import state
from domain.refusals import Refused
from infra.cursors import decode_cursor, encode_cursor
from infra.database.microseconds import from_microseconds
from infra.ids import NO_MATCH, parse_match_id
from infra.social import chat

_CURSOR: Final = "messages"


@strawberry.type(description="What a player said at a table. It is in no event and no record.")
class Message:
    stored: strawberry.Private[chat.Message]

    @resolver("What `reportMessage` takes.")
    def id(self) -> strawberry.ID:
        return strawberry.ID(self.stored.id)

    @resolver("Who said it.")
    def author(self) -> Player:
        return Player.of(self.stored.author_id)

    @resolver("One line. Treat it as text, never as markup.")
    def text(self) -> str:
        return self.stored.text

    @resolver("When the server stored it.")
    def at(self) -> datetime:
        return from_microseconds(self.stored.sent)

    @resolver("Pass it as `after` to go on from here.")
    def cursor(self) -> str:
        return encode_cursor(_CURSOR, self.stored.sent)


@strawberry.type(description="A page of messages, oldest first.")
class MessageConnection(CountedConnection[Message]):
    pass


async def page_of_messages(
    info: Info, match: state.Match, first: int, after: str | None
) -> MessageConnection:
    check_page_size(first)
    start, viewer = decode_cursor(_CURSOR, after, Count) or 0, await info.context.viewer()
    chat = info.context.services.community.chat
    reader = viewer.player_id if viewer and viewer.player_id in match.players else None
    since = await chatting.seated_after(info.context.services, match.id, reader) if reader else 0

    async def count() -> int:
        return await chat.count(match.id, reader, since) if reader else 0

    found = await chat.page(match.id, reader, first + 1, max(start, since)) if reader else []
    page = page_of(_CURSOR, found, first, after, lambda message: message.sent)
    return MessageConnection.of(page, lambda message: Message(stored=message), count=count)


@strawberry.input(description="Saying something at a table.")
class SendMessageInput:
    match_id: strawberry.ID = field(description="A match that the caller sits at.")
    text: str = field(description=f"Up to {chatting.MAX_MESSAGE_LENGTH} characters.")
    request_id: str | None = optional(
        "Chosen by the client: up to 128 characters. A repeat returns the first call's message."
    )


@strawberry.type(description="A stored message, or a refusal.")
class MessagePayload:
    message: Message | None = field(default=None, description="Null on a refusal.")
    refusal: Refusal | None = field(default=None, description="Null on success.")


@strawberry.type
class MessageMutations:
    @mutation("Say something to those who sit at a table, until a day after its match has ended.")
    async def send_message(self, info: Info, input: SendMessageInput) -> MessagePayload:
        match_id = parse_match_id(input.match_id) or NO_MATCH
        try:
            sent = await info.context.run(
                chatting.send_message, match_id, input.text, given(input.request_id)
            )
        except Refused as refused:
            return MessagePayload(refusal=Refusal.of(refused))
        return MessagePayload(message=Message(stored=sent))


@strawberry.type
class MessageSubscriptions:
    @subscription(
        "The chat of a table that the caller sits at: stored messages, then live ones, once each."
    )
    async def match_messages(
        self,
        info: Info,
        match_id: strawberry.ID,
        after: Annotated[
            str | None, argument(description="The `cursor` of the last message that you have.")
        ] = UNSET,
    ) -> AsyncGenerator[Message, None]:
        services, caller = info.context.services, await info.context.caller()
        start = decode_cursor(_CURSOR, given(after), Count) or 0
        feed = chatting.follow_messages(
            services, caller, parse_match_id(match_id) or NO_MATCH, start
        )
        async with aclosing(feed) as messages:
            async for message in messages:
                yield Message(stored=message)
