"""Decorators and helpers that declare fields with a description.

strawberry's own decorators would hide a method's type from mypy.
"""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import wraps
from typing import Annotated, Any, TypeVar, cast

import strawberry

from api.common.context import Info
from infra.concurrency.clients import take_turn

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

InvitationCode = Annotated[
    str | None,
    strawberry.argument(description="If it is private: its code, or the whole link that has it."),
]


def resolver(description: str, *, graphql_type: object = None) -> Callable[[F], F]:
    """Declares a method as a field.

    `graphql_type` is for a resolver that answers at once when it can, and awaits otherwise.
    """
    field = strawberry.field(description=description, graphql_type=graphql_type)
    return cast(Callable[[F], F], field)


def mutation(description: str) -> Callable[[F], F]:
    return cast(Callable[[F], F], strawberry.mutation(description=description))


def subscription(description: str) -> Callable[[F], F]:
    """Declares an async generator, which takes `info`, as a subscription.

    Each of its values waits for room in the queue of reads, and for its client's turn.
    """

    def declare(source: F) -> F:
        @wraps(source)
        async def queued(self: object, info: Info, **arguments: Any) -> AsyncGenerator[Any, None]:
            async with aclosing(source(self, info, **arguments)) as values:
                async for value in values:
                    if place := info.context.place:
                        await place.enter()
                    await take_turn()
                    yield value

        return cast(F, strawberry.subscription(description=description)(queued))

    return declare


def optional(description: str) -> Any:
    """An input field that can be left out. `given` reads it."""
    return strawberry.field(default=strawberry.UNSET, description=description)


def given(value: T) -> T | None:
    """The value of an optional argument or input field, or None if it was left out."""
    return None if value is strawberry.UNSET else value
