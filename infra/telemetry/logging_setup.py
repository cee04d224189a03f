"""The program's own log: a JSON object a line, or readable lines for a terminal."""

import json
import logging
import re
import secrets
import sys
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any, Final

from domain.printable import printable

FORMATS: Final = ("auto", "json", "text")
LEVELS: Final = ("debug", "info", "warning", "error")

request_id: Final[ContextVar[str | None]] = ContextVar("request_id", default=None)

_OUR_PACKAGES: Final = ("ciub", "api", "projections", "infra")
_PLAIN_ID: Final = re.compile(r"[\w.:=+/-]{1,128}", re.ASCII)
_URL_PASSWORD: Final = re.compile(r"(://[^\s:/@]*:)\S+@")
_NOT_EXTRA: Final = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


def begin_request(offered: str | None = None) -> str:
    """Sets and returns the request id that marks all that this task logs from here on.

    It is the `offered` id, such as a proxy's, if that is a plain one, and otherwise a random one.
    """
    chosen = offered if offered and _PLAIN_ID.fullmatch(offered) else secrets.token_hex(8)
    request_id.set(chosen)
    return chosen


def configure_logging(level: str, form: str) -> None:
    is_text = form == "text" or (form == "auto" and sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(TextFormatter() if is_text else JsonFormatter())
    ours = logging.getLevelNamesMapping()[level.upper()]
    # Below WARNING, libraries write out frames and statements, with the tokens in them.
    logging.basicConfig(level=max(ours, logging.WARNING), handlers=[handler], force=True)
    for package in _OUR_PACKAGES:
        logging.getLogger(package).setLevel(ours)
    logging.captureWarnings(True)


def mark_every_line(**fields: object) -> None:
    def mark(record: logging.LogRecord) -> bool:
        vars(record).update(fields)
        return True

    for handler in logging.getLogger().handlers:
        handler.addFilter(mark)


class JsonFormatter(logging.Formatter):
    """Formats a record as one line of JSON, with the passwords in URLs hidden."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _without_passwords(record.getMessage()),
            **_fields(record),
        }
        if record.exc_info:
            line["exception"] = _without_passwords(self.formatException(record.exc_info))
        return json.dumps(line, default=str)


class TextFormatter(logging.Formatter):
    """Formats a record for a terminal, with the passwords in URLs hidden."""

    def format(self, record: logging.LogRecord) -> str:
        words = [self.formatTime(record, "%H:%M:%S")]
        if record.levelno != logging.INFO:
            words.append(f"{record.levelname.lower()}:")
        words.append(record.getMessage())
        words += [f"{name}={value}" for name, value in _fields(record).items()]
        lines = [" ".join(words)]
        if record.exc_info:
            lines += [f"  {line}" for line in self.formatException(record.exc_info).splitlines()]
        return "\n".join(printable(_without_passwords(line)) for line in lines)


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    """The request's id, and what the caller passed as `extra`."""
    extra = {name: value for name, value in vars(record).items() if name not in _NOT_EXTRA}
    return {"request_id": request_id.get(), **extra} if request_id.get() else extra


def _without_passwords(text: str) -> str:
    return _URL_PASSWORD.sub(r"\1***@", text)
