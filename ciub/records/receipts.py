"""The part of `ciub verify` that checks signed statements."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain
from typing import Final, TypeAlias

import click
import msgspec
from msgspec.structs import replace

from ciub.auditing.evidence import Evidence
from ciub.auditing.remote_server import RemoteServer, ServerFailure
from ciub.auditing.vouching import Vouching
from ciub.records.findings import Finding
from ciub.records.server_access import ServerAccess
from ciub.records.small_files import UnreadableFile
from ciub.records.statement_files import read_keys, read_signed_texts
from domain.match.entry import Entry
from domain.record.verdict import Outcome
from infra.proofs.signatures import BadSignature

_Records: TypeAlias = Iterable[tuple[Finding, Sequence[Entry]]]

MAX_STATEMENTS: Final = 1000  # each is compared with every other


def findings_with_receipts(
    records: _Records, files: Sequence[str], keys_file: str | None, access: ServerAccess | None
) -> Iterator[Finding]:
    """Findings on the statements in these files, on the examined records, and on contradictions."""
    with ExitStack() as resources:
        try:
            keys = read_keys(keys_file) if keys_file else None
            texts = {text: file for file in files for text in read_signed_texts(file)}
            if len(texts) > MAX_STATEMENTS:
                raise click.UsageError(f"there are more than {MAX_STATEMENTS} signed statements")
            if access:
                evidence = Evidence(resources.enter_context(closing(RemoteServer(*access))), keys)
                vouching = Vouching(evidence.keys, keys_file or evidence.server.url, evidence)
            else:
                vouching = Vouching(keys or {}, keys_file or "", None)
            yield from _findings(vouching, texts, records)
        except (UnreadableFile, ServerFailure) as error:
            raise click.UsageError(str(error)) from None
        except BadSignature as error:
            raise click.ClickException(f"the server's checkpoint is false: {error}") from None


def _findings(vouching: Vouching, texts: dict[str, str], records: _Records) -> Iterator[Finding]:
    statements = {text: vouching.add(file, text) for text, file in texts.items()}
    has_records = False
    for finding, entries in records:
        has_records, verdict = True, finding.verdict
        verdict, held = vouching.judge(verdict, entries) if entries else (verdict, None)
        signer = held and {"keyId": held.signed.key_id, **msgspec.to_builtins(held.said)}
        yield finding._replace(verdict=verdict, vouched_by=signer)
    for text, verdict in statements.items():
        if verdict.outcome is not Outcome.VALID or not has_records:
            message = verdict.message + vouching.unchecked(text)
            yield Finding(texts[text], replace(verdict, message=message))
    for file, verdict in chain(vouching.judge_served(), vouching.contradictions()):
        yield Finding(file, verdict)
