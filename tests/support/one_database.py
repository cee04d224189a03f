"""Running each test in some folders on only one of the two databases, for time."""

import zlib

from tests.support.services import postgres_programs

FOLDERS = ("tests/api/", "tests/ciub/", "tests/resilience/")


def spare_twins(items):
    """Of each pair of tests that differ only in their database, the one to leave out.

    A test's name settles which, so every run is the same, and every feature meets both.
    """
    twins, has_postgres = {}, postgres_programs() is not None
    for item in items:
        kind = item.callspec.params.get("database_url") if hasattr(item, "callspec") else None
        if kind and item.nodeid.startswith(FOLDERS) and not item.get_closest_marker("both"):
            twins.setdefault(item.nodeid.replace(kind, ""), {})[kind] = item
    return {
        pair["sqlite" if has_postgres and zlib.crc32(name.encode()) % 2 else "postgres"]
        for name, pair in twins.items()
        if len(pair) == 2
    }
