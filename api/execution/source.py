"""A document's text, in which an error's line is found quickly."""

import re
from array import array
from bisect import bisect_right
from functools import cached_property

from graphql import Source, SourceLocation


class IndexedSource(Source):
    """graphql-core counts the lines again for each error: seconds, for an error in every row."""

    def get_location(self, position: int) -> SourceLocation:
        line = bisect_right(self._line_starts, position)
        return SourceLocation(line, position - self._line_starts[line - 1] + 1)

    @cached_property
    def _line_starts(self) -> "array[int]":
        return array("I", [0, *(end.end() for end in re.finditer(r"\r\n|[\r\n]", self.body))])
