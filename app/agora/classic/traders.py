"""The traders' books: who exists, whom they descend from, and what they have counted."""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from agora.arrays import Floats, Indices, Mask
from agora.records import Census
from agora.slots import NOBODY, STRIDE, Slots, pair

_ONE = array("d", [1])


def view(column: "array[float]") -> Floats:
    """A column as NumPy sees it, with no copy. A column cannot grow while a view of it is kept."""
    return np.frombuffer(column)


def column(values: Floats) -> "array[float]":
    return array("d", values.tobytes())


class Traders:
    """A trader is a slot in `family`, keyed by its parent and the one older word that it adds.

    Slot 0 is the parent of the one-word traders, and also stands for a trader who does not exist.
    """

    def __init__(self) -> None:
        self.family = Slots()
        self.trust = array("d", [0])  # τ
        self.trades = array("d", [1])  # n
        self.distinct = array("d", [0])  # u
        self.followers = Slots()  # keyed by a trader and a word that followed its context
        self.counts = array("d", [0])  # c(w), by slot of `followers`

    @contextmanager
    def room_for(self, traders: int, counts: int, trust: float) -> Iterator[None]:
        """Lay out blank rows, so that a birth or a first count needs only a slot.

        A newborn holds one word once, and a new count is 1.
        """
        self.trust += array("d", [trust]) * traders
        self.trades += _ONE * traders
        self.distinct += _ONE * traders
        self.counts += _ONE * counts
        yield
        for rows in self.trust, self.trades, self.distinct:
            del rows[len(self.family) + 1 :]
        del self.counts[len(self.followers) + 1 :]

    def line(self, context: Sequence[int]) -> list[int]:
        """The traders whose contexts are suffixes of this one, shallowest first."""
        line = [NOBODY]
        for word in reversed(context):
            if not (child := self.family.slot_of.get(line[-1] * STRIDE + word)):
                break
            line.append(child)
        return line[1:]

    def one_word_traders(self, words: Indices) -> Indices:
        return self.family.find(pair(NOBODY, words))

    def evidence(self, traders: Indices, words: Indices) -> tuple[Floats, Floats, Floats]:
        """c(w), n and u for each trader and word."""
        return self.count_of(traders, words), view(self.trades)[traders], view(self.distinct)[traders]

    def count_of(self, traders: Indices, words: Indices) -> Floats:
        return view(self.counts)[self.followers.find(pair(traders, words))]

    def keep(self, survivors: Mask, counts: Floats) -> None:
        """Rewrite the books with only these traders, and these counts. Slots change."""
        renumbered = np.cumsum(survivors) - 1
        parents, older = self.family.pairs()
        owners, words = self.followers.pairs()
        held = (counts > 0) & survivors[owners]
        owners = renumbered[owners[held]]
        self.family = Slots(pair(renumbered[parents[survivors][1:]], older[survivors][1:]))
        self.followers = Slots(pair(owners, words[held]))
        self.counts = column(np.append(0.0, counts[held]))
        self.trust = column(view(self.trust)[survivors])
        self.total_up()

    def total_up(self) -> None:
        """Work out every trader's n and u from its counts."""
        owners, counts = self.followers.pairs()[0][1:], view(self.counts)[1:]
        self.trades = column(np.bincount(owners, counts, len(self.trust)).clip(min=1).astype(float))
        self.distinct = column(np.bincount(owners, minlength=len(self.trust)).astype(float))

    def census(self) -> Census:
        """A trader is a key, τ, n and u; a count is a key and c. Each takes eight bytes."""
        return Census(len(self.family), len(self.followers), 32 * len(self.family) + 16 * len(self.followers))
