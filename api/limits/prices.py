"""What fields cost. The unit is one plain field in an answer."""

from typing import Final

# This much cost counts as one operation against a rate.
OPERATION: Final = 500

# A subscription answers again and again. What it sends counts against the rate as well.
SUBSCRIPTION_FACTOR: Final = 5
BYTES_PER_OPERATION: Final = 25_000

# What a record holds in the queue of reads while it is built.
RECORD: Final = 25_000

OPERATIONS_PER_OAUTH_REQUEST: Final = 5

# An alias is written out in every row, so a long one would multiply the answer's size.
ALIAS_LETTERS_PER_FIELD: Final = 32

# Resolvers refuse a larger `first` themselves, with a message that names it.
LARGEST_PAGE: Final = 1000

# Reading a page from the database, and each row of it, before any field.
PAGE: Final = 100
ROW: Final = 4

# Dearer fields, named as `field`, `Type.field` or `field(argument)`.
SURCHARGES: Final = {
    "board(version)": 2_500,
    "events(types)": 2_500,
    "events(seat)": 2_500,
    "Player.rank": 100,
    "Match.statistics": 1_000,
    "Query.statistics": 1_000,
    "headToHead": 100,
    "joinRefusal": 100,
    "receipt": 250,
    "inclusionProof": 250,
    "consistencyProof": 250,
    "checkpoint": 500,
    "appRequest": 500,
    "deviceRequest": 500,
    "Report.chat": 100,
    "Report.matches": 100,
    "Query.records": 1_000,
    "standingsCsv": 2_000,
    "Query.projections": 100,
    "resultCounted": 2_000,
    "verification": 10_000,
    "analysis": 10_000,
    "cardsInReach": 50,
    "cardsShowing": 50,
    "pushKey": 250,
    "recentAmendments": 100,
    "Board.after": 1_000,
    "odds": 8_000,
    "suggestedMove": 8_000,
}

# A list without a `first` is taken to be this long: by Type.field, or else by its items' type.
USUAL_LENGTH: Final = 10
LENGTHS: Final = {
    "Player": 4,
    "Seat": 4,
    "Standing": 4,
    "Card": 5,
    "DisplayedCard": 5,
    "ShowingCard": 2,
    "Move": 40,
    "Report.chat": 20,
    "Report.matches": 30,
    "Record": 3,
    "SeatStatistics": 4,
    "SeatAnalysis": 4,
    "TurnAnalysis": 40,
    "WinChances": 40,
    "Analysis.moments": 6,
    "SeatAnalysis.mistakes": 3,
    "Moment.dice": 5,
    "Tournament.rounds": 20,
    "TournamentRound.byes": 1,
    "TournamentRound.forfeitWinners": 1,
    "TournamentRound.removed": 1,
    "TournamentRound.cancelledTables": 1,
    "Query.cards": 50,
    "CardStatistics": 50,
    # Introspection, as averages over the schema. Most types wrap no other.
    "__Schema.types": 200,
    "__Type.fields": 5,
    "__Type.inputFields": 1,
    "__Type.enumValues": 1,
    "__Type.interfaces": 1,
    "__Type.possibleTypes": 1,
    "__Type.ofType": 0.5,
    "__Field.args": 1,
}
