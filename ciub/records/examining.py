"""Verifying all the records in some files, on every core."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from ciub.parallel import cores, in_parallel
from ciub.records.files import Found, records_in
from ciub.records.findings import Finding
from domain.match.entry import Entry
from domain.printable import printable
from domain.record.reader import UnreadableRecord
from domain.record.verification import Outcome, Verdict, examine_record

MOST_UNREADABLE: Final = 100  # in one file, after which the rest of it is passed over


class Examiner(NamedTuple):
    """What each record is checked against, and whether the caller needs its entries."""

    commitment: str | None
    head: str | None
    keeps_entries: bool

    def examine_all(self, files: Iterable[str]) -> Iterator[tuple[Finding, list[Entry]]]:
        unreadable: Counter[str] = Counter()
        for finding, entries in in_parallel(self.examine, _records(files, unreadable), cores()):
            unreadable[finding.file] += finding.verdict.outcome is Outcome.UNREADABLE
            yield finding, entries

    def examine(self, item: tuple[str, Found] | Finding) -> tuple[Finding, list[Entry]]:
        if isinstance(item, Finding):
            return item, []
        file, (record, line) = item
        verdict, entries = examine_record(record, commitment=self.commitment, head=self.head)
        return Finding(file, verdict, line=line), entries if self.keeps_entries else []


def _records(
    files: Iterable[str], unreadable: Counter[str]
) -> Iterator[tuple[str, Found] | Finding]:
    for file in files:
        try:
            for found in records_in(file):
                if unreadable[file] >= MOST_UNREADABLE:
                    raise UnreadableRecord(
                        f"{MOST_UNREADABLE} of its records are unreadable, so the rest is not read"
                    )
                yield file, found
        except UnreadableRecord as error:
            yield Finding(file, Verdict(Outcome.UNREADABLE, printable(str(error))))
