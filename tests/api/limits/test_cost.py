import asyncio

import pytest
from graphql import (
    get_introspection_query,
    get_named_type,
    is_abstract_type,
    is_leaf_type,
    is_required_argument,
)

from api.execution.documents import Documents
from api.execution.errors import RequestError
from api.limits import prices
from api.limits.limits import Limits
from api.schema import schema

GRAPHQL = schema._schema


def cost(query, **variables):
    return Documents(GRAPHQL, Limits()).check(query).estimator.size(variables).cost


def everything(
    type_,
    depth,
    but=("analysis", "verification", "rematch", "rematchOf", "Match.events", "Player.rank"),
):
    """All that needs no argument. Of the objects further down, only their plain fields."""
    type_ = GRAPHQL.type_map[type_] if isinstance(type_, str) else get_named_type(type_)
    if is_abstract_type(type_):
        kinds = GRAPHQL.get_possible_types(type_)
        return " ".join(f"... on {kind.name} {{ {everything(kind, depth)} }}" for kind in kinds)
    parts = ["__typename"]
    for name, field in type_.fields.items():
        if name in but or f"{type_.name}.{name}" in but:
            continue
        if any(map(is_required_argument, field.args.values())):
            continue
        if is_leaf_type(get_named_type(field.type)):
            parts.append(name)
        elif depth and (type_.name != "Player" or not field.args):
            inner = 0 if get_named_type(field.type).name == "Player" else depth - 1
            parts.append(f"{name} {{ {everything(field.type, inner)} }}")
    return " ".join(parts)


@pytest.mark.parametrize(
    "query",
    [
        get_introspection_query(),
        get_introspection_query(input_value_deprecation=True, type_depth=30),
        f'subscription {{ matchUpdates(matchId: "") {{ {everything("Match", 3)} }} }}',
        f'{{ match(id: "") {{ events(first: 1000) {{ {everything("MatchEvent", 1)} }} }} }}',
        f"{{ leaderboard(first: 100) {{ nodes {{ player {{ {everything('Player', 2)} }} }} }} }}",
    ],
    ids=["introspection", "deep introspection", "whole match", "1000 events", "100 players"],
)
def test_the_most_that_real_use_asks_for_is_well_within_the_limits(query):
    assert cost(query) < Limits().max_cost * 0.7


def test_a_page_costs_by_its_size_however_that_is_given():
    def page(first, declared="", **variables):
        return cost(f"query{declared} {{ lobbies{first} {{ nodes {{ id }} }} }}", **variables)

    row = prices.ROW + 2
    assert page("") == page("(first: $n)", "($n: Int)") == prices.PAGE + 20 * row
    assert page("(first: 90)") == prices.PAGE + 90 * row
    assert page("(first: $n)", "($n: Int! = 90)") == page("(first: 90)")
    assert page("(first: $n)", "($n: Int! = 1)", n=90.0) == page("(first: 90)")
    assert page("(first: -9999)") == page("(first: 1)")


def test_a_cached_operation_is_measured_again_for_another_page_size():
    query = "query($n: Int!) { lobbies(first: $n) { ...Page } } fragment Page on MatchConnection {"
    measure = Documents(GRAPHQL, Limits()).check(query + "nodes { id } }").estimator
    costs = [measure.size({"n": n}).cost - prices.PAGE for n in (1, 100, 100, 1)]
    assert [each / (prices.ROW + 2) for each in costs] == [1, 100, 100, 1]


def test_an_old_board_costs_its_replay():
    now, then = (
        cost(f'{{ match(id: "") {{ board{a} {{ turn }} }} }}') for a in ("", "(version: 9)")
    )
    assert (now, then) == (3, 2 + prices.SURCHARGES["board(version)"])


def test_every_price_is_for_something_in_the_schema():
    known = set(GRAPHQL.type_map)
    for type_ in GRAPHQL.type_map.values():
        for name, field in getattr(type_, "fields", {}).items():
            known |= {name, f"{type_.name}.{name}"}
            known |= {f"{name}({argument})" for argument in getattr(field, "args", ())}
    assert {*prices.SURCHARGES, *prices.LENGTHS} <= known


def test_the_cache_of_documents_is_bounded_by_their_size(monkeypatch):
    monkeypatch.setattr("api.execution.documents.CACHE_BYTES", 1_000_000)
    documents = Documents(GRAPHQL, Limits())
    padding = "," * 10 + "#" + "🎲" * 10_000
    queries = [f"query Q{n} {{ __typename }}{padding}" for n in range(6)]
    operations = [asyncio.run(documents.prepare(query)) for query in queries]
    assert documents.known(queries[0], None) is None
    assert documents.known(queries[-1], None) is operations[-1]


def test_depth_is_counted_through_fragments():
    query = '{ match(id: "") { ...M } } fragment M on Match { board { seats { player { id } } } }'
    assert Documents(GRAPHQL, Limits(max_depth=5)).check(query)
    with pytest.raises(RequestError, match="5 fields deep; the limit is 4"):
        Documents(GRAPHQL, Limits(max_depth=4)).check(query)


def test_the_deepest_document_that_validates_can_be_measured():
    chain = " ".join(f"fragment F{n} on Query {{ ...F{n + 1} }}" for n in range(195))
    assert cost(f"{{ ...F0 }} {chain} fragment F195 on Query {{ __typename }}") == 1
