"""The counts of many traders, each of whom is known by the key of its context."""

import numpy as np

from agora.core.arrays import Indices, Keys, Mask, gather, grown
from agora.core.checks import State, checked, require, require_once
from agora.core.counts import Counts, Numbers
from agora.core.hash_table import NOBODY, HashTable, pair
from agora.reformed.equations import survives

NO_CONTEXT = 0  # the key of a context that would cross the edge of the page
MOST_COUNT = 2**31 - 1


class ContextCounts:
    """A trader is a slot in `keys`. Its kind is the row in which its key was given."""

    def __init__(self) -> None:
        self.keys, self.counts = HashTable(), Counts(np.int32)
        self.kinds: Numbers = np.zeros(1, np.int8)
        self.visits: Numbers = np.zeros(1, np.int32)  # tables that it has sat at

    def of(self, traders: Indices, words: Indices) -> Numbers:
        """c(w) for traders and words, which are broadcast together."""
        pairs = pair(traders, words)
        (asked,) = np.broadcast_to(traders != NOBODY, pairs.shape).ravel().nonzero()
        counts = np.zeros(pairs.size, np.int32)
        counts[asked] = gather(
            self.counts.counts, self.counts.pairs.find(gather(pairs.ravel(), asked))
        )
        return counts.reshape(pairs.shape)

    def count(
        self, keys: Keys, words: Indices, reliefs: Indices
    ) -> tuple[Numbers, Mask]:
        """Count a word at each table, under (kinds, tables) contexts.

        A trader of kind k leaves a repeat uncounted if the trader of kind `reliefs[k]`
        had also seen it (update exclusion). With −1 there, it counts everything.
        This gives each c(w) as it was before, and where the word was a first.
        """
        present = keys != NO_CONTEXT
        kinds, tables = present.nonzero()
        traders = self.keys.add(keys[present])
        self.kinds = grown(self.kinds, self.keys.size)
        self.visits = grown(self.visits, self.keys.size)
        self.kinds[traders] = kinds
        np.add.at(self.visits, traders, np.int32(1))
        before = np.zeros(keys.shape, np.int32)
        firsts = np.ones((len(keys) + 1, len(words)), bool)  # the last row is kind −1
        slots, firsts[:-1][present] = self.counts.enter(traders, words[tables])
        before[present] = self.counts.counts[slots]
        self.counts.add(traders, slots, (firsts[:-1] | firsts[reliefs])[present])
        return before, firsts[:-1]

    def liquidate(self, reaches: Indices) -> None:
        """Remove the traders who fail (14), given how far back each kind looks."""
        traders, words, counts = self.counts.entries()
        kept = survives(self.visits, np.append(reaches, 0)[self.kinds])[traders]
        self._keep(traders[kept], words[kept], counts[kept])

    def halve(self) -> None:
        """Halve every count, rounding down. A trader left with none is gone."""
        traders, words, counts = self.counts.entries()
        kept = counts > 1
        self._keep(traders[kept], words[kept], counts[kept] // 2)

    def _keep(self, traders: Indices, words: Indices, counts: Numbers) -> None:
        alive = np.bincount(traders, minlength=self.keys.size) > 0
        keys, rows = self.keys.keys[alive[1:]], np.append(NOBODY, alive.nonzero()[0])
        self.kinds, self.visits = self.kinds[rows], self.visits[rows]
        del self.keys, self.counts  # frees the old tables before the new are built
        self.keys, traders = HashTable(keys), np.cumsum(alive, dtype=np.intp)[traders]
        self.counts = Counts.holding(traders, words, counts, self.keys.size)

    @property
    def bytes(self) -> int:
        """A trader is a key, its kind and three numbers. A count has a key too."""
        return 21 * len(self.keys.keys) + 12 * len(self.counts)

    def state(self) -> State:
        return {
            "contexts": self.keys.keys,
            "kinds": self.kinds[1 : self.keys.size],
            "visits": self.visits[1 : self.keys.size],
            "counts": np.array(self.counts.entries(), np.int32),
        }

    def restore(self, state: State, kinds: int, words: int) -> None:
        keys = checked(state, "contexts", np.int64, (None,), -(2**63), 2**63)
        saved = checked(state, "kinds", np.int8, keys.shape, 0, kinds - 1)
        visits = checked(state, "visits", np.int32, keys.shape, 1, MOST_COUNT)
        self.kinds, self.visits = np.insert(saved, 0, 0), np.insert(visits, 0, 0)
        traders, held, counts = checked(
            state, "counts", np.intp, (3, None), 0, MOST_COUNT
        )
        true = (traders > 0) & (traders <= len(keys)) & (held < words) & (counts > 0)
        require(true.all() and counts.sum(dtype=np.int64) <= MOST_COUNT, "true counts")
        for each in np.append(keys, NO_CONTEXT), pair(traders, held):
            require_once(each, "each context and follower once")
        self.keys = HashTable(keys)
        self.counts = Counts.holding(
            traders, held, counts.astype(np.int32), len(keys) + 1
        )
