"""Who vouches for a record, and whether signed statements agree with each other."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from ciub.auditing.evidence import Evidence, LogId, is_private, loss_between, shown_time
from domain.game.events import MatchFinished
from domain.match.entry import Entry
from domain.match.evolve import replay
from domain.match.ids import MatchId
from domain.printable import printable
from domain.proofs.leaf import Leaf
from domain.proofs.statements import Checkpoint, Receipt, Statement, contradiction
from domain.record.verdict import Outcome, Verdict
from domain.record.verification import examine_record
from infra.ids import parse_match_id
from infra.proofs.signatures import BadSignature, Keys, Signed, verified


class Held(NamedTuple):
    """A statement whose signature holds, and the file that it came from."""

    file: str
    signed: Signed[Statement]

    @property
    def said(self) -> Statement:
        return self.signed.statement


class Vouching:
    """The statements that a user holds. `evidence` is that of their server, if they named one."""

    def __init__(self, keys: Keys, keys_source: str, evidence: Evidence | None) -> None:
        self._keys = keys
        self._keys_source = printable(keys_source)
        self._evidence = evidence
        self._held: list[Held] = []
        self._entries: dict[MatchId, list[Sequence[Entry]]] = {}

    def add(self, file: str, text: str) -> Verdict:
        """Checks a statement's signature, and keeps it if that holds."""
        try:
            held = Held(file, verified(text, self._keys))
        except BadSignature as error:
            return Verdict(Outcome.INVALID, f"{self._keys_source} does not vouch for it: {error}")
        self._held.append(held)
        if isinstance(said := held.said, Checkpoint):
            what = f"the first {said.size} results have the root {said.root}"
            if self._evidence and not self._is_current(said):
                why = f"{self._signer(held)} that {what}, but the server's tree no longer begins so"
                return Verdict(Outcome.INVALID, why + self._loss_since(said))
            return Verdict(Outcome.VALID, f"{self._signer(held)} that {what}")
        what = f"event {said.version} has the hash {said.head}"
        match_id = MatchId(printable(said.match_id))
        return Verdict(Outcome.VALID, f"{self._signer(held)} that {what}", match_id=match_id)

    def judge(self, verdict: Verdict, entries: Sequence[Entry]) -> tuple[Verdict, Held | None]:
        """The verdict on a sound record, given the statements, and the one that covers most."""
        assert verdict.match_id is not None
        receipts = [
            (each.said, each)
            for each in self._held
            if isinstance(each.said, Receipt) and each.said.match_id == verdict.match_id
        ]
        if receipts:
            self._entries.setdefault(verdict.match_id, []).append(entries)
        for receipt, held in receipts:
            if not receipt.fits(entries):
                fault = "stops before" if receipt.version > len(entries) else "differs from"
                why = f"it {fault} event {receipt.version} of a receipt that {self._signer(held)}"
                return _invalid(verdict, why + self._loss_since(receipt)), None
        covers = [(receipt.version, held) for receipt, held in receipts]
        if including := self._including(verdict.match_id, entries):
            covers.append((len(entries), including))
        elif self._is_left_out(verdict.match_id, entries):
            return _invalid(verdict, "the server's signed tree of results does not hold it"), None
        if not covers:
            return _invalid(verdict, "none of the signed statements is about this match"), None
        version, held = max(covers, key=lambda each: each[0])
        extent = "all of it" if version == len(entries) else f"events 1 to {version} only"
        kind = "checkpoint includes it" if held is including else f"receipt vouches for {extent}"
        message = f"{verdict.message}; a {kind}, which {self._signer(held)}"
        if self._evidence is None and isinstance(entries[-1].event, MatchFinished):
            message += "; without --server, it is not looked for in the tree of results"
        pinned = max(version, verdict.pinned_version or 0)
        return replace(verdict, message=message, pinned_version=pinned), held

    def judge_served(self) -> Iterator[tuple[str, Verdict]]:
        """Compares the receipts with the server's own records, and gives what is wrong."""
        if self._evidence is None:
            return
        server = self._evidence.server
        for match_id in self._matches_with_receipts():
            record = server.record(match_id) if parse_match_id(match_id) else None
            verdict, entries = examine_record(record or b"")
            if record is None or (entries and verdict.match_id != match_id):
                verdict = Verdict(
                    Outcome.INVALID, "the server has signed for it, but has no record"
                )
            elif entries and entries not in self._entries.get(match_id, []):
                verdict, _ = self.judge(verdict, entries)
            if verdict.outcome in (Outcome.INVALID, Outcome.UNREADABLE):
                yield server.url, replace(verdict, match_id=MatchId(printable(match_id)))

    def unchecked(self, text: str) -> str:
        """Says what else would be needed to compare a statement with the others, if anything."""
        said = next((each.said for each in self._held if each.signed.text == text), None)
        others = [each.said for each in self._held] if self._evidence is None else []
        if isinstance(said, Checkpoint):
            if any(isinstance(each, Checkpoint) and each.size != said.size for each in others):
                return "; comparing it with checkpoints of other sizes takes --server"
        elif said and any(
            isinstance(each, Receipt)
            and each.match_id == said.match_id
            and each.version != said.version
            for each in others
        ):
            return "; comparing it with receipts for other events takes the record, or --server"
        return ""

    def contradictions(self) -> Iterator[tuple[str, Verdict]]:
        """A verdict on each pair that cannot both be true, with the file of the later one."""
        for one, other in combinations(sorted(self._held, key=lambda each: each.said.iat), 2):
            if why := self._contradiction(one.said, other.said):
                loss = loss_between(one.said, other.said, self._listed)
                rival = "another in this file" if one.file == other.file else printable(one.file)
                message = (
                    f"this statement and {rival} cannot both be true: {printable(why)}; {loss}"
                )
                yield other.file, Verdict(Outcome.INVALID, message)

    def _contradiction(self, one: Statement, other: Statement) -> str | None:
        records = self._entries.get(one.match_id, []) if isinstance(one, Receipt) else []
        for entries in records or [()]:
            if why := contradiction(one, other, entries):
                return why
        if isinstance(one, Checkpoint) and isinstance(other, Checkpoint):
            small, large = sorted((one, other), key=lambda each: each.size)
            if self._evidence and self._is_current(large) and not self._is_current(small):
                return f"the tree of {large.size} results does not begin with that of {small.size}"
        return None

    def _including(self, match_id: MatchId, entries: Sequence[Entry]) -> Held | None:
        """A checkpoint that the server proves to include this result."""
        if self._evidence and isinstance(entries[-1].event, MatchFinished):
            leaf = Leaf(match_id, entries[-1].hash)
            for held in self._held:
                tree = held.said
                if (
                    isinstance(tree, Checkpoint)
                    and self._is_current(tree)
                    and self._evidence.index_of(leaf, tree) is not None
                ):
                    return held
        return None

    def _is_left_out(self, match_id: MatchId, entries: Sequence[Entry]) -> bool:
        """Whether the server's tree lacks a result, unless that is private and unrated."""
        evidence, is_result = self._evidence, isinstance(entries[-1].event, MatchFinished)
        if not (evidence and is_result) or evidence.holds(Leaf(match_id, entries[-1].hash)):
            return False
        match = replay(entries)
        return match.is_rated or not (
            match.options.private or is_private(evidence.server, match_id)
        )

    def _matches_with_receipts(self) -> list[MatchId]:
        named = (each.said.match_id for each in self._held if isinstance(each.said, Receipt))
        return list(dict.fromkeys(named))

    def _is_current(self, tree: Checkpoint) -> bool:
        """Whether the server's tree begins with this one."""
        assert self._evidence is not None
        return self._evidence.extends(self._evidence.checkpoint().statement, tree)

    def _loss_since(self, said: Statement) -> str:
        if not self._listed:
            return ""
        has_lost = said.log_id != self._listed[-1].log_id
        return f"; the server has announced {'a' if has_lost else 'no'} loss since"

    @cached_property
    def _listed(self) -> list[LogId] | None:
        return self._evidence.log_ids() if self._evidence else None

    def _signer(self, held: Held) -> str:
        at = shown_time(held.said.issued_at)
        return f"the key {held.signed.key_id} of {self._keys_source} signed on {at}"


def _invalid(verdict: Verdict, why: str) -> Verdict:
    return replace(verdict, outcome=Outcome.INVALID, message=why)
