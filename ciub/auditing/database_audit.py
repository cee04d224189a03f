"""Auditing a database: every match and tournament, and the tree of results."""

from tqdm import tqdm

from ciub.auditing.evidence import shown_time
from ciub.auditing.report import Report, failure
from ciub.auditing.stored_tournaments import audit_tournaments
from domain.match.ids import MatchId
from domain.proofs.statements import Checkpoint
from domain.record.verdict import Outcome, Verdict
from infra.errors import DamagedTree
from infra.maintenance.audit import audit_matches, count_matches
from infra.proofs.keyring import Keyring
from infra.proofs.log_ids import saved_log_ids
from infra.proofs.result_tree import hashes_of
from infra.proofs.signatures import BadSignature, Keys, import_public_keys, verified
from infra.proofs.tree_check import TreeCheck
from infra.store import Store


def audit_database(store: Store, since: list[str], pinned: Keys | None) -> Report:
    """`since` holds signed checkpoints, with which the tree must begin."""
    report, flawed = Report(), set()

    def note(verdict: Verdict) -> None:
        if verdict.match_id not in flawed:
            flawed.add(verdict.match_id)
            is_retired = store.log.set_aside.is_retired(MatchId(verdict.match_id or ""))
            (report.retired if is_retired else report.failures).append(verdict)

    verdicts = audit_matches(store, report.dice)
    for verdict in tqdm(verdicts, total=count_matches(store), unit=" matches", disable=None):
        report.outcomes[verdict.outcome] += 1
        if verdict.outcome in (Outcome.INVALID, Outcome.UNREADABLE):
            note(verdict)
    audit_tournaments(store, report)
    check = TreeCheck(store)
    for match_id, why in check.misfits():
        note(failure(why, match_id))
    report.size, report.root = check.frontier.size, check.frontier.root.hex()
    keys = pinned or import_public_keys(Keyring(store.database).public_keys())
    for text in since:
        _check_beginning(store, text, keys, report)
    return report


def _check_beginning(store: Store, text: str, keys: Keys, report: Report) -> None:
    try:
        old = verified(text, keys).statement
    except BadSignature as error:
        report.fail(f"the saved checkpoint is not this database's: {error}")
        return
    assert isinstance(old, Checkpoint)
    with store.database.reading() as connection:
        has_lost = old.log_id not in [each.id for each in saved_log_ids(connection)[-1:]]
        try:
            fits = hashes_of(connection, [range(old.size)])[0].hex() == old.root
        except DamagedTree:
            fits = False
    saved = f"the {old.size} results of the checkpoint of {shown_time(old.issued_at)}"
    loss = f"{'a' if has_lost else 'no'} loss has been announced since"
    if fits:
        report.notices.append(f"the tree begins with {saved}; {loss}")
    else:
        report.fail(f"the tree no longer begins with {saved}; {loss}")
