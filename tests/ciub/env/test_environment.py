import random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from ciub import IllegalMoveError, bots
from ciub.env import ACTIONS, env
from tests.support.servers import ROOT

TABLES = [{}, {"players": 4, "rules": "DESIGNER", "length": "SHORT"}]


# The library's own games with a mask are exempt from these by name.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)")
@pytest.mark.parametrize("options", TABLES)
def test_it_passes_the_librarys_tests(options):
    api_test(env(**options), num_cycles=1000)
    seed_test(lambda: env(**options), num_cycles=200)
    assert len(set(ACTIONS)) == len(ACTIONS)


@pytest.mark.parametrize("options", TABLES)
def test_the_mask_has_every_legal_move_and_winners_are_rewarded(options):
    game, rng, rewards = env(**options), random.Random(0), {}
    game.reset(seed=3)
    for agent in game.agent_iter():
        seen, rewards[agent], is_over, _, _ = game.last()
        allowed = set(np.flatnonzero(seen["action_mask"]))
        assert allowed == set(map(game.action_for, game.board.legal_moves))
        game.step(None if is_over else rng.choice(sorted(allowed)))
    assert [rewards[agent] for agent in game.possible_agents] == [
        1 if rank == 1 else -1 for rank in game.board.outcome()
    ]


def test_a_bot_of_the_servers_can_play_in_it_and_a_wrong_action_changes_nothing():
    game = env(length="SHORT", render_mode="ansi")
    game.reset(seed=1)
    start = game.board
    for wrong in (lambda: game.step(ACTIONS.index("end")), lambda: game.action_for("end")):
        with pytest.raises(IllegalMoveError):
            wrong()
    assert game.board == start and game.render() == str(start)
    while not game.board.is_game_over():
        game.step(game.action_for(bots.medium(game.board)))
    assert all(game.terminations.values())


def test_the_page_gives_the_sizes():
    page = (ROOT / "docs" / "engine.md").read_text(encoding="utf-8")
    sizes = [env(n).observation_space("player_0")["observation"].shape[0] for n in (2, 3, 4)]
    assert f"{len(ACTIONS)} actions" in page and "{}, {} or {} counts".format(*sizes) in page
