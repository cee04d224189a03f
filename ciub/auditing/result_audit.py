"""Following a server's results: its signed tree, each record, and its feed."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Final

from msgspec.structs import replace
from tqdm import tqdm

from ciub.auditing.audit_state import AuditState, NotedLeaf, RepeatedLeaf
from ciub.auditing.evidence import Evidence, ListedLeaf, loss_between, shown_time
from ciub.auditing.record_supply import RecordSupply
from ciub.auditing.remote_server import ServerFailure
from ciub.auditing.report import Report, failure
from ciub.auditing.tournament_match import TournamentMatch
from ciub.client.answers import Shape
from domain.game.events import MatchFinished
from domain.match.ids import MatchId
from domain.proofs.leaf import UNKNOWN_HEAD
from domain.proofs.merkle import Frontier
from domain.proofs.statements import Checkpoint
from domain.record.verdict import Outcome, Verdict
from domain.record.verification import examine_record
from infra.proofs.signatures import BadSignature, Signed, verified
from projections.results.result import result_of

MAX_FAILURES: Final = 100
WAITS_FOR_COUNTING: Final = 6

_COUNTED: Final = "query($id: ID!) { resultCounted(matchId: $id, waitSeconds: 10) }"


class Lie(Exception):
    """The server has contradicted itself so badly that the audit stops."""


class _FedMatch(Shape):
    id: MatchId


class _Fed(Shape):
    match: _FedMatch


class ResultAudit:
    """Audits the results up to the server's newest checkpoint, and reports what does not fit."""

    def __init__(self, evidence: Evidence, state: AuditState, report: Report) -> None:
        self._damaged: set[int] = set()  # the numbers of their leaves
        self._evidence = evidence
        self._server = evidence.server
        self._state = state
        self._report = report
        self._frontier = Frontier()
        for noted in state.leaves():
            self._frontier.append(noted.leaf.hash)

    @property
    def size(self) -> int:
        return self._frontier.size

    def catch_up(self, since: Sequence[str] = ()) -> None:
        """`since` holds signed checkpoints, with which the tree must begin. Raises `Lie`."""
        try:
            self._grow(since)
            self._find_damaged()
            self._verify_records()
            if not self._report.failures:
                self._compare_feed()
        except BadSignature as error:
            raise Lie(f"the server's checkpoint is false: {error}") from None

    def counted_leaves(self) -> Iterator[NotedLeaf]:
        """All leaves, and the damaged ones without their results."""
        for noted in self._state.leaves():
            yield noted._replace(stored_result=None) if noted.number in self._damaged else noted

    # The tree

    def _grow(self, since: Sequence[str]) -> None:
        new = self._evidence.checkpoint()
        for text in filter(None, [*since, self._state.checkpoint]):
            self._require_beginning(text, new, is_asked_for=text in since)
        try:
            self._state.extend(new.text, self._leaves_up_to(new.statement))
        except RepeatedLeaf as error:
            raise Lie(f"the tree has match {error} twice") from None
        report = self._report
        report.size, report.root, report.checkpoint = self.size, new.statement.root, new.text

    def _require_beginning(self, text: str, new: Signed[Checkpoint], is_asked_for: bool) -> None:
        try:
            old, key_id, _ = verified(text, self._evidence.keys)
        except BadSignature as error:
            raise Lie(f"the server does not vouch for the saved checkpoint: {error}") from None
        assert isinstance(old, Checkpoint)
        saved = f"the {old.size} results of its checkpoint of {shown_time(old.issued_at)}"
        if not self._evidence.extends(new.statement, old):
            loss = loss_between(old, new.statement, self._evidence.log_ids())
            raise Lie(f"the server's tree no longer begins with {saved}; {loss}")
        if is_asked_for:
            self._report.notices.append(f"the server's tree begins with {saved}")
        if key_id != new.key_id:
            self._report.notices.append(f"the key {new.key_id} signs in place of {key_id}")

    def _leaves_up_to(self, tree: Checkpoint) -> Iterator[ListedLeaf]:
        for listed in self._evidence.leaves(self.size, tree.size):
            if listed.index != self.size:
                raise Lie(f"the server does not list leaf {self.size} of its tree")
            self._frontier.append(listed.leaf.hash)
            yield listed
        if (self.size, self._frontier.root.hex()) != (tree.size, tree.root):
            raise Lie("the leaves that the server lists do not give the root that it signed")

    def _find_damaged(self) -> None:
        for listed in self._evidence.leaves(0, self.size, damaged_only=True):
            if listed.index not in self._damaged:
                self._damaged.add(listed.index)
                match_id, head = self._state.leaf(listed.index).leaf
                why = f"the server has set it aside as damaged; its head is {head}"
                found = self._report.retired if listed.is_retired else self._report.failures
                found.append(failure(why, match_id))

    # The records

    def _verify_records(self) -> None:
        count = self._state.count_unverified()
        unverified = self._state.leaves(unverified_only=True)
        with closing(RecordSupply(self._server)) as supply:
            for noted in tqdm(unverified, total=count, unit=" results", disable=None, leave=False):
                if len(self._report.failures) >= MAX_FAILURES:
                    raise Lie(f"the audit stops after {MAX_FAILURES} failures")
                if noted.number not in self._damaged:
                    verdict = self._verify(noted, supply)
                    self._report.outcomes[verdict.outcome] += 1
                    if verdict.outcome is not Outcome.VALID:
                        self._report.failures.append(verdict)

    def _verify(self, noted: NotedLeaf, supply: RecordSupply) -> Verdict:
        match_id = noted.leaf.match_id
        record, is_left_out = supply.record(noted, self._last_sound(noted.number))
        if record is None:
            return failure("it is in the tree, but the server has no record of it", match_id)
        verdict, entries = examine_record(record)
        if not entries:
            return replace(verdict, match_id=match_id)
        if verdict.match_id != match_id:
            return failure("the server sent the record of another match", match_id)
        if not noted.leaf.fits(entries[-1].hash):
            why = f"its ending was replaced or cut off: the tree has the head {noted.leaf.head}"
            return failure(why, match_id)
        if not isinstance(entries[-1].event, MatchFinished):
            return failure("it is in the tree, but has no result", match_id)
        if is_left_out:
            return failure("/records.ndjson does not have it in its place", match_id)
        if noted.leaf.head == UNKNOWN_HEAD:
            self._report.notices.append(f"the tree has match {match_id} without its head")
        self._report.dice.add(entry.event for entry in entries)
        result = result_of(match_id, entries)
        self._state.note(
            noted.number, result if result.is_rated else None, TournamentMatch.of(entries)
        )
        return verdict

    # The feed

    def _compare_feed(self) -> None:
        if last := self._last_sound(self.size):
            self._wait_until_counted(last.leaf.match_id)
        before = self._last_sound(self._state.compared)
        fed = self._server.nodes("results", "match { id }", _Fed, before and before.cursor)
        for noted in self._state.leaves(self._state.compared):
            if noted.number not in self._damaged:
                found = next(fed, None)
                if found is None or found.match.id != noted.leaf.match_id:
                    has = f"match {found.match.id}" if found else "nothing"
                    raise Lie(f"`results` has {has} where the tree has match {noted.leaf.match_id}")
        self._state.compared = self.size
        if (beyond := next(fed, None)) and self._evidence.checkpoint().statement.size <= self.size:
            raise Lie(f"`results` has match {beyond.match.id}, which the tree lacks")

    def _last_sound(self, stop: int) -> NotedLeaf | None:
        number = next((each for each in reversed(range(stop)) if each not in self._damaged), None)
        return None if number is None else self._state.leaf(number)

    def _wait_until_counted(self, match_id: MatchId) -> None:
        if not any(
            self._server.ask(_COUNTED, bool, id=match_id) for _ in range(WAITS_FOR_COUNTING)
        ):
            raise ServerFailure(f"the server has not counted the result of match {match_id}")
