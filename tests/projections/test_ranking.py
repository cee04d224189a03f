"""The census against plain counting, on more players than matches could be played for."""

import random

import pytest

from projections.projection import Tables
from projections.ratings.leaderboard import Leaderboard, Measure, Score
from projections.ratings.ranking import TOP, Ranking
from projections.ratings.score_tables import ScoreTables
from tests.support.results import player_ids

PLAYERS = player_ids(150)


def any_score(rng):
    matches = rng.choice([1, 2, 4, 5, 7, 9, 10, 24, 25, 400])
    wins, mean = rng.randint(0, matches), rng.choice([25, rng.uniform(10, 30)])
    return Score(matches, wins, matches * rng.randint(0, 9), rng.randint(0, 9), mean, 8)


@pytest.mark.parametrize("min_matches", [1, 5, 8, 26])
def test_pages_and_ranks_equal_plain_counting(store, min_matches):
    rng, names = random.Random(min_matches), Tables()
    tables = ScoreTables(store.database, names)
    with store.database.writing() as db:
        names.metadata.create_all(db)
        for changed in (PLAYERS, PLAYERS[::2]):
            new = {("all", player): any_score(rng) for player in changed}
            tables.replace(db, tables.load(db, ["all"], changed), new)
        scores = tables.load(db, ["all"], PLAYERS)

        for measure in Measure:
            ranking = Ranking(tables, Leaderboard("all", measure, min_matches))
            values = {
                p: s.value(measure) for (_, p), s in scores.items() if s.matches >= min_matches
            }
            ranks = {p: 1 + sum(v > values[p] for v in values.values()) for p in values}
            listed, after = [], TOP
            while page := ranking.page(db, after, rng.randint(1, 20)):
                listed += [(each.rank, each.spot.player) for each in page]
                after = page[-1].spot
            assert listed == sorted((rank, player) for player, rank in ranks.items())
            assert ranking.ranks(db, PLAYERS) == ranks
            assert ranking.size(db) == len(ranks)
            for index in (0, 2, 3, len(listed) - 1):
                start = ranking.spot_before(db, listed[index][1], 2)
                assert ranking.page(db, start, 1)[0].spot.player == listed[max(index - 2, 0)][1]
