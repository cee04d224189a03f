import pytest

from projections.ratings.skill import Skill, rate


def test_shared_ranks_have_golden_values():
    first, also_first, third, fourth = rate([Skill()] * 4, [1, 1, 3, 4])
    assert first == also_first == pytest.approx((30.270778986, 7.501567774))
    assert third == pytest.approx((22.364610507, 7.501567774))
    assert [each.rating for each in (Skill(), first, third, fourth)] == [0, 7.77, -0.14, -5.41]


def test_a_draw_draws_ratings_together():
    weak, strong = rate([Skill(20, 4), Skill(30, 4)], [1, 1])
    assert 20 < weak.mean < strong.mean < 30


def test_a_rating_settles_after_a_dozen_even_duels():
    skills, provisional = [Skill(), Skill()], []
    for number in range(20):
        skills = rate(skills, [1, 2] if number % 2 else [2, 1])
        provisional.append(skills[0].is_provisional)
    assert provisional == [True] * 11 + [False] * 9
