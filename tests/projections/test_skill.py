import random
from copy import deepcopy

import pytest
from openskill.models import BradleyTerryFull

from projections.ratings.leaderboard import Score
from projections.ratings.skill import LOSS, WIN, Comparison, Skill, after_leaving, updated
from tests.support.ratings import Board, farms, ranked_by_chance, strengths


def any_skill(rng):
    return Skill(rng.uniform(0, 50), rng.choice([25 / 3, 0.5, rng.uniform(1, 8)]))


def played(count, matches, sizes=(2,)):
    rng, board = random.Random(1), Board()
    strength = strengths(rng, count)
    for _ in range(matches):
        board.play(ranked_by_chance(rng, rng.sample(list(strength), rng.choice(sizes)), strength))
    return board, strength


def ratings(board, players):
    return [board.skill(player).rating for player in players]


def test_the_model_is_openskills():
    rng, model = random.Random(0), BradleyTerryFull()
    for _ in range(200):
        skills = [any_skill(rng) for _ in range(rng.randint(2, 4))]
        own, *others = ranks = [rng.randint(1, 3) for _ in skills]
        [(expected,), *_] = model.rate([[model.rating(*each)] for each in skills], ranks=ranks)
        outcomes = [0.5 if rank == own else rank > own for rank in others]
        found = updated(skills[0], list(map(Comparison, skills[1:], outcomes)))
        assert found == pytest.approx((expected.mu, expected.sigma))


@pytest.mark.parametrize(
    ("ranks", "expected"),
    [
        ([1, 2], [3.44, -1.83]),
        ([1, 2, 3], [6.9, 1.63, -3.64]),
        ([1, 2, 3, 4], [10.4, 5.13, -0.14, -5.41]),
        ([1, 1, 3, 4], [7.77, 7.77, -0.14, -5.41]),
    ],
)
def test_a_first_match_counts_in_full(ranks, expected):
    board, players = Board(), "abcd"[: len(ranks)]
    board.play(players, ranks=ranks)
    assert ratings(board, players) == expected


def test_a_rating_settles_after_a_dozen_even_duels():
    board, provisional = Board(), []
    board.beaten = {"a": ["c"], "b": ["c"]}
    for number in range(20):
        board.play("ab" if number % 2 else "ba")
        provisional.append(board.skill("a").is_provisional)
    assert provisional == [True] * 11 + [False] * 9


@pytest.mark.parametrize("farm", farms(60).values(), ids=farms(0))
def test_accounts_that_only_lose_lift_nobody_into_the_top_quarter(farm):
    field, honest = played(40, 400)
    for earlier in ("nobody", *honest):
        board = deepcopy(field)
        if earlier in honest:
            board.scores["farmer"] = board.scores[earlier]
        before = board.skill("farmer").rating
        for players, how in farm:
            board.play(players, **how)
        assert board.skill("farmer").rating <= max(before, 3.5 * (len(players) - 1))
        if earlier == "nobody":
            assert board.rank("farmer", honest) > 10


def test_two_accounts_gain_nothing_by_trading_wins():
    board = Board()
    for players in ["ba"] * 20 + ["ab"] * 100 + ["ab", "ba"] * 100:
        board.play(players)
        assert max(ratings(board, "ab")) <= 3.5


def test_a_newcomer_neither_raises_nor_lowers_an_established_rating():
    board = Board()
    board.beaten["a"] = ["x", "y"]
    board.scores["a"] = established = Score(30, mean=30, deviation=4)
    board.play(["a", "first"]), board.play(["second", "a"])
    assert board.skill("a") == established.skill
    assert board.skill("second").rating > 3.5 > 0 > board.skill("first").rating
    board.play(["third", "a"], left="a")
    assert board.skill("a").rating < established.skill.rating


def test_leaving_always_costs():
    rng = random.Random(0)
    for _ in range(5000):
        skill, outcomes = any_skill(rng), [LOSS, *rng.choices([LOSS, WIN], k=rng.randint(0, 2))]
        comparisons = [Comparison(any_skill(rng), each, rng.random() < 0.5) for each in outcomes]
        assert after_leaving(skill, comparisons).exact_rating < skill.exact_rating


def test_leaving_second_of_three_is_one_loss():
    board = Board()
    board.play("abc", left="bc")
    assert ratings(board, "abc") == [6.9, -1.83, -3.64]


@pytest.mark.parametrize("size", [2, 4])
def test_four_friends_settle_in_the_order_of_their_strength(size):
    rng, board, strength = random.Random(0), Board(), {"a": 1.5, "b": 0.5, "c": -0.5, "d": -1.5}
    for _ in range(200):
        board.play(ranked_by_chance(rng, rng.sample("abcd", size), strength))
    assert ratings(board, "abcd") == sorted(ratings(board, "abcd"), reverse=True)
    assert not any(board.skill(friend).is_provisional for friend in "abcd")
    assert board.skill("a").mean > 25 > board.skill("c").mean
