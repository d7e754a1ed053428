"""How far back a retrieved passage agrees with its query."""

import numpy as np

from agora.core.arrays import Indices
from agora.pond.alphabet import Symbols
from agora.pond.drawers import Places
from agora.pond.queries import Retrieval
from agora.pond.records import SharedSuffixes
from agora.pond.reservoir import WASHOUT


def shared_suffixes(
    text: Symbols, places: Places, query: Symbols, query_places: Indices
) -> Indices:
    """For each pair of places, how many characters before them agree, up to WASHOUT.

    >>> text, query = np.array([1, 2, 3, 2, 3]), np.array([1, 2, 3])
    >>> shared_suffixes(text, np.array([3, 5, 4]), query, np.full(3, 3))
    array([3, 2, 0])
    """
    shared, agreeing = np.zeros(len(places), np.intp), np.arange(len(places))
    for back in range(1, WASHOUT + 1):
        here, there = places[agreeing] - back, query_places[agreeing] - back
        inside = (here >= 0) & (there >= 0)
        agreeing = agreeing[inside][text[here[inside]] == query[there[inside]]]
        shared[agreeing] = back
    return shared


class Survey:
    """Counts the suffixes that neighbours share with the queries at some places."""

    def __init__(self, places: Indices) -> None:
        self._places = places
        # By length. One row is for all the neighbours, and one for the nearest.
        self._histograms = np.zeros((2, WASHOUT + 1), np.intp)

    def add(self, retrieval: Retrieval) -> None:
        sample = retrieval[np.isin(retrieval.places, self._places).nonzero()[0]]
        found, text = sample.neighbours, sample.queries.text
        rows, ranks = np.isfinite(found.distances).nonzero()
        shared = shared_suffixes(
            found.text, found.places[rows, ranks], text, sample.places[rows]
        )
        self._histograms += [
            np.bincount(each, minlength=WASHOUT + 1)
            for each in (shared, shared[ranks == 0])
        ]

    def result(self) -> SharedSuffixes:
        totals = self._histograms @ np.arange(WASHOUT + 1)
        mean, nearest = (totals / np.maximum(self._histograms.sum(axis=1), 1)).tolist()
        return SharedSuffixes(mean, nearest, *map(tuple, self._histograms.tolist()))
