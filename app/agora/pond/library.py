"""The library: every state, filed in a drawer with the character that followed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from agora.core.arrays import Floats, Indices, Keys, product
from agora.core.progress import Progress, Work
from agora.pond.alphabet import Symbols
from agora.pond.cells import nearest_by_cells
from agora.pond.drawers import Drawers, Places, divide
from agora.pond.equations import Singles
from agora.pond.nearest import (
    Columns,
    Reals,
    StateKeys,
    grid_step,
    lifted,
    probes,
    ranked,
    smallest,
)
from agora.pond.presets import Preset

# A drawer's tally raises its counts to this power, in favour of rare characters.
FLATTENING = 0.7
BLOCK = 128  # queries measured at a time
# Cutting a drawer into cells pays once it has this many states, and this many queries.
CROWDED, BUSY = 16_000, 1000

# Some places, and `smallest` of the squared distances to them from some queries.
Block = tuple[Places, tuple[Singles, Columns]]


@dataclass(frozen=True, eq=False)
class NearestStates:
    """What a search found: a row for each query, nearest first.

    Where a drawer runs short, the distance is ∞.
    """

    drawers: Indices
    places: Places
    distances: Singles
    text: Symbols  # the library's, which `places` refer to
    filed_at: Places | None  # each query's own place, if the library files as it goes

    @cached_property
    def nexts(self) -> Symbols:
        """The character that followed each state."""
        return self.text.take(self.places)

    def __getitem__(self, rows: slice | Indices) -> "NearestStates":
        found = self.drawers[rows], self.places[rows], self.distances[rows]
        filed_at = None if self.filed_at is None else self.filed_at[rows]
        return NearestStates(*found, self.text, filed_at)


@dataclass(frozen=True, eq=False)
class Library:
    preset: Preset
    symbols: int  # the size of the alphabet
    text: Symbols  # the state at place t was followed by text[t]
    keys: StateKeys  # by place, for the training text
    later_keys: StateKeys  # for the places after it, kept apart to save copying it
    drawers: Drawers
    filed: Places  # places, drawer by drawer, earliest first
    bounds: Indices  # drawer d holds filed[bounds[d] : bounds[d + 1]]
    tallied: Keys  # drawer · symbols + symbol, for each pair that training saw
    tallies: Floats

    def contents(self, drawer: int) -> Places:
        """The places of the states that a search of this drawer looks at."""
        return self.filed[self.bounds[drawer] : self.bounds[drawer + 1]][
            -(self.preset.largest_drawer or 0) :
        ]

    def keys_at(self, places: Places) -> StateKeys:
        """The keys of the states at some rising places."""
        if not len(self.later_keys):
            return self.keys.take(places, axis=0)
        trained = places.searchsorted(np.int32(len(self.keys)))
        later = self.later_keys.take(places[trained:] - len(self.keys), axis=0)
        return np.concatenate((self.keys.take(places[:trained], axis=0), later))

    def tally(self, drawers: Indices, nexts: Symbols) -> Floats:
        """How a whole drawer votes, near and far alike."""
        sought = drawers.astype(np.int64) * self.symbols + nexts
        at = np.minimum(np.searchsorted(self.tallied, sought), len(self.tallied) - 1)
        return np.where(self.tallied[at] == sought, self.tallies[at], 0.0)

    def extended(self, text: Symbols, keys: StateKeys, drawers: Indices) -> "Library":
        """A copy that has also filed a further text, in the drawers in use."""
        drawers, places = self._in_use(drawers)
        return replace(
            self,
            text=np.append(self.text, text),
            later_keys=np.vstack((self.later_keys, keys)),
            filed=np.insert(
                self.filed, self.bounds[drawers + 1], len(self.text) + places
            ),
            bounds=self.bounds + np.searchsorted(drawers, np.arange(len(self.bounds))),
        )

    def search(
        self, drawers: Indices, keys: StateKeys, filed_at: Places | None = None
    ) -> Work[NearestStates]:
        """The nearest states to each key, within its drawer.

        If the queries are filed too, at the rising places `filed_at`, then each sees
        only earlier states.
        """
        wanted = self.preset.neighbours
        # The judge goes by rank. So rounding, which varies with a block's shape, must
        # not reorder near ties.
        precision = np.float64 if self.preset.judged else np.float32
        places = np.zeros((len(keys), wanted), np.int32)
        squares = np.full(places.shape, np.inf, np.float32)
        in_order, queue = self._in_use(drawers)
        asking, done = probes(keys.take(queue, axis=0), precision), 0
        for drawer, waiting in np.column_stack(_runs(in_order)).tolist():
            own = slice(done, done + waiting)
            if filed_at is None:
                blocks = self._nearest(drawer, asking[own])
            else:
                blocks = self._nearest_earlier(
                    drawer, asking[own], filed_at[queue[own]]
                )
            for among, (nearest, columns) in blocks:
                first, done = done, done + len(nearest)
                found = queue[first:done], slice(columns.shape[1])
                squares[found], places[found] = nearest, among.take(columns)
                if first // BLOCK < done // BLOCK:
                    yield Progress("Searching the library", done / len(queue))
        places[np.isinf(squares)] = 0
        distances = np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
        distances *= grid_step(self.preset.units)
        return NearestStates(drawers, places, distances, self.text, filed_at)

    def _nearest(self, drawer: int, asking: Reals) -> Iterator[Block]:
        """The nearest states in a drawer to some probes, a few probes at a time."""
        among = self.contents(drawer)
        keys, wanted = self.keys_at(among), self.preset.neighbours
        if len(among) >= CROWDED and len(asking) >= BUSY and not self.preset.judged:
            singles = asking.astype(np.float32, copy=False)
            yield among, nearest_by_cells(singles, keys, wanted)
            return
        held = lifted(keys, asking.dtype.type)
        for first in range(0, len(asking), BLOCK):
            squares = product(asking[first : first + BLOCK], held.T)
            yield among, smallest(squares.astype(np.float32, copy=False), wanted)

    def _nearest_earlier(
        self, drawer: int, asking: Reals, filed_at: Places
    ) -> Iterator[Block]:
        """Like `_nearest`, but a query sees only the latest states before its own.

        The latest come first, so that they win ties.
        """
        filed = self.filed[self.bounds[drawer] : self.bounds[drawer + 1]]
        ends, wanted = filed.searchsorted(filed_at), self.preset.neighbours
        starts = np.maximum(ends - (self.preset.largest_drawer or len(filed)), 0)
        held = lifted(self.keys_at(filed[starts[0] : ends[-1]]), asking.dtype.type)
        for first in range(0, len(asking), BLOCK):
            rows = slice(first, first + BLOCK)
            start, end = starts[rows, None], ends[rows, None]
            low, high = start[0, 0], end[-1, 0]
            squares = product(asking[rows], held[low - starts[0] : high - starts[0]].T)
            # Only the columns near either edge are hidden from any of the queries.
            too_old, too_new = np.arange(low, start[-1, 0]), np.arange(end[0, 0], high)
            squares[:, : len(too_old)][too_old < start] = np.inf
            squares[:, end[0, 0] - low :][too_new >= end] = np.inf
            among, singles = filed[low:high][::-1], squares[:, ::-1].astype(np.float32)
            if self.preset.judged:  # `smallest` breaks ties by width, so by later text
                yield among, ranked(singles, np.arange(len(among)), wanted)
            else:
                yield among, smallest(singles, wanted)

    def _in_use(self, drawers: Indices) -> tuple[Keys, Places]:
        """Those of `drawers` that are not empty, sorted, and where each stood."""
        (kept,) = (self.bounds[drawers + 1] > self.bounds[drawers]).nonzero()
        return _grouped(drawers[kept], kept)


def blank_library(text: Symbols, symbols: int, preset: Preset) -> Work[Library]:
    """A library with every place of a text in its drawer, and keys that are all 0.

    Sorting the places takes as much memory as the keys do, so it is done first.
    """
    drawers, filed_in, filed = yield from divide(text, symbols, preset)
    in_order, filed = _grouped(filed_in, filed)
    yield Progress("Filing states", 1.0)
    bounds = np.searchsorted(in_order, np.arange(len(drawers) + 1))
    tallied, counts = _runs(np.sort(in_order * symbols + text[filed]))
    del filed_in, in_order  # to make room for the keys
    votes, voted_in = counts**FLATTENING, (tallied // symbols).astype(np.intp)
    tallies = votes / np.bincount(voted_in, votes)[voted_in]
    keys = np.zeros((len(text), preset.key_size), np.int16)
    return Library(
        preset, symbols, text, keys, keys[:0], drawers, filed, bounds, tallied, tallies
    )


def _grouped(
    groups: NDArray[np.integer], items: NDArray[np.integer]
) -> tuple[Keys, Places]:
    """Sort pairs by group, then by item. Sorting them packed is quicker than argsort.

    >>> [each.tolist() for each in _grouped(np.array([7, 2, 7]), np.array([9, 5, 1]))]
    [[2, 7, 7], [5, 1, 9]]
    """
    packed = groups.astype(np.int64)
    packed <<= 32
    packed |= items
    packed.sort()
    in_order = packed.astype(np.int32)  # the low half
    packed >>= 32
    return packed, in_order


def _runs(items: Keys) -> tuple[Keys, Indices]:
    """The distinct values of a sorted array, and how often each comes."""
    (lasts,) = np.append(items[1:] != items[:-1], len(items) > 0).nonzero()
    return items[lasts], np.diff(lasts, prepend=-1)
