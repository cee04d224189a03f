"""Who may see a match or a tournament. Every list, link, figure, feed and file asks this module.

- On a server for *members only*, nobody sees any of it without a member's valid token. All that
  follows holds among the members.
- A match is *private* if it has an invitation code. So are the matches of a private tournament,
  and the rematch of a private match.
- It is *public* if it is not private, has a rated result, or has a leaf in the tree of results.
- Otherwise it is *hidden*. Its id opens it, so nothing may tell that id to a stranger.

A private tournament's id stands in records, and so opens nothing. Titles of private matches and
tournaments are for their insiders: the players, the organiser, and whoever holds the code.
"""

from collections.abc import Collection
from datetime import datetime
from typing import Final, NamedTuple, Protocol

from sqlalchemy import ColumnElement, exists, select

from domain.game.events import MatchFinished
from domain.match.events import MatchStarted
from domain.match.ids import MatchId, PlayerId, TournamentId
from domain.match.state import Match
from domain.reasons import Reason
from domain.refusals import Refused
from domain.tournament.terms import Terms
from infra.accounts.accounts import Accounts
from infra.database import tables
from infra.matches.invitations import invitation_to
from infra.store import Store

_match: Final = tables.match_secrets.c
_tournament: Final = tables.tournament_secrets.c
_standing: Final = tables.tournament_standings.c
_HAS_CODE: Final = _match.invitation_code.is_not(None)


class Visitor(NamedTuple):
    """Whoever asks: a player or a stranger, with the invitation codes that they have shown."""

    player: PlayerId | None
    codes: frozenset[str]


class _Tournament(Protocol):
    """A tournament's state, or its summary."""

    @property
    def terms(self) -> Terms: ...
    @property
    def started_at(self) -> datetime | None: ...
    @property
    def ended_at(self) -> datetime | None: ...


def is_private(match_id: ColumnElement[str]) -> ColumnElement[bool]:
    """The SQL condition for a private match."""
    return exists().where(_match.match_id == match_id, _HAS_CODE)


def is_public(
    match_id: ColumnElement[str], has_rated_result: ColumnElement[bool]
) -> ColumnElement[bool]:
    """The SQL condition for a public match, for a list that knows which results are rated."""
    return has_rated_result | ~is_private(match_id) | _has_leaf(match_id)


def private_among(store: Store, match_ids: Collection[MatchId]) -> set[MatchId]:
    """Those of these matches that are private, even if their results are public. It blocks."""
    query = select(_match.match_id).where(_match.match_id.in_(match_ids), _HAS_CODE)
    with store.database.reading() as connection:
        return set(connection.scalars(query))


def hidden_among(store: Store, match_ids: Collection[MatchId]) -> set[MatchId]:
    """Those of these matches that are not public. It blocks."""
    query = select(_match.match_id).where(
        _match.match_id.in_(match_ids), _HAS_CODE, ~_has_leaf(_match.match_id)
    )
    with store.database.reading() as connection:
        private = set(connection.scalars(query))
    found = store.log.entries_of_types(private, [MatchStarted, MatchFinished]) if private else {}
    for match_id, entries in found.items():
        match [entry.event for entry in entries]:
            case [MatchStarted(rated=True), MatchFinished()]:
                private.remove(match_id)
    return private


def is_public_tournament(tournament: _Tournament) -> bool:
    """A private one is public once it has been played for ratings, since anyone may audit it."""
    terms, was_played = tournament.terms, bool(tournament.started_at and tournament.ended_at)
    return not terms.private or (terms.options.rated and was_played)


class Visibility:
    """Answers for one visitor."""

    def __init__(self, store: Store, accounts: Accounts, *, is_members_only: bool) -> None:
        self.is_members_only = is_members_only
        self._store = store
        self._accounts = accounts

    async def admit(self, token: str | None) -> None:
        """Raises `Refused` if the holder of this token, or of none, may see nothing at all."""
        if self.is_members_only and not (token and await self._accounts.authenticate(token)):
            raise Refused(Reason.MEMBERS_ONLY)

    async def hidden_among(self, match_ids: Collection[MatchId]) -> set[MatchId]:
        return await self._store.database.in_reader(lambda: hidden_among(self._store, match_ids))

    async def is_insider(self, visitor: Visitor, match: Match) -> bool:
        """Whether the visitor plays in the match, is offered a seat, organises it or has a code."""
        if visitor.player in match.players:
            return True
        if match.tournament:
            return bool(await self.tournaments_of_insider(visitor, [match.tournament]))
        invitation = await invitation_to(self._store, match) if visitor.player else None
        if invitation and visitor.player in invitation.everyone:
            return True
        code = select(_match.invitation_code).where(_match.match_id == match.id)
        return bool(visitor.codes) and (
            await self._store.database.read(lambda db: db.scalar(code)) in visitor.codes
        )

    async def tournaments_of_insider(
        self, visitor: Visitor, ids: Collection[TournamentId]
    ) -> set[TournamentId]:
        """Those of these that the visitor organises, has a standing in, or holds the code of."""
        player = visitor.player or ""
        plays = exists().where(
            _standing.tournament_id == _tournament.id, _standing.player_id == player
        )
        is_theirs = plays | (_tournament.organizer_id == player)
        query = select(_tournament.id, _tournament.invitation_code, is_theirs)
        query = query.where(_tournament.id.in_(ids))
        rows = await self._store.database.read(lambda db: db.execute(query).all())
        return {id for id, code, is_own in rows if is_own or code in visitor.codes}


def _has_leaf(match_id: ColumnElement[str]) -> ColumnElement[bool]:
    return exists().where(tables.result_leaves.c.match_id == match_id)
