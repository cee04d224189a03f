"""strawberry's permission classes and extensions run on every call, under either engine."""

import asyncio
import gc
import json
import warnings
from collections.abc import AsyncGenerator

import pytest
import strawberry
from strawberry.extensions import FieldExtension, QueryDepthLimiter, SchemaExtension

from api.common.context import Context
from api.execution import strawberry_engine
from api.execution.documents import Documents
from api.execution.fast_engine import FastEngine
from api.library_internals import StrawberryExecutor, core_schema
from api.limits.limits import Limits
from ciub.settings import ExecutorName
from tests.support.api import Game
from tests.support.wire import EVENTS, problem


class Nobody(strawberry.BasePermission):
    def has_permission(self, source, info, **arguments):
        return False


class Shouted(FieldExtension):
    def resolve(self, next_, source, info, **arguments):
        return next_(source, info, **arguments).upper()


class Silenced(FieldExtension):
    async def resolve_async(self, next_, source, info, **arguments):
        await next_(source, info, **arguments)
        return Said(text="")


@strawberry.input
class SayInput:
    text: str


@strawberry.type
class Said:
    text: str
    loud: str = strawberry.field(default="hello", extensions=[Shouted()])
    secret: str | None = strawberry.field(default="hush", permission_classes=[Nobody])

    @strawberry.field
    async def later(self) -> str:
        return self.text


@strawberry.type
class Query:
    @strawberry.field
    def said(self) -> list[Said]:
        return [Said(text="a"), Said(text="b")]

    @strawberry.field
    async def broken(self) -> str:
        raise ValueError("at once")

    @strawberry.field
    def nested(self) -> "Query":
        return Query()


@strawberry.type
class Mutation:
    @strawberry.mutation
    async def say(self, info: strawberry.Info, input: SayInput) -> Said:
        return Said(text=input.text)

    @strawberry.mutation(permission_classes=[Nobody])
    async def forbidden(self, info: strawberry.Info, input: SayInput) -> Said | None:
        return Said(text=input.text)

    @strawberry.mutation(extensions=[Silenced()])
    async def silenced(self, info: strawberry.Info, input: SayInput) -> Said:
        return Said(text=input.text)


@strawberry.type
class Subscription:
    @strawberry.subscription
    async def said(self) -> AsyncGenerator[Said, None]:
        for _ in range(3):
            yield Said(text="hello")


SCHEMA = strawberry.Schema(
    Query, Mutation, Subscription, execution_context_class=StrawberryExecutor
)


@pytest.fixture(params=ExecutorName)
def engine(request, monkeypatch):
    if request.param is ExecutorName.FAST:
        return FastEngine(core_schema(SCHEMA))
    monkeypatch.setattr(strawberry_engine, "build_schema", lambda extensions: SCHEMA)
    return strawberry_engine.StrawberryEngine([])


def prepared(query):
    return Documents(core_schema(SCHEMA), Limits()).check(query)


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ("forbidden(input: $input) { text }", None),
        ("silenced(input: $input) { text }", {"text": ""}),
        ("say(input: $input) { text loud }", {"text": "hello", "loud": "HELLO"}),
        ("say(input: $input) { secret }", {"secret": None}),
    ],
)
def test_a_mutation_is_guarded_on_its_later_calls_too(engine, selection, expected):
    operation = prepared(f"mutation($input: SayInput!) {{ it: {selection} }}")
    for _ in range(3):
        answer = engine.execute(operation, {"input": {"text": "hello"}}, Context(None))
        assert json.loads(asyncio.run(answer))["data"] == {"it": expected}


def test_each_answer_of_a_subscription_is_guarded(engine):
    async def read():
        answers = engine.subscribe(
            prepared("subscription { said { loud secret } }"), {}, Context(None)
        )
        return [json.loads(answer)["data"] async for answer in answers]

    assert asyncio.run(read()) == [{"said": {"loud": "HELLO", "secret": None}}] * 3


def test_fields_that_a_failure_leaves_unstarted_cause_no_warning(engine):
    query = (
        "{ broken "
        + "nested { " * 6
        + "said { a: later b: later }"
        + " said { later } }" * 6
        + " }"
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        answer = json.loads(asyncio.run(engine.execute(prepared(query), {}, Context(None))))
        gc.collect()
    assert answer["data"] is None
    assert [str(each.message) for each in caught if "never awaited" in str(each.message)] == []


def test_a_schema_extension_sees_every_operation_whatever_the_setting(
    sqlite_url, serve, monkeypatch
):
    seen = []

    class Witness(SchemaExtension):
        def on_execute(self):
            seen.append(self.execution_context.operation_type.value)
            yield

    extensions = [Witness, lambda: QueryDepthLimiter(max_depth=4)]
    monkeypatch.setattr("api.execution.engine.EXTENSIONS", extensions)
    server = serve(sqlite_url, executor=ExecutorName.FAST)
    game = Game([server.register("Ada"), server.register("Bo")])
    seen.clear()

    game.play_randomly(3)
    game.mover.query("{ me { id } }")
    with game.mover.subscription(EVENTS, id=game.id) as events:
        next(events)

    assert seen == ["mutation"] * 3 + ["query", "subscription"]
    too_deep = game.mover.post("{ lobbies { nodes { rematch { rematch { rematch { id } } } } } }")
    assert problem(too_deep)["code"] == "GRAPHQL_VALIDATION_FAILED"
