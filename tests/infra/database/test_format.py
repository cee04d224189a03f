"""Only a migration keeps two releases off one database, so whatever changes storage needs one."""

from domain.match.event_types import EVENT_TYPES
from domain.match.versions import RULEBOOKS
from infra.accounts.tokens import TokenScope
from infra.database.migrations import formats
from projections.catalog import PROJECTIONS


def test_new_events_rules_scopes_and_projections_come_with_a_new_format():
    stored = {
        "event types": len(EVENT_TYPES),
        "rules": len(RULEBOOKS),
        "scopes": len(TokenScope),
        **{each.name: each.version for each in PROJECTIONS},
    }
    assert (formats()[-1], stored) == (
        "0019",
        {
            "event types": 30,
            "rules": 1,
            "scopes": 3,
            "lobbies": 1,
            "agenda": 2,
            "boards": 5,
            "history": 2,
            "results": 1,
            "ratings": 3,
            "statistics": 3,
        },
    )
