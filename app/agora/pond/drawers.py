"""Which drawer a state belongs in. A drawer's label is the last few characters."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agora.core.arrays import Indices
from agora.core.progress import Progress, Work
from agora.pond.alphabet import Symbols
from agora.pond.presets import Preset
from agora.pond.reservoir import WASHOUT

# Place t lies just before character t. Its state has read the characters before t.
Places = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Drawers:
    """A tree of labels, in which drawer 0 has the empty one.

    A divided drawer has deeper ones, whose labels reach one character further back.
    """

    depths: Indices  # each label's length
    rows: Indices  # each drawer's row in `deeper`, or 0 if it is not divided
    deeper: Places  # by row and the symbol before the label: a deeper drawer, or 0

    def __len__(self) -> int:
        return len(self.depths)

    def find(self, text: Symbols, places: Indices) -> Indices:
        """For each place, the drawer with the longest label that fits its text."""
        drawers, moving = np.zeros(len(places), np.intp), np.arange(len(places))
        for depth in range(1, self.depths[-1] + 1):
            moving = moving[places[moving] >= depth]
            deeper = self.deeper[
                self.rows[drawers[moving]], text[places[moving] - depth]
            ]
            moving = moving[deeper > 0]
            drawers[moving] = deeper[deeper > 0]
        return drawers


def divide(
    text: Symbols, symbols: int, preset: Preset
) -> Work[tuple[Drawers, Places, Places]]:
    """Make drawers for a text's states, and pair each drawer with its places.

    A drawer of over twice the preset's size is divided: each longer label that can fill
    a drawer takes its states. If that leaves the old drawer under the size, it keeps
    copies of some at random, so that a rare context still has neighbours.
    """
    random, size = np.random.default_rng(preset.seed), preset.drawer_size
    depths, rows, deeper = [np.zeros(1, np.intp)], [], [np.zeros((1, symbols), np.intp)]
    places, filed_in, filed = np.arange(WASHOUT, len(text), dtype=np.int32), [], []
    # One depth's drawers are numbered from `first`. For each state that is still
    # moving down, `within` is its drawer's number counted from there.
    first, sizes, within = 0, np.array([len(places)]), np.zeros(len(places), np.intp)
    for depth in range(preset.longest_label + 1):
        shallow = depth < preset.shortest_label
        divided = (shallow | (sizes > 2 * size)) & (depth < preset.longest_label)
        row = np.cumsum(divided) * divided
        # Each state's longer label is its drawer's row and the symbol before.
        labels = (row * symbols)[within]
        labels += text.take(places - (depth + 1), mode="clip")
        counts = np.bincount(labels, minlength=(row.max(initial=0) + 1) * symbols)
        counts[:symbols] = 0  # row 0: an undivided drawer keeps all its states
        opened = counts > (0 if shallow else size)
        leaving = (counts * opened).reshape(-1, symbols).sum(axis=1)[row]
        wanted = 0 if shallow else size - (sizes - leaving)
        chance = wanted / np.maximum(leaving, 1)
        moves = opened[labels]
        stays = (~moves | (random.random(len(places)) < chance[within])).nonzero()[0]
        filed_in.append((first + within[stays]).astype(np.int32))
        filed.append(places[stays])

        # Link this depth's drawers to the ones just opened, and go down to those.
        rows.append((row + sum(map(len, deeper)) - 1) * divided)
        first, numbers = first + len(sizes), np.cumsum(opened) - 1
        deeper.append(((first + numbers) * opened).reshape(-1, symbols)[1:])
        places, labels, sizes = places[moves], labels[moves], counts[opened]
        within = numbers[labels]
        depths.append(np.full(len(sizes), depth + 1))
        yield Progress("Dividing drawers", depth / preset.longest_label)
    drawers = Drawers(
        np.concatenate(depths),
        np.concatenate(rows),
        np.concatenate(deeper, dtype=np.int32),
    )
    return drawers, np.concatenate(filed_in), np.concatenate(filed)
