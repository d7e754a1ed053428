"""The pond's equations. Training, tuning, pricing and writing all call these."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from agora.core.arrays import Floats

# Millions of states pass through the pond, so they are in single precision.
Singles = NDArray[np.float32]


def next_states(states: Singles, weights: Singles, inputs: Singles) -> Singles:
    """x_t = tanh(W x_{t−1} + W_in[c_t]), for a row of `states` and `inputs` a lane.

    `weights` is W transposed or, for a ring, the link into each unit from the last.

    >>> next_states(np.array([[0.0, 1.0]]), np.array([0.5, 0.5]), np.zeros((1, 2)))
    array([[0.46211716, 0.        ]])
    """
    if ring := weights.ndim == 1:
        total = np.concatenate((states[:, -1:], states[:, :-1]), axis=1)
        total *= weights
    else:
        total = states @ weights
    total += inputs
    return _tanh(total) if ring else np.tanh(total, out=total)


def votes(distances: Singles, sigma: float) -> Singles:
    """softmax(−d/σ) along each row. An absent voter has d = ∞, and no vote.

    >>> votes(np.array([[0, np.log(3), np.inf], [np.inf] * 3]), 1.0).round(2).tolist()
    [[0.75, 0.25, 0.0], [0.0, 0.0, 0.0]]
    """
    least = distances.min(axis=1, keepdims=True, initial=1e30)
    odds = np.exp((least - distances) / sigma)
    shares: Singles = odds / np.maximum(odds.sum(axis=1, keepdims=True), 1)
    return shares


def price(
    readout: Floats, distances: Singles, backing: Singles, sigma: float
) -> Callable[[Floats | float], Floats]:
    """(6)  p(c) = (1 − w) · p_readout(c | x) + w · Σ softmax(−d/σ) · 1[next = c]

    There is a row for each character c to be priced, and a column for each voter.
    `backing` is 1[next = c]. The result is a function of w, since tuning tries many.

    >>> at = price(np.array([0.5]), np.log([[1, 3]]), np.array([[1, 0]]), sigma=1)
    >>> at(0), at(0.5), at(1)
    (array([0.5]), array([0.625]), array([0.75]))
    """
    library = np.einsum("ij,ij->i", votes(distances, sigma), backing).astype(float)
    return lambda w: (1 - w) * readout + w * library


@np.errstate(over="ignore")
def _tanh(x: Singles) -> Singles:
    """tanh x = 1 − 2 / (exp 2x + 1), in place.

    In the browser, where the ring runs, this is twice as quick as NumPy's own.
    """
    x *= 2
    np.exp(x, out=x)
    x += 1
    np.divide(2, x, out=x)
    return np.subtract(1, x, out=x)
