"""True records, and a forger who knows how to compute the chain."""

import functools
import hashlib
import json

import rfc8785

from domain.game.rules import GameLength
from domain.match.entry import encode_entry
from domain.match.record import build_record
from tests.support.table import Table


def record_of(table):
    return build_record([encode_entry(entry) for entry in table.entries])


@functools.cache
def finished_table():
    """Shared between tests, so do not play on. It has rerolls, claims and a last round."""
    return Table.started(25, entropy=["host", "guest"], length=GameLength.SHORT).play_randomly()


def true_record():
    return json.loads(record_of(finished_table()))


def as_bytes(record):
    return json.dumps(record).encode()


def first(record, type_name):
    return next(event for event in record["events"] if event["type"] == type_name)


def rechain(record):
    """Numbers and hashes the events anew, by docs/record.md and with none of the product's code."""
    previous = None
    for version, event in enumerate(record["events"], start=1):
        event["version"] = version
        content = {name: value for name, value in event.items() if name != "hash"}
        canonical = rfc8785.dumps({**content, "previous": previous})
        event["hash"] = previous = hashlib.sha256(canonical).hexdigest()
    return record
