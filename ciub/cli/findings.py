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

    def as_text(self) -> str:
        verdict = self.verdict
        match = f" match {verdict.match_id}:" if verdict.match_id else ""
        return f"{printable(self.file)}: {verdict.outcome}:{match} {verdict.message}"

    def as_json(self) -> str:
        vouching = {"vouchedBy": self.vouched_by} if self.vouched_by else {}
        return json.dumps({"file": self.file, **msgspec.to_builtins(self.verdict), **vouching})
