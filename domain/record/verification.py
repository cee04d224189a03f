"""Judging a match by its record alone. docs/verifying.md says what a verdict proves."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from domain.game.events import MatchFinished
from domain.match.entry import Entry
from domain.match.events import MatchCreated
from domain.match.fairness import seed_if_committed
from domain.match.versions import Versions
from domain.printable import printable
from domain.record.chain_check import linked_entries
from domain.record.decision_check import check_decisions
from domain.record.difference import first_difference
from domain.record.reader import UnreadableRecord, read_record
from domain.record.record import Record, record_of, revealed_seed
from domain.record.verdict import Flaw, Outcome, Verdict

__all__ = ["Outcome", "Verdict", "examine_record", "verify_entries", "verify_record"]


def verify_record(raw: bytes, *, commitment: str | None = None, head: str | None = None) -> Verdict:
    """Verifies a record's file: its hash chain, its header and, given a seed, all play.

    `commitment` is the one that a player saw. `head` is any event's hash that a player saw, and
    pins that event and all before it.
    """
    return examine_record(raw, commitment=commitment, head=head)[0]


def examine_record(
    raw: bytes, *, commitment: str | None = None, head: str | None = None
) -> tuple[Verdict, list[Entry]]:
    """The verdict of `verify_record`, and the entries of a record that passes."""
    try:
        record = read_record(raw)
    except UnreadableRecord as error:
        return Verdict(Outcome.UNREADABLE, printable(str(error))), []
    match_id = printable(record.match_id)
    try:
        entries = _sound_entries(record.events, record.fairness.seed, commitment)
        _check_header(record, entries)
        pinned_version = None if head is None else _version_with_hash(entries, head)
    except Flaw as flaw:
        return replace(flaw.verdict(len(record.events)), match_id=match_id), []
    return replace(_acceptance(entries, pinned_version), match_id=match_id), entries


def verify_entries(stored_entries: Sequence[bytes], seed: str | None = None) -> Verdict:
    """Verifies a match's entries as the server stores them.

    With its `seed`, a live match's dice and moves are checked too.
    """
    try:
        return _acceptance(_sound_entries(stored_entries, seed, None), None)
    except Flaw as flaw:
        return flaw.verdict(len(stored_entries))


def _sound_entries(
    stored: Iterable[bytes | msgspec.Raw], seed: str | None, commitment: str | None
) -> list[Entry]:
    """All the entries, decoded. Raises the earliest `Flaw` that any of the checks finds."""
    entries: list[Entry] = []
    flaws: list[Flaw] = []
    try:
        for entry in linked_entries(stored):
            entries.append(entry)
    except Flaw as flaw:
        flaws.append(flaw)
    try:
        _check_play(entries, seed, commitment)
    except Flaw as flaw:
        flaws.append(flaw)
    if flaws:
        raise min(flaws, key=lambda flaw: flaw.version or 0)
    return entries


def _check_play(entries: Sequence[Entry], seed: str | None, commitment: str | None) -> None:
    created = entries[0].event if entries else None
    if not isinstance(created, MatchCreated):
        raise Flaw(1, "the match's creation is missing")
    versions = Versions(created.rules_version, created.chance_version)
    if min(versions) < 1:
        raise Flaw(1, "its rulesVersion and chanceVersion must be 1 or more")
    if not versions.are_known:
        raise Flaw(1, "the match's rules need a newer release of ciub", Outcome.UNREADABLE)
    if commitment is not None and created.commitment != commitment.strip().lower():
        raise Flaw(1, f"the commitment is {created.commitment}, not the one that was pinned")
    ending, revealed = revealed_seed(entries) or (None, None)
    if true := seed_if_committed(revealed, created.commitment) or seed_if_committed(
        seed, created.commitment
    ):
        check_decisions(created.match_id, versions, entries, true)
    elif ending is not None:
        raise Flaw(ending, "the seed that it reveals does not match the commitment of event 1")


def _check_header(record: Record, entries: Sequence[Entry]) -> None:
    true = record_of(entries, events=())
    if record.fairness.seed is not None and true.fairness.seed is None:
        why = "it is missing: the record gives a seed, but is cut off before the match's end"
        raise Flaw(len(entries) + 1, why)
    if (header := replace(record, events=())) != true:
        path, found, expected = first_difference(header, true)
        raise Flaw(None, f"the record has {path} = {found}, but its events give {expected}")


def _version_with_hash(entries: Sequence[Entry], head: str) -> int:
    head = head.strip().lower()
    for entry in entries:
        if entry.hash == head:
            return entry.version
    raise Flaw(None, "no event has the pinned hash: this is another history, or a part of it")


def _acceptance(entries: Sequence[Entry], pinned_version: int | None) -> Verdict:
    count = len(entries)
    if revealed_seed(entries) is None:
        outcome = Outcome.UNFINISHED
        message = (
            f"the match is unfinished: the chain of its {count} events holds, "
            "but dice and moves can be checked only once the seed is revealed"
        )
    else:
        outcome = Outcome.VALID
        ending = "finished" if isinstance(entries[-1].event, MatchFinished) else "cancelled"
        message = f"all {count} events of this {ending} match follow from the seed and the rules"
    if pinned_version is not None:
        message += f"; the pinned hash covers events 1 to {pinned_version}"
    return Verdict(outcome, message, events_checked=count, pinned_version=pinned_version)
