"""Exact search for the nearest keys."""

import math

import numpy as np
from numpy.typing import NDArray

from agora.core.arrays import product
from agora.pond.equations import Singles

Columns = NDArray[np.int32]
Reals = NDArray[np.floating]  # in either precision
StateKeys = NDArray[np.int16]  # a row for each state, in steps of the grid
BUNDLE = 8  # columns taken together, when there are very many


def grid_step(units: int) -> float:
    """The finest step at which any key fits 16 bits. No state is longer than √units."""
    return math.sqrt(units) / np.iinfo(np.int16).max


def as_keys(states: Singles, projection: Singles) -> StateKeys:
    """Keys are whole numbers, so squared distances are exact in double precision.

    >>> as_keys(np.array([[1.0, -0.5, 0, 0]]), np.eye(4, 2)).tolist()
    [[16384, -8192]]
    """
    steps = product(states, projection)
    steps /= grid_step(len(projection))
    return np.rint(steps, out=steps).astype(np.int16)


def lifted(keys: StateKeys, precision: type[np.floating]) -> Reals:
    """k → (k, |k|², 1)"""
    rows = np.empty((len(keys), keys.shape[1] + 2), precision)
    rows[:, :-2], rows[:, -1] = keys, 1
    np.vecdot(rows[:, :-2], rows[:, :-2], out=rows[:, -2])
    return rows


def probes(queries: StateKeys, precision: type[np.floating]) -> Reals:
    """q → (−2q, 1, |q|²), whose product with a lifted key is |q − k|².

    Rounding can leave the product just below zero.

    >>> probes(np.array([[1, 1]]), float) @ lifted(np.array([[4, 5], [1, 1]]), float).T
    array([[25.,  0.]])
    """
    rows = lifted(queries, precision)
    rows[:, :-2] *= -2
    rows[:, -2:] = rows[:, :-3:-1]
    return rows


def smallest(squares: Singles, wanted: int) -> tuple[Singles, Columns]:
    """Each row's smallest values in order, and their columns.

    >>> [each.tolist() for each in smallest(np.array([[4, 1, 9, 0]], np.float32), 2)]
    [[[0.0, 1.0]], [[3, 1]]]
    """
    rows, width = squares.shape
    bundles = width // BUNDLE
    if bundles < 2 * wanted:
        return ranked(squares, np.arange(width), wanted)
    # The k smallest values lie in the k bundles with the smallest minima, or in the
    # columns left over.
    minima = squares[:, : BUNDLE * bundles].reshape(rows, BUNDLE, bundles).min(axis=1)
    best = smallest(minima, wanted)[1]
    bundled = (best[:, None] + bundles * np.arange(BUNDLE)[:, None]).reshape(rows, -1)
    columns = np.hstack(
        (bundled, np.tile(np.arange(BUNDLE * bundles, width), (rows, 1)))
    )
    return ranked(
        squares.take(columns + width * np.arange(rows)[:, None]), columns, wanted
    )


def ranked(
    squares: Singles, columns: NDArray[np.integer], wanted: int
) -> tuple[Singles, Columns]:
    """Like `smallest`, for values whose columns are given.

    Positive floats sort as their bits do, so a value and its column sort as one.
    """
    packed = np.left_shift(squares.view(np.int32), 32, dtype=np.int64)
    packed |= columns
    if wanted < packed.shape[1]:
        packed.partition(wanted)
    best = packed[:, :wanted].copy()
    best.sort()
    # In little-endian order, each column comes before its value.
    return best.view(np.float32)[:, 1::2], best.view(np.int32)[:, ::2]
