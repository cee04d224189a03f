"""Automatic persisted queries: a document's SHA-256 may stand for its text."""

import hashlib
import sys
from typing import Final

from cachetools import LRUCache

from api.execution.errors import ErrorCode, RequestError
from api.transport.request import GraphQLRequest

CACHE_BYTES: Final = 8_000_000
BYTES_PER_ENTRY: Final = 300


class PersistedQueries:
    """A cache of documents' texts by their hash.

    Each replica has its own: a client that misses sends the text, as it did the first time.
    """

    def __init__(self) -> None:
        self._texts: LRUCache[str, str] = LRUCache(CACHE_BYTES, _bytes)

    def text_of(self, request: GraphQLRequest) -> str:
        """The request's document: the text that it holds, or the one kept under its hash.

        Raises `RequestError` if there is neither, or if the hash or its version is wrong.
        """
        persisted = request.extensions.persisted_query if request.extensions else None
        if persisted is None:
            if request.query is None:
                raise RequestError(ErrorCode.BAD_REQUEST, "the request has no query")
            return request.query
        if persisted.version != 1:
            raise RequestError(ErrorCode.BAD_REQUEST, "persistedQuery.version must be 1")
        digest = persisted.sha256_hash.lower()
        if request.query:
            if hashlib.sha256(request.query.encode()).hexdigest() != digest:
                raise RequestError(ErrorCode.BAD_REQUEST, "sha256Hash is not the query's hash")
            return request.query
        if text := self._texts.get(digest):
            return text
        # Clients look for this very message.
        raise RequestError(ErrorCode.PERSISTED_QUERY_NOT_FOUND, "PersistedQueryNotFound")

    def keep(self, request: GraphQLRequest) -> None:
        """Keeps the request's text, if it came with a hash. Call it once the text proves valid."""
        persisted = request.extensions.persisted_query if request.extensions else None
        if persisted and request.query and _bytes(request.query) <= CACHE_BYTES:
            self._texts[persisted.sha256_hash.lower()] = request.query


def _bytes(text: str) -> int:
    return BYTES_PER_ENTRY + sys.getsizeof(text)
