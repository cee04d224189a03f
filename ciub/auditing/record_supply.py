"""Getting the records of a tree's leaves from a server's stream."""

from collections.abc import Generator

from ciub.auditing.audit_state import NotedLeaf
from ciub.auditing.remote_server import NoStream, RemoteServer
from ciub.records.files import RecordLine


class RecordSupply:
    """Reads records from the server's stream, and fetches singly those that it lacks."""

    def __init__(self, server: RemoteServer) -> None:
        self._server = server
        self._has_stream = True
        self._stream: Generator[RecordLine, None, None] | None = None
        self._cursor: str | None = None

    def record(self, noted: NotedLeaf, before: NotedLeaf | None) -> tuple[bytes | None, bool]:
        """A leaf's record, and whether the stream lacks it. `before` is the last sound leaf."""
        if self._has_stream:
            try:
                line = self._next_after(before.cursor if before else None)
                if line and line.cursor == noted.cursor:
                    return bytes(line.record), False
            except NoStream:
                self._has_stream = False
        return self._server.record(noted.leaf.match_id), self._has_stream

    def close(self) -> None:
        if self._stream:
            self._stream.close()

    def _next_after(self, cursor: str | None) -> RecordLine | None:
        if self._stream is None or cursor != self._cursor:
            self.close()
            self._stream = self._server.records(cursor)
        if line := next(self._stream, None):
            self._cursor = line.cursor
        else:
            self._stream = None
        return line
