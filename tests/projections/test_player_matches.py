import asyncio

from infra.cluster.publisher import Publisher
from infra.event_log.losses import Losses
from projections.active_matches import ActiveMatches
from projections.player_matches import PlayerMatches
from projections.projector import Projector
from tests.support.stored import save
from tests.support.table import PLAYERS, Table


def test_a_match_comes_once_though_two_followed_players_join_it(store):
    async def follow():
        projector = Projector(store, [ActiveMatches])
        projector.create_tables()
        losses = Losses(store, publisher := Publisher())
        followed = PlayerMatches(store, publisher, losses, projector)
        save(store, tables[0])
        matches = followed.follow(PLAYERS[:2])
        seen = [await anext(matches)]
        save(store, *tables[1:])
        await followed.reactor.catch_up()
        seen += [await anext(matches), await anext(matches)]
        await matches.aclose()
        return seen

    tables = [Table.started(number) for number in range(3)]
    assert asyncio.run(follow()) == [table.id for table in tables]
