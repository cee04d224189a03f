"""Planned and shared execution must answer exactly as strawberry's own executor does."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from graphql import get_named_type, is_abstract_type, is_leaf_type, is_required_argument, parse

from api.common.context import Context
from api.execution import fast_engine, operation_plans
from api.execution.documents import Operation
from api.execution.operation_plans import OperationPlans
from api.execution.planner import context_only
from api.schema import schema
from ciub.settings import ExecutorName
from tests.support.api import Game
from tests.support.play import await_counted

GRAPHQL = schema._schema
CHANGES_BY_ITSELF = {"serverTime", "receipt"}
SLOW = {"analysis", "odds", "suggestedMove", "verification"}


def random_selection(type_, rng, depth):
    """With aliases, repeats, fragments and __typename, as clients' tools generate them."""
    type_ = get_named_type(type_)
    if is_leaf_type(type_):
        return ""
    parts = ["__typename"]
    if is_abstract_type(type_) and depth:
        for possible in GRAPHQL.get_possible_types(type_):
            parts.append(f"... on {possible.name} {random_selection(possible, rng, depth - 1)}")
    for name, field in getattr(type_, "fields", {}).items():
        is_leaf = is_leaf_type(get_named_type(field.type))
        if name in CHANGES_BY_ITSELF | SLOW or any(map(is_required_argument, field.args.values())):
            continue
        if rng.random() < 0.7 and (is_leaf or (depth and type_.name != "Player")):
            alias = rng.choice(["", f"{name}Again: "])
            for _ in range(rng.choice([1, 1, 2])):
                parts.append(f"{alias}{name} {random_selection(field.type, rng, depth - 1)}")
    return "{ " + " ".join(parts) + " }"


def both_answers(server, query, **variables):
    async def run():
        services = server.services
        document = parse(query)  # larger than the limits allow
        operation = Operation(query, document, document.definitions[0], None, None, False, [])
        ours = fast_engine.FastEngine(GRAPHQL)
        ordinary = await schema.execute(query, variables, Context(services))
        cold, warm = [await ours.execute(operation, variables, Context(services)) for _ in "12"]
        assert cold == warm
        return json.loads(warm), ordinary

    return server.call(run())


@pytest.fixture
def sqlite_server(sqlite_url, serve):
    return serve(sqlite_url, executor=ExecutorName.FAST)


@pytest.fixture
def game(sqlite_server):
    return Game([sqlite_server.register(name) for name in ("Ada", "Bö")]).play_randomly(60)


def test_planned_answers_equal_the_ordinary_ones(sqlite_server, game, monkeypatch):
    planned = []
    complete = OperationPlans.complete

    def counted(*arguments):
        planned.append(complete(*arguments))
        return planned[-1]

    monkeypatch.setattr(OperationPlans, "complete", counted)
    for seed in range(12):
        if seed == 8:
            game.play("resign")
            await_counted(game.players[0], game.id)
        selection = random_selection(GRAPHQL.type_map["Match"], random.Random(seed), depth=3)
        ours, ordinary = both_answers(sqlite_server, f'{{ match(id: "{game.id}") {selection} }}')
        assert ordinary.errors is None
        assert json.dumps(ours, indent=0) == json.dumps({"data": ordinary.data}, indent=0)
    assert len(planned) > 12


def test_a_failing_field_is_reported_as_ordinarily(sqlite_server, game, monkeypatch):
    monkeypatch.setattr("api.matches.board.moves_of", lambda *_: 1 / 0)
    monkeypatch.setattr("api.matches.board._known_moves", lambda *_: [])
    query = f'{{ match(id: "{game.id}") {{ version board {{ turn legalMoves {{ notation }} }} }} }}'

    ours, ordinary = both_answers(sqlite_server, query)

    assert ours["data"] == ordinary.data == {"match": {"version": game.version, "board": None}}
    assert [error["path"] for error in ours["errors"]] == [error.path for error in ordinary.errors]


@pytest.mark.parametrize(
    "selection",
    [
        "refusal { code } events { version hash } match { board { legalMoves { notation } } }",
        "match { version old: board(version: 9) { turn } }",
        "match { version future: board(version: 9999) { turn } }",
    ],
)
def test_a_direct_mutation_runs_once_and_answers_as_ordinarily(sqlite_server, game, selection):
    query = (
        f"mutation($input: PlayMoveInput!) {{ made: playMove(input: $input) {{ {selection} }} }}"
    )
    input = {"matchId": game.id, "move": game.random_move(), "requestId": "once"}

    game.mover.post(query, input={**input, "move": "?"})  # a document's first run is ordinary
    ours = game.mover.post(query, input=input)
    context = Context(sqlite_server.services, game.mover.token)
    ordinary = sqlite_server.call(schema.execute(query, {"input": input}, context))

    assert ours["data"] == ordinary.data
    assert [each["path"] for each in ours.get("errors", [])] == [
        each.path for each in ordinary.errors or []
    ]


@pytest.mark.parametrize(
    "declaration, argument",
    [
        ("$input: PlayMoveInput!", "$input"),
        ('$input: PlayMoveInput = {matchId: "default", move: "roll"}', "$input"),
        ("$input: String!", '{matchId: "inline", move: $input}'),
    ],
)
def test_a_direct_mutation_reads_its_variables_as_ordinarily(sqlite_server, declaration, argument):
    query = f"mutation({declaration}) {{ playMove(input: {argument}) {{ refusal {{ message }} }} }}"
    player, move = sqlite_server.register("Ada"), {"matchId": "given", "move": "roll"}
    inputs = [move, "roll", None, {}, [move], {**move, "move": 1}, {**move, "surplus": 1}]
    inputs += [{**move, "expectedVersion": n} for n in (None, 1, 1.0, 1.5, True, "1", 2**31)]
    inputs += [{**move, "matchId": 7}, {**move, "move": None}]
    for variables in [*({"input": input} for input in inputs), {}] * 2:
        ours = player.post(query, **variables)
        context = Context(sqlite_server.services, player.token)
        ordinary = sqlite_server.call(schema.execute(query, variables, context))

        assert ours.get("data") == ordinary.data
        assert [each["message"] for each in ours.get("errors", [])] == [
            each.message for each in ordinary.errors or []
        ]


def test_a_mutation_whose_answer_needs_the_ordinary_executor_is_not_run_again(sqlite_server):
    host = sqlite_server.register("Host")
    selection = "match { id events(first: 1) { version } }"
    created = [host.mutate("createMatch", selection)["match"]["id"] for _ in range(2)]
    listed = host.query("{ lobbies { nodes { id } } }")["lobbies"]["nodes"]
    assert [lobby["id"] for lobby in listed] == created[::-1]


def test_skip_and_include_follow_each_requests_variables(game):
    query = "query($id: ID!, $on: Boolean!) { match(id: $id) { version status @include(if: $on) } }"
    answers = [game.mover.query(query, id=game.id, on=on)["match"] for on in (True, False, True)]
    assert ["status" in answer for answer in answers] == [True, False, True]


def test_spectators_share_one_execution(sqlite_server, game, monkeypatch):
    document = "subscription($id: ID!) { matchUpdates(matchId: $id) { version board { turn } } }"
    with ExitStack() as stack:
        spectator = sqlite_server.anonymous()
        feeds = [
            stack.enter_context(spectator.subscription(document, id=game.id)) for _ in range(8)
        ]
        assert {next(feed)["version"] for feed in feeds} == {game.version}
        executions = []
        monkeypatch.setattr("api.execution.sharing.SHARE_SECONDS", 60)
        monkeypatch.setattr(
            operation_plans, "context_only", lambda c: executions.append(c) or context_only(c)
        )

        game.play_randomly(1)

        assert {next(feed)["version"] for feed in feeds} == {game.version}
    assert len([context for context in executions if context.can_share]) == 1  # not the mover's


def test_subscribers_with_other_variables_get_their_own_answers(game):
    document = """subscription($id: ID!, $n: Int!) {
        matchUpdates(matchId: $id) { events(first: $n) { version } } }"""
    with ExitStack() as stack:
        feeds = [
            stack.enter_context(game.mover.subscription(document, id=game.id, n=n)) for n in (1, 2)
        ]
        assert [len(next(feed)["events"]) for feed in feeds] == [1, 2]
        game.play_randomly(1)
        assert [len(next(feed)["events"]) for feed in feeds] == [1, 2]


@pytest.mark.parametrize("host_first", [True, False])
def test_no_viewer_gets_what_was_meant_for_another(sqlite_server, host_first):
    host, guest = sqlite_server.register("Host"), sqlite_server.register("Guest")
    match_id = host.must("createMatch", private=True)["id"]
    code = host.match(match_id, "invitationCode")["invitationCode"]
    document = "subscription($id: ID!) { matchUpdates(matchId: $id) { version invitationCode } }"
    viewers = [
        (host, code),
        (sqlite_server.anonymous(), None),
        (sqlite_server.register("Eve"), None),
    ]
    viewers = viewers if host_first else viewers[::-1]
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        feeds = [stack.enter_context(who.subscription(document, id=match_id)) for who, _ in viewers]
        before = [update["invitationCode"] for update in pool.map(next, feeds)]
        guest.must("joinMatch", matchId=match_id, invitationCode=code)
        after = [update["invitationCode"] for update in pool.map(next, feeds)]
    assert code
    assert before == after == [expected for _, expected in viewers]
