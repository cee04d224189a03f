from graphql import Source

from api.execution.source import IndexedSource


def test_locations_are_those_of_graphql_core():
    text = "{\n  a\r\n\r\n b\r\u2028c\n}\n"
    places = [at for at in range(len(text) + 1) if text[at - 1 : at + 1] != "\r\n"]
    ours, theirs = IndexedSource(text), Source(text)
    assert [*map(ours.get_location, places)] == [*map(theirs.get_location, places)]
