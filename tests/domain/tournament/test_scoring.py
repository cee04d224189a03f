import pytest

from domain.tournament.rounds import Ending, Pairing, Result, Round
from domain.tournament.scoring import standings
from domain.tournament.terms import TournamentFormat

SWISS, ROUND_ROBIN = TournamentFormat


def round_of(*tables, byes="", ending=Ending.PLAYED):
    """Each table is its players' letters, their ranks, and perhaps their points."""
    results = [Result(ending, ranks, *(rest or [(0,) * len(ranks)])) for _, ranks, *rest in tables]
    pairing = Pairing(tuple(tuple(table[0]) for table in tables), tuple(byes))
    return Round(pairing, dict(enumerate(results)))


def scores(format, players, *rounds):
    found = {each.player: each.score for each in standings(format, players, rounds)}
    return [found[player] for player in players]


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
def test_a_player_scores_the_share_of_opponents_outranked(ranks, expected):
    players = "abcd"[: len(ranks)]
    assert scores(SWISS, players, round_of((players, ranks))) == expected


def test_only_a_swiss_bye_scores():
    round = round_of(("ab", (1, 2)), byes="c")
    assert (scores(SWISS, "abc", round), scores(ROUND_ROBIN, "abc", round)) == (
        [1, 0, 1],
        [1, 0, 0],
    )


def test_a_void_match_gives_nothing():
    round = round_of(("ab", (1, 2), (30, 20)), ending=Ending.VOID)
    assert standings(SWISS, "ab", [round]) == [(1, "a", 0, 0, 0), (1, "b", 0, 0, 0)]


def test_ties_break_by_opponents_scores_then_by_points_and_else_stay():
    rounds = [
        round_of(("ab", (1, 2), (9, 1)), ("cd", (1, 2), (5, 4)), ("ef", (1, 1), (2, 2))),
        round_of(("ac", (1, 2), (9, 1)), ("bd", (2, 1), (1, 30))),
        round_of(("gh", (1, 1), (2, 3))),
    ]
    assert standings(SWISS, "abcdefgh", rounds) == [
        (1, "a", 2, 1, 18),
        (2, "c", 1, 3, 6),
        (3, "d", 1, 1, 34),
        (4, "h", 0.5, 0.5, 3),
        (5, "e", 0.5, 0.5, 2),
        (5, "f", 0.5, 0.5, 2),
        (5, "g", 0.5, 0.5, 2),
        (8, "b", 0, 3, 2),
    ]
