"""One line of what `ciub verify` prints."""

import json
from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from domain.printable import printable
from domain.record.verdict import Verdict


class Finding(NamedTuple):
    """A verdict on what a file holds. `vouched_by` describes the statement that covers a record."""

    file: str
    verdict: Verdict
    vouched_by: Mapping[str, object] | None = None
    line: int | None = None  # in a file of many records

    def as_text(self) -> str:
        verdict = self.verdict
        match = f" match {verdict.match_id}:" if verdict.match_id else ""
        line = f":{self.line}" if self.line else ""
        return f"{printable(self.file)}{line}: {verdict.outcome}:{match} {verdict.message}"

    def as_json(self) -> str:
        vouching = {"vouchedBy": self.vouched_by} if self.vouched_by else {}
        place = {"file": self.file} | ({"line": self.line} if self.line else {})
        return json.dumps({**place, **msgspec.to_builtins(self.verdict), **vouching})
