"""The traders: who exists, whom they descend from, and what they have counted."""

from collections.abc import Sequence

import numpy as np

from agora.classic.equations import line_stakes
from agora.core.arrays import Floats, Indices, Keys, gather, grown, ranking
from agora.core.counts import Counts
from agora.core.hash_table import NOBODY, HashTable, pair
from agora.records import RECALLED, Census
from agora.text.vocabulary import NO_WORD


class Traders:
    """A trader is a slot in `family`, keyed by its parent and the older word it adds.

    Slot 0, NOBODY, is the parent of the one-word traders. It also stands for a trader
    who does not exist: it has no trust, so it stakes nothing.
    """

    def __init__(self) -> None:
        nothing = np.zeros(0, np.intp)
        self.replace(np.zeros(0, np.int64), np.zeros(0), nothing, nothing, np.zeros(0))

    def replace(
        self,
        family: Keys,
        trust: Floats,
        owners: Indices,
        words: Indices,
        counts: Floats,
    ) -> None:
        """Start again from these traders, numbered from 1, and their counts."""
        self.family = HashTable(family)
        self.trust: Floats = np.append(0.0, trust)  # τ; there may be spare rows
        self.counts = Counts.holding(owners, words, counts, self.family.size)
        self.counts.total[NOBODY] = 1  # so that equation (1) never divides by zero

    def make_room(self, births: int, trust: float) -> None:
        """Add rows for traders yet to be born, who will start with this trust."""
        size = self.family.size + births
        self.trust = grown(self.trust, size)
        self.trust[self.family.size : size] = trust
        self.counts.make_room(size)

    def children(self, parents: Indices | int, older: Indices) -> Indices:
        """The traders who add these older words to these parents' contexts."""
        return self.family.find(pair(parents, older))

    def one_word_traders(self, words: Indices) -> Indices:
        return self.children(NOBODY, words)

    def lines(self, history: Indices) -> Indices:
        """The active traders, (depths, tables), with NOBODY below the deepest.

        `history[k]` has the word k + 1 places before each table.
        """
        lines = np.zeros(history.shape, np.intp)
        tables = np.arange(len(history[0]))
        parents = np.zeros_like(tables)
        for line, older in zip(lines, history, strict=True):
            line[tables] = self.children(parents, older[tables])
            (tables,) = (line != NOBODY).nonzero()
            if not len(parents := line[tables]):
                break
        return lines

    def lines_after(self, contexts: Sequence[Sequence[int]]) -> Indices:
        """`lines` at the table after each context, down to the deepest that is used."""
        padding = [NO_WORD] * RECALLED
        history = [
            [*each[: -RECALLED - 1 : -1], *padding][:RECALLED] for each in contexts
        ]
        lines = self.lines(np.array(history, np.intp).T)
        return lines[: np.count_nonzero(lines.any(axis=1))]

    def in_order(self, grid: Indices) -> Indices:
        """The places in a flattened grid that hold a trader, sorted by that trader."""
        places: Indices = (grid.ravel() != NOBODY).nonzero()[0]
        return gather(places, ranking(gather(grid.ravel(), places), self.family.size))

    def stakes(self, lines: Indices) -> Floats:
        """S_k for each trader in some lines."""
        return line_stakes(self.trust[lines])

    def totals(self, traders: Indices) -> tuple[Floats, Floats]:
        """n and u for each trader."""
        return gather(self.counts.total, traders), gather(self.counts.distinct, traders)

    def evidence(
        self, traders: Indices, words: Indices
    ) -> tuple[Floats, Floats, Floats]:
        """c(w), n and u for each trader and word."""
        return self.counts.of(traders, words), *self.totals(traders)

    def census(self) -> Census:
        """A trader is a key, τ, n and u; a count is a key and c. Each takes 8 bytes."""
        traders, counts = self.family.size - 1, len(self.counts)
        return Census(traders, counts, 32 * traders + 16 * counts)
