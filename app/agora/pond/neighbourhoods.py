"""Ever smaller neighbourhoods of a query's state, which show how states cluster."""

from dataclasses import dataclass

import numpy as np

from agora.core.progress import Progress, Work
from agora.pond.equations import Singles
from agora.pond.nearest import grid_step
from agora.pond.pond import Pond
from agora.pond.reservoir import WASHOUT

# Each neighbourhood's radius, as a part of the median distance between two states.
RADII = (np.inf, 0.55, 0.2)
FEWEST = 40  # a radius widens until it takes in this many states
ROWS = 2**15  # states measured at a time


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The states within some distance of a query, and a random sample of them."""

    radius: float
    states: int
    query_ending: str
    # The rest describe the sample, which is in random order.
    keys: Singles
    distances: Singles
    endings: tuple[str, ...]  # the characters that each state read last


def neighbourhoods(pond: Pond, phrase: str, most: int) -> Work[list[Neighbourhood]]:
    """The whole library, and two smaller neighbourhoods of the state after a phrase.

    States are chosen by distance alone, with no regard to drawers. Only then are their
    endings looked up: one character in the first neighbourhood, two in the next, and so
    on. Each sample has at most `most` states, and the first is the same for any phrase.
    """
    keys, step = (
        pond.library.keys[WASHOUT:],
        np.float32(grid_step(pond.reservoir.units)),
    )
    query = step * pond.key(phrase)
    distances = np.empty(len(keys), np.float32)
    for first in range(0, len(keys), ROWS):
        distances[first : first + ROWS] = _lengths(
            step * keys[first : first + ROWS] - query
        )
        yield Progress("Measuring distances", first / len(keys))
    random = np.random.default_rng(0)
    one, other = step * keys[random.integers(len(keys), size=(2, 1001))]
    typical = float(np.sort(_lengths(one - other))[500])
    least = float(np.partition(distances, FEWEST - 1)[FEWEST - 1])
    found = []
    for back, part in enumerate(RADII, 1):
        radius = max(part * typical if typical else part, least)
        (inside,) = (distances <= radius).nonzero()
        sample = random.choice(inside, min(most, len(inside)), replace=False)
        read = pond.library.text[WASHOUT + sample[:, None] + np.arange(-back, 0)]
        endings = tuple(map(pond.alphabet.decode, read))
        shown = step * keys[sample], distances[sample], endings
        found.append(Neighbourhood(radius, len(inside), phrase[-back:], *shown))
        yield Progress("Measuring distances", 1)
    return found


def _lengths(rows: Singles) -> Singles:
    lengths: Singles = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return lengths
