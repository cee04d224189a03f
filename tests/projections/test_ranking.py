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
    matches = rng.choice([1, 2, 4, 5, 7, 9, 10, 24, 25, 100, 400])
    wins, mean = rng.randint(0, matches), rng.choice([25, rng.uniform(10, 30)])
    return Score(matches, wins, matches * rng.randint(0, 9), rng.randint(0, 9), mean, 8)


@pytest.mark.parametrize("min_matches", [1, 5, 8, 26, 101])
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
                listed += [(each.rank, each.sort_key.player) for each in page]
                after = page[-1].sort_key
            assert listed == sorted((rank, player) for player, rank in ranks.items())
            assert ranking.ranks(db, PLAYERS) == ranks
            assert ranking.size(db) == len(ranks)
            for index in (0, 2, 3, len(listed) - 1):
                start = ranking.key_before(db, listed[index][1], 2)
                assert ranking.page(db, start, 1)[0].sort_key.player == listed[max(index - 2, 0)][1]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("board", [Leaderboard(), Leaderboard("all", Measure.WIN_RATE, 7)])
def test_a_deep_page_passes_over_no_other_players(store, board):
    """Counts the steps of SQLite's virtual machine, which a bad query plan would multiply."""
    rng, names = random.Random(0), Tables()
    tables = ScoreTables(store.database, names)
    ranking, players = Ranking(tables, board), player_ids(3000)
    hopeless = Score(matches=400, mean=0)

    def steps(db):
        counted = []
        db.connection.set_progress_handler(lambda: counted.append(1), 10)
        after = ranking.key_before(db, players[10], 2)
        assert len(ranking.page(db, after, 5)) == len(ranking.ranks(db, players[:5])) == 5
        db.connection.set_progress_handler(None, 0)
        return len(counted)

    with store.database.writing() as db:
        names.metadata.create_all(db)
        tables.replace(db, {}, {("all", player): hopeless for player in players[:20]})
        kinds = [any_score(rng) for _ in range(20)]
        tables.replace(db, {}, {("all", p): kinds[n % 20] for n, p in enumerate(players[20:300])})
        among_few = steps(db)
        tables.replace(db, {}, {("all", p): kinds[n % 20] for n, p in enumerate(players[300:])})
        assert steps(db) < 1.2 * among_few
