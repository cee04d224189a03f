"""Copying from the accounts to the scores who is on the boards, and who is a bot."""

from collections.abc import Collection

from sqlalchemy import Connection, or_, select

from domain.match.ids import PlayerId
from infra.accounts.rows import IS_CLOSED
from infra.database.tables import accounts
from projections.ratings.leaderboard import ALL_TIME_SCOPE
from projections.ratings.score_tables import UNLISTED, Listing, ScoreTables


def listings_of(connection: Connection, players: Collection[PlayerId]) -> dict[PlayerId, Listing]:
    """What the accounts say now."""
    query = select(accounts.c.id, ~IS_CLOSED, accounts.c.is_bot).where(accounts.c.id.in_(players))
    rows = connection.execute(query) if players else ()
    return dict.fromkeys(players, Listing()) | {id: Listing(*listing) for id, *listing in rows}


def listed_wrongly(
    connection: Connection, tables: ScoreTables, among: Collection[PlayerId] | None
) -> list[PlayerId]:
    """The players whose scores disagree with their accounts."""
    scores = tables.scores.c
    differs = or_((scores.tier == UNLISTED) != IS_CLOSED, scores.is_bot != accounts.c.is_bot)
    query = select(scores.player).join(accounts, accounts.c.id == scores.player)
    query = query.where(scores.scope == ALL_TIME_SCOPE, differs)
    return list(
        connection.scalars(query if among is None else query.where(scores.player.in_(among)))
    )


def relist(connection: Connection, tables: ScoreTables, player: PlayerId) -> None:
    """Makes all of a player's scores agree with the account."""
    listing = listings_of(connection, [player])[player]
    old = tables.load(connection, None, [player])
    tables.replace(
        connection, old, {key: row._replace(listing=listing) for key, row in old.items()}
    )
