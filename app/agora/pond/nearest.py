"""Exact search for the nearest keys."""

import numpy as np

from agora.arrays import Indices
from agora.pond.arrays import Singles

GRID = 2**14
BUNDLE = 16  # columns judged together, when there are very many


def as_keys(states: Singles, projection: Singles) -> Singles:
    """Keys lie on a fine grid, so that their squared distances are exact in double precision."""
    return np.rint(states @ projection * GRID, dtype=np.float32) / np.float32(GRID)


class Ruler:
    """Measures squared distances to some keys with one product: |q − k|² = (q, |q|², 1) · (−2k, 1, |k|²)."""

    def __init__(self, keys: Singles, precision: type[np.floating]) -> None:
        # A drawer's keys lie close together. Measuring from one of them saves the digits that differ.
        self._origin = keys[0]
        self._columns = np.ones((keys.shape[1] + 2, len(keys)), precision)
        centred = np.subtract(keys.T, self._origin[:, None], out=self._columns[:-2])
        np.einsum("ij,ij->j", centred, centred, out=self._columns[-1])
        centred *= -2

    def squares(self, queries: Singles, among: slice) -> Singles:
        """(queries, keys). Rounding can leave a square just below zero."""
        rows = np.ones((len(queries), len(self._columns)), self._columns.dtype)
        centred = np.subtract(queries, self._origin, out=rows[:, :-2])
        np.einsum("ij,ij->i", centred, centred, out=rows[:, -2])
        return np.asarray(rows @ self._columns[:, among], np.float32)


def smallest(squares: Singles, wanted: int) -> tuple[Singles, Indices]:
    """Each row's smallest values in order, and their columns.

    >>> [each.tolist() for each in smallest(np.array([[4, 1, 9, 0]], np.float32), 2)]
    [[[0.0, 1.0]], [[3, 1]]]
    """
    rows, width = squares.shape
    bundles = width // BUNDLE
    if bundles < 2 * wanted:
        return _sorted(squares, np.arange(width), wanted)
    # The k smallest values lie in the k bundles with the smallest minima, or in the columns left over.
    minima = squares[:, : BUNDLE * bundles].reshape(rows, BUNDLE, bundles).min(axis=1)
    best = smallest(minima, wanted)[1]
    bundled = (best[:, None] + bundles * np.arange(BUNDLE)[:, None]).reshape(rows, -1)
    columns = np.hstack((bundled, np.tile(np.arange(BUNDLE * bundles, width), (rows, 1))))
    return _sorted(squares.ravel()[columns + width * np.arange(rows)[:, None]], columns, wanted)


def _sorted(squares: Singles, columns: Indices, wanted: int) -> tuple[Singles, Indices]:
    """Floats above zero sort as their bits do, so a value and its column can be sorted as one integer."""
    pairs = np.empty((*squares.shape, 2), "<i4")
    pairs[..., 0], pairs[..., 1] = columns, squares.view(np.int32)
    packed = pairs.view("<i8")[..., 0]
    if wanted < packed.shape[1]:
        packed.partition(wanted)
    packed[:, :wanted].sort()
    return pairs[:, :wanted, 1].view("<f4"), pairs[:, :wanted, 0]
