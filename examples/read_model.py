"""Keeps a SQLite table of every claimed card, from the server's feed of events.

python examples/read_model.py FILE [URL]

Each row is saved together with its cursor, so a kill at any moment misses and repeats nothing.
"""

import sqlite3
import sys

from ciub import Client

database = sqlite3.connect(sys.argv[1])
database.executescript("""
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS claims (match_id, version, at, seat, card, points);
    CREATE TABLE IF NOT EXISTS place (cursor);
    INSERT INTO place SELECT NULL WHERE NOT EXISTS (SELECT * FROM place);
""")
(cursor,) = database.execute("SELECT cursor FROM place").fetchone()

with Client(sys.argv[2] if len(sys.argv) > 2 else None) as client:
    fields = "at ... on CardClaimed { seat card { code } points }"
    for logged in client.feed(cursor, types=["CARD_CLAIMED"], fields=fields):
        event = logged["event"]
        claim = event["version"], event["at"], event["seat"], event["card"]["code"], event["points"]
        with database:  # one transaction
            database.execute(
                "INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?)", (logged["match"]["id"], *claim)
            )
            database.execute("UPDATE place SET cursor = ?", [logged["cursor"]])
