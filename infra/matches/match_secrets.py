"""What a match needs but no event may hold: its seed, its invitation code and its title."""

import re
import secrets
from collections.abc import Callable, Collection, Mapping
from typing import Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, insert, or_, select, update
from sqlalchemy.exc import IntegrityError

from domain.match.commands import Arrange, Create
from domain.match.fairness import SEED_BYTES
from domain.match.ids import MatchId, PlayerId
from infra.database.database import Database
from infra.database.sql import insert_if_absent
from infra.database.tables import match_secrets
from infra.ids import new_id, plain_paste
from infra.social.amendments import AmendmentKind, note_amendment

_columns = match_secrets.c
_CODE: Final = re.compile("(?<![0-9a-f])[0-9a-f]{16}(?![0-9a-f])")
_WINDOW: Final = re.compile("(?=([0-9a-f]{16}))")  # a word beside it may end in a to f
MAX_WINDOWS: Final = 10


class MatchDetails(NamedTuple):
    """A match's secrets without its seed. They can be shown, though not all to everyone."""

    match_id: MatchId
    title: str | None
    invitation_code: str | None
    rematch_of: MatchId | None

    @property
    def is_private(self) -> bool:
        return self.invitation_code is not None


class MatchSecrets:
    """Reads and writes the table `match_secrets`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def reserve(
        self, host: PlayerId, command: Create | Arrange, title: str | None, request_id: str | None
    ) -> MatchDetails:
        """Draws a new match's id and seed, or finds those drawn for the same request or rematch."""
        invitation = new_invitation_code() if command.options.private else None
        rematch_of = command.rematch_of if isinstance(command, Create) else None
        details = MatchDetails(MatchId(new_id()), title, invitation, rematch_of)
        seed = secrets.token_hex(SEED_BYTES)
        row = {**details._asdict(), "seed": seed, "host_id": host, "request_id": request_id}
        try:
            await self._database.write(lambda db: db.execute(insert(match_secrets), row))
        except IntegrityError:
            same: list[ColumnElement[bool]] = []
            if request_id is not None:
                same.append(_same_request(host, request_id))
            if rematch_of is not None:
                same.append(_columns.rematch_of == rematch_of)
            return (await self._select(or_(*same)))[0]
        return details

    async def reserve_known(
        self, host: PlayerId, seeds: Mapping[MatchId, bytes], *, private: bool
    ) -> None:
        """Stores the seeds of matches whose ids are settled, unless they are stored."""
        rows = [
            {
                "match_id": id,
                "seed": seed.hex(),
                "host_id": host,
                "invitation_code": new_invitation_code() if private else None,
            }
            for id, seed in seeds.items()
        ]
        statement = insert_if_absent(self._database, match_secrets)
        if rows:
            await self._database.write(lambda db: db.execute(statement, rows))

    async def details(self, match_ids: Collection[MatchId]) -> dict[MatchId, MatchDetails]:
        found = await self._select(_columns.match_id.in_(match_ids))
        return {details.match_id: details for details in found}

    async def rematches(self, match_ids: Collection[MatchId]) -> dict[MatchId, MatchId]:
        """The id reserved for the rematch of each of these matches that has one."""
        found = await self._select(_columns.rematch_of.in_(match_ids))
        return {each.rematch_of: each.match_id for each in found if each.rematch_of}

    async def match_for_invitation(self, pasted: str) -> MatchId | None:
        """The match whose invitation code is in this text, such as a whole link, or None."""
        codes = codes_in(pasted)
        found = await self._select(_columns.invitation_code.in_(codes)) if codes else []
        return found[0].match_id if found else None

    async def clear_title(self, match_id: MatchId, record: Callable[[Connection], None]) -> None:
        def change(connection: Connection) -> None:
            titled = _columns.match_id == match_id, _columns.title.is_not(None)
            if connection.scalar(select(_columns.match_id).where(*titled)):
                record(connection)
                connection.execute(update(match_secrets).where(*titled), {"title": None})
                note_amendment(self._database, connection, AmendmentKind.MATCH, match_id)

        await self._database.write(change)

    async def has_reserved(self, host: PlayerId, request_id: str) -> bool:
        """Whether this request of the host's has already reserved a match."""
        return bool(await self._select(_same_request(host, request_id)))

    async def _select(self, condition: ColumnElement[bool]) -> list[MatchDetails]:
        def query(connection: Connection) -> list[MatchDetails]:
            shown = select(*(_columns[name] for name in MatchDetails._fields))
            return [MatchDetails(*row) for row in connection.execute(shown.where(condition))]

        return await self._database.read(query)


def new_invitation_code() -> str:
    return secrets.token_hex(8)


def codes_in(pasted: str) -> list[str]:
    """What may be a code: in a link or a sentence, perhaps broken up by spaces or hyphens."""
    text = plain_paste(pasted)
    return _CODE.findall(text) or _WINDOW.findall(re.sub(r"[^\w=]", "", text))[-MAX_WINDOWS:]


def _same_request(host: PlayerId, request_id: str) -> ColumnElement[bool]:
    return and_(_columns.host_id == host, _columns.request_id == request_id)
