"""Reading the URL of a database. No error repeats it, since it may hold a password."""

from pathlib import Path
from typing import Final

from sqlalchemy import URL, exc, make_url

from infra.errors import SetupError

_HINT: Final = "write sqlite:///ciub.db or postgresql://user:password@host/name"


def parse_database_url(text: str) -> URL:
    """The URL with its driver named and a SQLite path made absolute. Raises `SetupError`."""
    try:
        url = make_url(text.strip())
    except (exc.ArgumentError, ValueError):
        raise SetupError(f"the database URL cannot be read; {_HINT}") from None
    match url.drivername.lower().partition("+")[0]:
        case "postgresql" | "postgres" if text.count("@") > 1:
            raise SetupError("the database URL has more than one @; in a password, write it as %40")
        case "postgresql" | "postgres":
            return url.set(drivername="postgresql+psycopg")
        case "sqlite" if url.host or url.database in (None, "", ":memory:"):
            raise SetupError(f"the database URL must name a file, after three slashes; {_HINT}")
        case "sqlite":
            return URL.create("sqlite", database=_absolute(str(url.database)))
        case other:
            raise SetupError(f"the database URL names {other}, which is not supported; {_HINT}")


def _absolute(path: str) -> str:
    try:
        return str(Path(path).expanduser().absolute())
    except RuntimeError:
        raise SetupError(f"there is no home folder for {path}") from None
