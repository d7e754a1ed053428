"""Exact search of a crowded drawer, which passes over the keys that must be too far.

Some of the keys are taken as pivots, and each key is put in the cell of its nearest
pivot. A query searches its own cell first. It then searches another only if that cell
comes closer than the farthest neighbour found so far.
"""

import numpy as np

from agora.core.arrays import Indices, Mask, ranking
from agora.pond.equations import Singles
from agora.pond.nearest import Columns, StateKeys, lifted, probes, ranked, smallest

CELLS = 64
AT_ONCE = 2**21  # distances
# Pivots count as this many steps of the grid farther apart than they are. That only
# lowers a floor, and keeps rounding from being magnified when two nearly coincide.
SLACK = 100


def nearest_by_cells(
    asking: Singles, keys: StateKeys, wanted: int
) -> tuple[Singles, Columns]:
    """For each probe, its smallest squared distances in order, and those keys' rows."""
    held = lifted(keys, np.float32)
    cells, own, floors = _divided(asking, keys, held)
    nearest = np.full((len(asking), wanted), np.inf, np.float32)
    found = np.zeros(nearest.shape, np.int32)
    for turn in own, ~own:
        for number, cell in enumerate(cells):
            in_reach = turn[:, number] & (floors[:, number] < nearest[:, -1])
            (visitors,), inside = in_reach.nonzero(), held.take(cell, axis=0)
            step = AT_ONCE // max(len(cell), 1) + 1
            for first in range(0, len(visitors), step):
                rows = visitors[first : first + step]
                squares = asking[rows] @ inside.T
                nearer = squares.min(axis=1, initial=np.inf) < nearest[rows, -1]
                if len(rows := rows[nearer]):
                    best, columns = smallest(squares[nearer], wanted)
                    nearest[rows], found[rows] = ranked(
                        np.hstack((nearest[rows], best)),
                        np.hstack((found[rows], cell[columns])),
                        wanted,
                    )
    return nearest, found


def _divided(
    asking: Singles, keys: StateKeys, held: Singles
) -> tuple[list[Indices], Mask, Singles]:
    """Each cell's keys. And for each probe and cell: whether it is the probe's own, and
    a floor under the squared distance to any key in it.

    For pivots a and b, f(x) = |x − a|² − |x − b|² is linear, with slope 2|a − b|. So if
    f is at least m in b's cell, no key there is nearer q than (m − f(q)) / 2|a − b|.
    """
    chosen = np.linspace(0, len(keys) - 1, CELLS).astype(np.intp)
    pivots = probes(keys[chosen], np.float32)
    from_keys, from_queries = held @ pivots.T, asking @ held[chosen].T
    cell_of, homes = from_keys.argmin(axis=1), from_queries.argmin(axis=1)
    ends = np.bincount(cell_of, minlength=CELLS).cumsum()
    cells = np.split(ranking(cell_of, CELLS), ends[:-1])

    least = np.empty((CELLS, CELLS), np.float32)  # m, by a and b
    for b, cell in enumerate(cells):
        squares = from_keys.take(cell, axis=0)
        least[:, b] = (squares - squares[:, [b]]).min(axis=0, initial=np.inf)
    at_queries = from_queries.min(axis=1, keepdims=True) - from_queries  # f(q), by b
    apart = np.sqrt(np.abs(pivots @ held[chosen].T)) + SLACK
    floors = np.maximum(least[homes] - at_queries, 0) / (2 * apart[homes])
    return cells, homes[:, None] == np.arange(CELLS), floors**2
