"""The census against plain counting, on more players than matches could be played for."""

import random
from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from infra.database.microseconds import from_microseconds
from infra.database.tables import accounts
from projections.projection import Tables
from projections.ratings.leaderboard import Filters, Leaderboard, Measure, Score
from projections.ratings.ranking import TOP, Ranking
from projections.ratings.score_tables import ScoreTables
from tests.support.results import add_accounts, player_ids

PLAYERS = player_ids(150)
BOTS, BANNED = PLAYERS[::3], PLAYERS[::10]


def any_score(rng):
    matches = rng.choice([1, 2, 4, 5, 7, 9, 10, 24, 25, 100, 400])
    wins, mean = rng.randint(0, matches), rng.choice([25, rng.uniform(10, 30)])
    points, deviation = matches * rng.randint(0, 9), rng.choice([5, 6, 8])
    streaks, last_result = (0, rng.randint(0, wins)), rng.randint(0, 3)
    return Score(matches, wins, points, rng.randint(0, 9), mean, deviation, *streaks, last_result)


def passes(player, score, min_matches, filters):
    since = filters.active_since
    return (
        player not in BANNED
        and score.matches >= min_matches
        and (filters.include_bots or player not in BOTS)
        and (filters.include_provisional or not score.skill.is_provisional)
        and (not since or from_microseconds(score.last_result) >= since)
    )


@pytest.mark.parametrize(
    ("min_matches", "filters"),
    [
        *((least, Filters()) for least in (1, 5, 8, 26, 101)),
        (1, Filters(include_bots=False)),
        (5, Filters(include_provisional=False)),
        (8, Filters(False, False, from_microseconds(1))),
    ],
)
def test_pages_and_ranks_equal_plain_counting(store, min_matches, filters):
    rng, names = random.Random(min_matches), Tables()
    tables = ScoreTables(store.database, names)
    add_accounts(store, PLAYERS)
    with store.database.writing() as db:
        names.metadata.create_all(db)
        db.execute(update(accounts).where(accounts.c.id.in_(BOTS)), {"is_bot": True})
        db.execute(
            update(accounts).where(accounts.c.id.in_(BANNED)), {"banned_at": datetime.now(UTC)}
        )
        for changed in (PLAYERS, PLAYERS[::2]):
            tables.save(db, {("all", player): any_score(rng) for player in changed})
        tables.delete(db, [("all", player) for player in PLAYERS[::7]])
        scores = {p: s for (_, p), s in tables.scan(db) if passes(p, s, min_matches, filters)}

        for measure in Measure:
            ranking = Ranking(tables, Leaderboard("all", measure, min_matches, filters))
            values = {player: score.value(measure) for player, score in scores.items()}
            ranks = {p: 1 + sum(v > values[p] for v in values.values()) for p in values}
            listed, after = [], TOP
            while page := ranking.page(db, after, rng.randint(1, 20)):
                listed += [(each.rank, each.sort_key.player) for each in page]
                after = page[-1].sort_key
                assert ranking.size(db, page[-1]) == len(ranks)
            assert listed == sorted((rank, player) for player, rank in ranks.items())
            assert ranking.ranks(db, PLAYERS) == ranks
            assert ranking.size(db) == len(ranks)
            for index in (0, 2, 3, len(listed) - 1):
                start = ranking.key_before(db, listed[index][1], 2)
                assert ranking.page(db, start, 1)[0].sort_key.player == listed[max(index - 2, 0)][1]
            assert {ranking.key_before(db, p, 2) for p in PLAYERS if p not in ranks} == {None}


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    "board",
    [
        Leaderboard(),
        Leaderboard("all", Measure.WIN_RATE, 7),
        Leaderboard(filters=Filters(False, False)),
    ],
)
def test_a_deep_page_passes_over_no_other_players(store, board):
    """Counts the steps of SQLite's virtual machine, which a bad query plan would multiply."""
    rng, names = random.Random(0), Tables()
    tables = ScoreTables(store.database, names)
    ranking, players = Ranking(tables, board), player_ids(3000)
    hopeless = Score(matches=400, mean=0, deviation=5)

    def steps(db):
        counted = []
        db.connection.set_progress_handler(lambda: counted.append(1), 10)
        after = ranking.key_before(db, players[10], 2)
        assert len(ranking.page(db, after, 5)) == len(ranking.ranks(db, players[:5])) == 5
        db.connection.set_progress_handler(None, 0)
        return len(counted)

    with store.database.writing() as db:
        names.metadata.create_all(db)
        tables.save(db, {("all", player): hopeless for player in players[:20]})
        kinds = [any_score(rng) for _ in range(20)]
        tables.save(db, {("all", p): kinds[n % 20] for n, p in enumerate(players[20:300])})
        among_few = steps(db)
        tables.save(db, {("all", p): kinds[n % 20] for n, p in enumerate(players[300:])})
        assert steps(db) < 1.2 * among_few
