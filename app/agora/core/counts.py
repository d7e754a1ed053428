"""The count store: how often each word, or letter, has followed each context."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from agora.core.arrays import Indices, Mask, gather, grown, ranking, spans
from agora.core.hash_table import HashTable, pair, unpair

Numbers = NDArray[Any]  # counts, in the type that the store was made with


class Counts:
    """Counts of pairs of a context and a word. The caller numbers both.

    Each pair has a slot in a hash table, and its count is at that slot of `counts`.
    Slot 0 stands for every pair that has not been seen, and context 0 for a context
    that does not exist, so looking either up gives 0. The arrays may have spare rows.

    >>> store = Counts(np.int32)
    >>> contexts, words = np.array([1, 1, 1, 2]), np.array([7, 7, 9, 7])
    >>> slots, firsts = store.enter(contexts, words)
    >>> store.add(contexts, slots)
    >>> firsts.tolist(), store.of(np.array([1, 2, 2]), np.array([7, 7, 9])).tolist()
    ([True, False, True, True], [2, 1, 0])
    >>> int(store.total[1]), int(store.distinct[1])
    (3, 2)
    """

    def __init__(self, dtype: DTypeLike) -> None:
        self.pairs = HashTable()
        self.counts: Numbers = np.zeros(1, dtype)  # c(w), by slot
        self.total: Numbers = np.zeros(1, dtype)  # n, by context
        self.distinct: Numbers = np.zeros(1, dtype)  # u, by context
        self._one = self.counts.dtype.type(1)  # np.add.at is slow on mixed types
        self._by_context: tuple[Indices, Indices, Indices] | None = None

    @classmethod
    def holding(
        cls, contexts: Indices, words: Indices, counts: Numbers, size: int
    ) -> "Counts":
        """A store with these counts, the opposite of `entries`.

        The contexts are numbered below `size`, and no pair may come twice.
        """
        store, dtype = cls(counts.dtype), counts.dtype
        store.pairs = HashTable(pair(contexts, words))
        store.counts = np.insert(counts, 0, 0)
        store.total = np.bincount(contexts, counts, size).astype(dtype)
        store.distinct = np.bincount(contexts, minlength=size).astype(dtype)
        return store

    def __len__(self) -> int:
        return self.pairs.size - 1

    def entries(self) -> tuple[Indices, Indices, Numbers]:
        """The context, the word and the count of every pair, in the order of slots."""
        return *unpair(self.pairs.keys), self.counts[1 : self.pairs.size]

    def slots(self, contexts: Indices, words: Indices) -> Indices:
        """The slot of each pair. The two arrays are broadcast together."""
        return self.pairs.find(pair(contexts, words))

    def contexts(self, slots: Indices) -> Indices:
        """The context of the pair in each slot."""
        return unpair(self.pairs.keys_of(slots))[0]

    def of(self, contexts: Indices, words: Indices) -> Numbers:
        """c(w) for each pair."""
        return gather(self.counts, self.slots(contexts, words))

    def followers(self, contexts: Indices) -> tuple[Indices, Indices, Numbers]:
        """Every word that has followed these contexts, a context at a time.

        For each, this gives its context's place in `contexts`, the word and its count.
        """
        if self._by_context is None:
            owners, words = unpair(self.pairs.keys)
            order = ranking(owners, len(self.total))
            starts = np.cumsum(self.distinct, dtype=np.intp) - self.distinct
            self._by_context = starts.astype(np.intp), words[order], order + 1
        starts, words, slots = self._by_context
        sizes = self.distinct[contexts].astype(np.intp)
        held = spans(starts[contexts], sizes)
        places = np.repeat(np.arange(len(contexts)), sizes)
        return places, words[held], self.counts[slots[held]]

    def make_room(self, size: int) -> None:
        """Make sure that every context numbered below `size` can be looked up."""
        if size > len(self.total):
            self.total = grown(self.total, size)
            self.distinct, self._by_context = grown(self.distinct, size), None

    def enter(self, contexts: Indices, words: Indices) -> tuple[Indices, Mask]:
        """Give every pair a slot, and say where each new pair comes first."""
        known = self.pairs.size
        slots = self.pairs.add(pair(contexts, words))
        (fresh,) = (slots >= known).nonzero()
        earliest = np.full(self.pairs.size - known, len(slots), np.intp)
        np.minimum.at(earliest, slots[fresh] - known, fresh)
        self._note_new(contexts[earliest])
        firsts = np.zeros(len(slots), bool)
        firsts[earliest] = True
        return slots, firsts

    def enter_new(self, contexts: Indices, words: Indices) -> Indices:
        """Give the next slots, in order, to pairs that are all new and different."""
        self.pairs.append(pair(contexts, words))
        self._note_new(contexts)
        return np.arange(self.pairs.size - len(words), self.pairs.size)

    def add(
        self, contexts: Indices, slots: Indices, times: Numbers | None = None
    ) -> None:
        """Count some entered pairs: once each, or as many `times` as given."""
        amounts = self._one if times is None else times.astype(self.counts.dtype)
        np.add.at(self.counts, slots, amounts)
        np.add.at(self.total, contexts, amounts)

    def _note_new(self, contexts: Indices) -> None:
        self.make_room(int(contexts.max(initial=0)) + 1)
        self.counts, self._by_context = grown(self.counts, self.pairs.size), None
        np.add.at(self.distinct, contexts, self._one)
