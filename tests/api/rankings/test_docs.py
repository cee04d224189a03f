import random
import re
from datetime import timedelta

import pytest

from ciub.simulation.demo_matches import play_matches, register_players
from tests.support.results import resigned
from tests.support.servers import ROOT

DOCUMENTS = re.findall(r"```graphql\n(.*?)```", (ROOT / "docs/rankings.md").read_text(), re.S)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_the_documented_queries_run(server, api, add):
    players = server.call(register_players(server.services.store, 3))
    (match,) = add(*play_matches(players, 1, timedelta(weeks=1), random.Random(0)))
    add(*(resigned(players[1:]) for _ in range(3)))
    known = {"player": players[1], "opponent": players[2], "match": match}
    assert len(DOCUMENTS) > 10
    for document in DOCUMENTS:
        variables = {name: value for name, value in known.items() if f"${name}" in document}
        if document.startswith("subscription"):
            with api.subscription(document) as values:
                assert next(values)
        else:
            answers = api.query(document, **variables).values()
            assert all(answers), document
