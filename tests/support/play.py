"""Shortcuts for tests of lobbies, clocks and bots."""

from tests.support.waiting import eventually


def refusal_code(caller, mutation, /, **input):
    refusal = caller.mutate(mutation, **input)["refusal"]
    return refusal and refusal["code"]


def event_types(caller, match_id):
    events = caller.match(match_id, "events(first: 1000) { __typename }")["events"]
    return [event["__typename"] for event in events]


def await_status(caller, match_id, status):
    eventually(lambda: caller.match(match_id, "status")["status"] == status)


def against_bots(host, *levels, **options):
    """The id of a started match."""
    match_id = host.must("createMatch", length="SHORT", **options)["id"]
    for level in levels:
        host.must("addBot", matchId=match_id, level=level)
    return host.must("startMatch", matchId=match_id)["id"]
