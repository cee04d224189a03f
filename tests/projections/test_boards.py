import asyncio
import hashlib
import json

import msgspec

from domain.match.state import Match
from infra.cluster.publisher import Publisher
from infra.event_log.losses import Losses
from infra.matches.match_cache import MatchCache
from projections.boards import Boards
from projections.projector import Projector
from tests.support.stored import save
from tests.support.table import Table

# A member that no released match has, and that is left out where it is empty, needs no new version.
SAVED_SHAPES = {
    1: "0520fa2e01e0",
    2: "07fe1ff1bc8a",
    3: "07fe1ff1bc8a",
    4: "e49791b2b0bc",
    5: "b629cb7ac638",
}


def test_an_ended_match_is_served_without_its_events(store, monkeypatch):
    ended, live = Table.started(1).play_randomly(40), Table.started(2).play_randomly(10)
    ended.play("resign")
    save(store, ended, live)

    async def load():
        projector = Projector(store, [Boards])
        projector.create_tables()
        boards, cache = (
            await projector.up_to_date(Boards),
            MatchCache(store, publisher := Publisher(), Losses(store, publisher)),
        )
        both = await boards.current([ended.id, live.id, "unknown"], cache)
        monkeypatch.setattr(store.log, "rows", None)
        return both, await boards.current([ended.id], cache)

    both, without_the_log = asyncio.run(load())

    assert both == {ended.id: ended.match, live.id: live.match}
    assert without_the_log == {ended.id: ended.match}


def test_the_version_rises_with_the_saved_shape():
    parts = msgspec.json.schema(Match)["$defs"]
    members = {name: sorted(part.get("properties", ())) for name, part in parts.items()}
    shape = hashlib.sha256(json.dumps(members, sort_keys=True).encode()).hexdigest()[:12]
    assert shape == SAVED_SHAPES[Boards.version]
