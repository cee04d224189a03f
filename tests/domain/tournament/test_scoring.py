import pytest

from domain.tournament.rounds import Ending, Pairing, Result, Round
from domain.tournament.scoring import standings
from domain.tournament.terms import SCORING_VERSION, Scoring, TournamentFormat

SWISS, ROUND_ROBIN = (Scoring(SCORING_VERSION, format, 2) for format in TournamentFormat)
FOURS = SWISS._replace(table_size=4)
WIN = 1, 2


def round_of(*tables, byes="", winners="", removed="", ending=Ending.PLAYED, forfeited=()):
    """Each table is its players' letters, their ranks, and perhaps their points."""
    results = [
        Result(ending, ranks, *(rest or [(0,) * len(ranks)]), forfeited)
        for _, ranks, *rest in tables
    ]
    pairing = Pairing(tuple(tuple(table[0]) for table in tables), tuple(byes), tuple(winners))
    return Round(pairing, dict(enumerate(results)), set(removed))


def column(name, scoring, players, *rounds, out=""):
    found = {each.player: each for each in standings(scoring, players, rounds, set(out))}
    return [getattr(found[player], name) for player in players]


@pytest.mark.parametrize("version", [1, SCORING_VERSION])
@pytest.mark.parametrize(
    ("ranks", "expected"),
    [
        ((1, 2), [1, 0]),
        ((1, 1), [1 / 2, 1 / 2]),
        ((3, 1, 2), [0, 1, 1 / 2]),
        ((1, 1, 3), [3 / 4, 3 / 4, 0]),
        ((1, 2, 3, 4), [1, 2 / 3, 1 / 3, 0]),
        ((1, 2, 2, 4), [1, 1 / 2, 1 / 2, 0]),
        ((1, 1, 3, 3), [5 / 6, 5 / 6, 1 / 6, 1 / 6]),
    ],
)
def test_a_player_scores_the_share_of_opponents_outranked(version, ranks, expected):
    players, scoring = "abcd"[: len(ranks)], FOURS._replace(version=version)
    assert column("score", scoring, players, round_of((players, ranks))) == expected


def test_a_swiss_bye_scores_and_a_round_robins_free_round_does_not():
    round = round_of(("ab", WIN), byes="c")
    assert column("score", SWISS, "abc", round) == [1, 0, 1]
    assert column("score", ROUND_ROBIN, "abc", round) == [1, 0, 0]


def test_in_a_round_robin_a_game_that_the_opponent_never_plays_is_won():
    rounds = [
        round_of(("bx", WIN), ("ac", WIN)),
        round_of(("ab", WIN), byes="c", winners="c"),
        round_of(("bc", WIN), byes="a", winners="a"),
    ]
    assert column("score", ROUND_ROBIN, "abcx", *rounds) == [3, 2, 1, 0]


def test_in_a_round_robin_a_forfeit_breaks_no_tie():
    rounds = [
        round_of(("bx", WIN, (30, 1)), ("ca", WIN, (30, 30))),
        round_of(("ab", WIN, (30, 30)), byes="c", winners="c"),
        round_of(("bc", WIN, (30, 30)), byes="a", winners="a"),
    ]
    assert column("rank", ROUND_ROBIN, "abcx", *rounds) == [1, 1, 1, 4]


def test_a_bye_counts_as_a_game_against_ones_own_score_and_with_ones_mean_points():
    rounds = [
        round_of(("bc", WIN, (20, 9)), ("de", WIN, (20, 9)), byes="a"),
        round_of(("ad", WIN, (21, 9)), ("be", WIN, (20, 9)), byes="c"),
    ]
    assert standings(SWISS, "abcde", rounds)[:2] == [(1, "a", 2, 3, 42), (2, "b", 2, 1, 40)]


def test_an_opponent_who_has_withdrawn_draws_the_remaining_rounds():
    rounds = [round_of(("ax", WIN), ("bc", WIN)), round_of(("ab", (1, 1)), byes="c")]
    assert column("opponents_score", SWISS, "abcx", *rounds)[0] == 0.5 + 1.5


def test_a_smaller_table_weighs_as_a_full_one():
    round = round_of(("abcd", (1, 2, 2, 2)), ("ef", (1, 1)), ("ghi", (1, 1, 1)))
    assert column("opponents_score", FOURS, "abcdefghi", round)[4:] == [1.5] * 5


@pytest.mark.parametrize("ending", [Ending.VOID, Ending.CANCELLED, Ending.DAMAGED])
def test_a_match_that_does_not_count_is_shared_or_won_from_a_disqualified_player(ending):
    round = round_of(("ab", WIN, (30, 20)), ending=ending)
    assert standings(SWISS, "ab", [round]) == [(1, "a", 0.5, 0.5, 0), (1, "b", 0.5, 0.5, 0)]
    assert standings(SWISS, "ab", [round], {"a"}) == [(1, "b", 1, 1, 0), (2, "a", 0, 0, 0)]


def test_a_cheats_void_match_keeps_the_order_of_the_others():
    round = round_of(("xabc", (1, 2, 3, 4)), ending=Ending.VOID)
    assert column("score", FOURS, "abcx", round, out="x") == [1, 2 / 3, 1 / 3, 0]


def test_the_disqualified_rank_last_and_the_games_that_they_played_stand():
    rounds = [round_of(("xa", WIN)), round_of(("xb", WIN))]
    assert column("rank", SWISS, "abx", *rounds, out="x") == [1, 1, 3]
    assert column("score", SWISS, "abx", *rounds, out="x") == [0, 0, 2]


def test_a_player_who_is_removed_during_a_match_forfeits_it_whatever_its_result():
    ended = round_of(("xa", WIN), removed="x")
    running = Round(ended.pairing, {}, {"x"})
    assert standings(SWISS, "ax", [ended], {"x"}) == standings(SWISS, "ax", [running], {"x"})
    assert column("score", SWISS, "ax", running, out="x") == [1, 0]


def test_ties_break_by_opponents_scores_then_by_points_and_else_stay():
    rounds = [
        round_of(("ab", WIN, (9, 1)), ("cd", WIN, (5, 4)), ("ef", (1, 1), (2, 2))),
        round_of(("ac", WIN, (9, 1)), ("bd", (2, 1), (1, 30)), ("ef", (1, 1), (2, 2))),
    ]
    assert standings(SWISS, "abcdef", rounds) == [
        (1, "a", 2, 1, 18),
        (2, "c", 1, 3, 6),
        (3, "e", 1, 2, 4),
        (3, "f", 1, 2, 4),
        (5, "d", 1, 1, 34),
        (6, "b", 0, 3, 2),
    ]


def test_the_first_scoring_counts_only_played_matches_and_swiss_byes():
    rounds = [
        round_of(("ab", WIN, (9, 1)), byes="c", forfeited=(1,)),
        round_of(("ca", WIN, (30, 20)), ending=Ending.VOID, byes="b"),
    ]
    assert standings(SWISS._replace(version=1), "abc", rounds) == [
        (1, "a", 1, 1, 9),
        (2, "b", 1, 1, 1),
        (3, "c", 1, 0, 0),
    ]
