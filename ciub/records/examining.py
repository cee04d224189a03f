"""Verifying all the records in some files, on every core."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ciub.parallel import cores, in_parallel
from ciub.records.files import Found, records_in
from ciub.records.findings import Finding
from domain.match.entry import Entry
from domain.printable import printable
from domain.record.reader import UnreadableRecord
from domain.record.verification import Outcome, Verdict, examine_record


class Examiner(NamedTuple):
    """What each record is checked against, and whether the caller needs its entries."""

    commitment: str | None
    head: str | None
    keeps_entries: bool

    def examine_all(self, files: Iterable[str]) -> Iterator[tuple[Finding, list[Entry]]]:
        return in_parallel(self.examine, _records(files), cores())

    def examine(self, item: tuple[str, Found] | Finding) -> tuple[Finding, list[Entry]]:
        if isinstance(item, Finding):
            return item, []
        file, (record, line) = item
        verdict, entries = examine_record(record, commitment=self.commitment, head=self.head)
        return Finding(file, verdict, line=line), entries if self.keeps_entries else []


def _records(files: Iterable[str]) -> Iterator[tuple[str, Found] | Finding]:
    for file in files:
        try:
            yield from ((file, found) for found in records_in(file))
        except UnreadableRecord as error:
            yield Finding(file, Verdict(Outcome.UNREADABLE, printable(str(error))))
