"""The DateTime scalar."""

from datetime import UTC, datetime
from typing import Final

import strawberry

from domain.refusals import quoted


def _write(time: datetime) -> str:
    return time.astimezone(UTC).isoformat().replace("+00:00", "Z")


def _read(text: object) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip().upper()) if isinstance(text, str) else None
        if time is not None:
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"{quoted(str(text))} is not a time such as 2026-12-24T18:00:00Z")


DATE_TIME: Final = strawberry.scalar(
    name="DateTime",
    description="RFC 3339, in UTC. As input, any offset is taken, and none means UTC.",
    specified_by_url="https://www.rfc-editor.org/rfc/rfc3339",
    serialize=_write,
    parse_value=_read,
)
