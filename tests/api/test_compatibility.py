"""No release may break a client that was written against an earlier one."""

from pathlib import Path

import pytest
from graphql import build_schema, find_breaking_changes, find_dangerous_changes

from api.schema import schema
from tests.support.servers import run_ciub

DATA = Path(__file__).parents[1] / "data"


def breaches(promised, offered):
    """A default that changes breaks no document, but changes what documents mean."""
    old, new = build_schema(promised), build_schema(offered)
    dangers = find_dangerous_changes(old, new)
    defaults = [each for each in dangers if "DEFAULT_VALUE_CHANGE" in each.type.name]
    return [change.description for change in find_breaking_changes(old, new) + defaults]


@pytest.mark.parametrize("promise", ["core.graphql", "schema-baseline.graphql"])
def test_the_schema_keeps_its_promises(promise):
    assert breaches((DATA / promise).read_text(encoding="utf-8"), schema.as_str()) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [("pileSize: Int!", "pile: Int!"), ("first: Int! = 100", "first: Int! = 10")],
)
def test_a_breaking_change_is_noticed(before, after):
    assert breaches(schema.as_str(), schema.as_str().replace(before, after))


def test_the_command_prints_the_schema_whatever_the_terminals_encoding():
    printed = run_ciub("schema", PYTHONIOENCODING="ascii")
    assert (printed.returncode, printed.stdout) == (0, schema.as_str() + "\n")
