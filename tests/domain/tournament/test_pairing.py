"""Whole tournaments with random results, each round compared with a search of all seatings."""

import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from domain.match.options import Options
from domain.tournament.groups import table_sizes
from domain.tournament.pairing import pair_round
from domain.tournament.rounds import Ending, Result, Round
from domain.tournament.scoring import standings
from domain.tournament.terms import SCORING_VERSION, Scoring, Terms, TournamentFormat

SWISS, ROUND_ROBIN = TournamentFormat
RANDOMS = st.randoms(use_true_random=True)


def played(format, players, size, count, rng, absence=0.0, looks_ahead=True):
    """For each round: those before it, who is present, and its pairing."""
    terms = Terms(format, Options(size), count, scoring_version=SCORING_VERSION)
    field, rounds = [f"p{n}" for n in range(players)], []
    for _ in range(count or terms.rounds_for(players)):
        present = {each for each in field if rng.random() >= absence} | set(rng.sample(field, 2))
        now = terms if looks_ahead else replace(terms, rounds=len(rounds) + 1)
        pairing = pair_round(now, field, present, rounds)
        seated = [player for table in pairing.tables for player in table]
        assert sorted([*seated, *pairing.byes]) == sorted(present)
        yield list(rounds), present, pairing
        ranks = (tuple(rng.choices(range(1, 5), k=len(table))) for table in pairing.tables)
        results = [Result(Ending.PLAYED, each, each) for each in ranks]
        rounds.append(Round(pairing, dict(enumerate(results))))


def standings_after(rounds):
    field = [f"p{n}" for n in range(120)]
    return standings(Scoring(SCORING_VERSION, SWISS, 2), field, rounds)


def meetings(tables):
    return Counter(frozenset(pair) for table in tables for pair in combinations(table, 2))


def seatings(players, sizes):
    """Every way to seat the players at tables of these sizes."""
    if not sizes:
        yield []
        return
    first, *rest = sorted(players)
    for size in set(sizes):
        others = list(sizes)
        others.remove(size)
        for mates in combinations(rest, size - 1):
            for tables in seatings(set(rest) - set(mates), others):
                yield [(first, *mates), *tables]


def repeats(tables, met):
    return sum(met[pair] for pair in meetings(tables))


@settings(max_examples=60)
@given(st.integers(2, 9), st.sampled_from([0, 0.2]), RANDOMS)
def test_duels_have_a_fair_bye_then_the_fewest_repeats_then_the_nearest_scores(
    players, absence, rng
):
    for earlier, present, pairing in played(SWISS, players, 2, players + 2, rng, absence, False):
        met = meetings(table for round in earlier for table in round.pairing.tables)
        byes = Counter(player for round in earlier for player in round.pairing.byes)
        score = {
            each.player: each.score for each in standings_after(earlier) if each.player in present
        }

        def cost(tables, met=met, byes=byes, score=score):
            duels = [table for table in tables if len(table) == 2]
            alone = [table[0] for table in tables if len(table) == 1]
            gaps = [score[a] - score[b] for a, b in duels]
            gaps += [score[player] - min(score.values()) for player in alone]
            return sum(map(byes.get, alone, [0])), repeats(duels, met), sum(g * g for g in gaps)

        sizes = [2] * (len(present) // 2) + [1] * (len(present) % 2)
        chosen = [*pairing.tables, *zip(pairing.byes)]
        assert len(pairing.byes) == len(present) % 2
        assert cost(chosen) == min(map(cost, seatings(present, sizes)))


@settings(max_examples=20)
@given(st.integers(2, 10), st.integers(3, 4), RANDOMS)
def test_larger_tables_have_no_byes_and_the_fewest_repeats(players, size, rng):
    for earlier, present, pairing in played(SWISS, players, size, 4, rng, absence=0.1):
        met = meetings(table for round in earlier for table in round.pairing.tables)
        sizes = table_sizes(len(present), size)
        assert sorted(map(len, pairing.tables)) == sorted(sizes) and not pairing.byes
        fewest = min(repeats(each, met) for each in seatings(present, sizes))
        assert repeats(pairing.tables, met) == fewest


@pytest.mark.parametrize(
    ("players", "size", "rounds", "seeds"),
    [
        *((players, 2, rounds, 25) for players in range(4, 11) for rounds in range(3, players)),
        *((players, 2, players, 10) for players in (3, 5, 7, 9)),
        (14, 2, 13, 3),
        (21, 2, 20, 1),
        (9, 3, 4, 10),
        (12, 3, 4, 5),
        (16, 4, 5, 5),
    ],
)
def test_no_pair_meets_twice_where_a_schedule_without_that_exists(players, size, rounds, seeds):
    for seed in range(seeds):
        pairings = [each for *_, each in played(SWISS, players, size, rounds, random.Random(seed))]
        assert set(meetings(table for each in pairings for table in each.tables).values()) == {1}
        assert max(Counter(bye for each in pairings for bye in each.byes).values(), default=1) == 1


def test_the_last_player_left_wins_by_forfeit_whichever_round_is_free():
    terms = Terms(ROUND_ROBIN, Options(2), scoring_version=SCORING_VERSION)
    rounds = []
    for _ in range(3):
        rounds.append(Round(pair_round(terms, "abc", {"b"}, rounds), {}))
    assert standings(terms.scoring, "abc", rounds)[0][:3] == (1, "b", 2)


@settings(max_examples=5)
@given(st.integers(50, 120), st.integers(2, 4), RANDOMS)
def test_a_large_field_has_no_repeats_and_its_leaders_meet(players, size, rng):
    for earlier, present, pairing in played(SWISS, players, size, 5, rng):
        met = meetings(table for round in earlier for table in round.pairing.tables)
        assert repeats(pairing.tables, met) == 0
        score = {
            each.player: each.score for each in standings_after(earlier) if each.player in present
        }
        gaps = [max(map(score.get, table)) - min(map(score.get, table)) for table in pairing.tables]
        assert sum(gaps) / len(gaps) < 0.75


@pytest.mark.parametrize(
    ("players", "most", "sizes"),
    [(10, 4, [4, 3, 3]), (5, 4, [3, 2]), (8, 4, [4, 4]), (4, 3, [2, 2]), (2, 4, [2])],
)
def test_smaller_tables_come_before_byes(players, most, sizes):
    assert table_sizes(players, most) == sizes


@settings(max_examples=30)
@given(st.integers(2, 32), st.sampled_from([0, 0.2]), RANDOMS)
def test_in_a_round_robin_everyone_meets_once_unless_one_is_away(players, absence, rng):
    pairings = [pairing for *_, pairing in played(ROUND_ROBIN, players, 2, None, rng, absence)]
    met = meetings(table for pairing in pairings for table in pairing.tables)
    assert set(met.values()) <= {1}
    if not absence:
        assert len(met) == players * (players - 1) // 2
        byes = Counter(player for pairing in pairings for player in pairing.byes)
        assert list(byes.values()) == [1] * (players % 2 * players)


def test_a_swiss_has_enough_rounds_for_its_field():
    terms = Terms(SWISS, Options(2))
    assert [terms.rounds_for(players) for players in (2, 3, 8, 9, 512)] == [1, 2, 3, 4, 9]
