import pickle
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest

from ciub.training.matches import PlayedMatch
from ciub.training.values import returns
from domain.bots.champion.choose import choose
from domain.bots.model.model import Model, trained_model
from domain.game.legality import objection
from tests.support.servers import ROOT
from tests.support.table import Table

SMALL = "--rounds 3 --skill-rounds 1 --matches 5 --most-dice 5 --odds-steps 200"


def train(folder, *more):
    files = ["--checkpoint", folder / "run.pickle", "--out", folder / "weights.npz"]
    command = [sys.executable, "-m", "ciub.training", *SMALL.split(), *files, *more]
    # A test run in the background ignores Ctrl-C, and its children would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, preexec_fn=heed)


def rounds_saved(folder):
    checkpoint = folder / "run.pickle"
    return pickle.loads(checkpoint.read_bytes()).rounds if checkpoint.exists() else 0


@pytest.mark.system
def test_an_interrupted_run_ends_with_the_weights_of_one_that_was_not(tmp_path):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    first, second = train(whole, "--workers", "1"), train(broken, "--workers", "2")
    while not rounds_saved(broken):
        assert second.poll() is None, second.stderr.read()
        time.sleep(0.02)
    second.send_signal(signal.SIGINT)
    assert "Traceback" not in second.communicate()[1] and not (broken / "weights.npz").exists()
    assert "another run" in train(broken, "--seed", "2").communicate()[1]
    assert "20/20" in train(broken, "--workers", "2").communicate()[1]
    first.communicate()

    with (whole / "weights.npz").open("rb") as one, (broken / "weights.npz").open("rb") as other:
        model, again = Model.read(one), Model.read(other)
    assert all(np.array_equal(array, again.weights[name]) for name, array in model.weights.items())
    shapes = [{n: a.shape for n, a in each.weights.items()} for each in (model, trained_model())]
    assert shapes[0] == shapes[1]
    position = Table.started().position
    assert objection(position, choose(position, model)) is None


def test_a_target_follows_its_seat_and_stops_at_a_random_move():
    result = np.array([[1.0, 4.0], [0.0, -4.0]])
    match = PlayedMatch(None, np.array([0, 1, 0]), np.array([False, True, True]), result)
    guesses = np.array([[[0.5, 0], [0.3, -1], [0.8, 2]], [[0.5, 0], [0.7, 1], [0.2, -2]]])
    of_the_mover = returns(match, guesses, trace=0.5)[0]
    assert of_the_mover == pytest.approx(np.array([[0.5, 0], [0.1, -3], [1, 4]]))
