"""Every way from the schema to a match or a tournament is classed by whom it can lead there."""

from graphql import get_named_type, is_abstract_type, is_object_type

from api.schema import schema

GRAPHQL = schema._schema
# What holds a match or a tournament, and nothing that is not on the way to it.
WRAPPERS = {"MatchConnection", "MatchEdge", "TournamentConnection", "TournamentEdge"}
IDS = {"matchId", "tournamentId", "recordUrl", "receipt"}

CLASSES = {
    "takes the match's id, which is its link": """
        Query.match Subscription.matchUpdates MatchPayload.match Match.recordUrl Match.receipt
    """,
    "takes the tournament's code, or a part in it": """
        Query.tournament Query.node Subscription.tournamentUpdates TournamentPayload.tournament
        Match.tournament
    """,
    "lists only what is public": """
        Query.lobbies Subscription.lobbyUpdates MatchResult.match Void.match Void.matchId
        ResultLeaf.matchId RatingChange.matchId RatingChange.match Record.match Report.matches
        LoggedEvent.match
    """,
    "lists what is public, and the caller's own": """
        Query.matches Query.tournaments TournamentRound.matches Match.rematch Match.rematchOf
    """,
    "lists only the caller's own": """
        Query.myActiveMatches Query.myInvitations Subscription.myMatchUpdates Notification.match
        TournamentStanding.missedMatchId
    """,
    "is for moderators, who were given the link": "Report.match ModerationAct.matchId",
    "is an id that opens nothing": "ModerationAct.tournamentId",
}


def ways():
    def leads_there(type_):
        kinds = GRAPHQL.get_possible_types(type_) if is_abstract_type(type_) else [type_]
        return any(each.name in {"Match", "Tournament", *WRAPPERS} for each in kinds)

    return {
        f"{owner.name}.{name}"
        for owner in GRAPHQL.type_map.values()
        if is_object_type(owner) and owner.name not in WRAPPERS
        for name, field in owner.fields.items()
        if leads_there(get_named_type(field.type)) or name in IDS or name.endswith("MatchId")
    }


def test_every_way_is_classed():
    classed = [way for each in CLASSES.values() for way in each.split()]
    assert sorted(classed) == sorted(ways()), (
        "ask infra/visibility.py, test that, and class it here"
    )
