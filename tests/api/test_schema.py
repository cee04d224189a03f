from pathlib import Path

from graphql import get_named_type, is_leaf_type

from api.schema import schema
from domain.match.event_types import EVENT_TYPES
from tests.support.api import Game

ROOT = Path(__file__).parents[2]
GRAPHQL = schema._schema


def test_the_committed_schema_is_current():
    committed = (ROOT / "schema.graphql").read_text(encoding="utf-8")
    assert committed.strip() == schema.as_str().strip(), "run `make schema`"


def test_everything_in_the_schema_is_described():
    undescribed = []
    for name, type_ in GRAPHQL.type_map.items():
        members = {**getattr(type_, "fields", {}), **getattr(type_, "values", {})}
        parts = {name: type_, **{f"{name}.{key}": member for key, member in members.items()}}
        undescribed += [path for path, part in parts.items() if not part.description]
    assert [path for path in undescribed if not path.startswith("__")] == []


def test_every_stored_event_has_a_graphql_type():
    offered = {each.name for each in GRAPHQL.get_possible_types(GRAPHQL.type_map["MatchEvent"])}
    assert offered == {event.__name__ for event in EVENT_TYPES.values()}


def test_all_fields_of_all_events_can_be_selected_together(sqlite_server):
    def selection(type_, depth):
        parts = ["__typename"]
        for name, field in getattr(type_, "fields", {}).items():
            if is_leaf_type(inner := get_named_type(field.type)):
                parts.append(name)
            elif depth:
                parts.append(f"{name} {selection(inner, depth - 1)}")
        return f"{{ {' '.join(parts)} }}"

    events = GRAPHQL.get_possible_types(GRAPHQL.type_map["MatchEvent"])
    fragments = " ".join(f"... on {event.name} {selection(event, depth=1)}" for event in events)
    players = [sqlite_server.register("Ada"), sqlite_server.register("Bo")]
    game = Game(players, length="NORMAL")  # a short one can end within these moves
    player = game.play_randomly(150).mover
    game.play("resign")

    assert (
        len(player.match(game.id, f"events(first: 350) {{ {fragments} }}")["events"])
        == game.version
    )


def test_only_things_with_one_identity_have_an_id():
    for name in ("Seat", "Die", "Card", "DisplayedCard", "Move", "Standing", "MatchEvent"):
        assert "id" not in GRAPHQL.type_map[name].fields
