"""Gradient descent, as all networks use it."""

from collections.abc import Callable, Mapping

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.misc.optimizers import adam
from autograd.tracer import getval

from domain.bots.model.network import Array, Weights


def first_weights(shapes: Mapping[str, tuple[int, ...]], rng: np.random.Generator) -> Weights:
    """Random matrices that keep the size of their inputs, and biases of zero."""
    return {
        name: (rng.normal(0, shape[0] ** -0.5, shape) * (len(shape) > 1)).astype("f")
        for name, shape in shapes.items()
    }


def cross_entropy(scores: Array, chances: Array) -> Array:
    """For each position, how badly the seats' scores foretold these chances to win."""
    scores = scores - getval(scores).max(axis=0)
    return anp.log(anp.exp(scores).sum(axis=0)) - (chances * scores).sum(axis=0)  # type: ignore[no-any-return]


def descend(loss: Callable[[Weights], Array], start: Weights, steps: int, rate: float) -> Weights:
    """The mean of the weights over the last half of the steps, which evens out their noise.

    `loss` draws a new batch at each call.
    """
    gradient = grad(loss)
    total = {name: np.zeros(array.shape) for name, array in start.items()}

    def add(weights: Weights, step: int, _: Weights) -> None:
        if step >= steps // 2:
            for name, array in weights.items():
                total[name] += array

    adam(lambda weights, _: gradient(_single(weights)), dict(start), add, steps, rate)
    return _single({name: array / (steps - steps // 2) for name, array in total.items()})


def _single(weights: Weights) -> Weights:
    return {name: array.astype("f") for name, array in weights.items()}
