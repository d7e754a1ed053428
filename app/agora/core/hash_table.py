"""A hash table from 64-bit keys to slots, for whole arrays at a time."""

import numpy as np

from agora.core.arrays import Indices, Keys, gather, grown

NOBODY = 0  # the slot of every key that is not in the table
# The pair (owner, word) has the key owner * STRIDE + word. Being a large prime, STRIDE
# also scatters the low bits, which are all that the buckets look at.
STRIDE = 2_654_435_761
_SCATTER = np.int64(-0x61C8864680B583EB)  # 2⁶⁴ divided by the golden ratio
_LARGE = 1 << 20  # keys; from here on, memory matters more than short chains
_BATCH = 1 << 16  # keys chained at once, which keeps the working arrays small


def pair(owners: Indices | int, words: Indices | int) -> Keys:
    firsts: Keys = np.multiply(owners, STRIDE, dtype=np.int64)
    return firsts + words


def blend(key: Keys | int, more: Keys | Indices | int) -> Keys:
    """A key for `key` followed by `more`. Two such keys agree once in 2⁶⁴ by chance."""
    mixed: Keys = np.multiply(np.add(key, more, dtype=np.int64), _SCATTER)
    return mixed ^ (mixed >> 29)


def unpair(keys: Keys) -> tuple[Indices, Indices]:
    owners = keys // STRIDE  # much quicker than np.divmod
    words = keys - owners * STRIDE
    return owners.astype(np.intp, copy=False), words.astype(np.intp, copy=False)


class HashTable:
    """Slots are handed out in order from 1, so data about keys fits in plain arrays.

    A bucket holds the first slot of a chain, and each slot holds the next. NOBODY ends
    the chain.

    >>> HashTable(np.array([70, 30])).find(np.array([30, 50, 70])).tolist()
    [2, 0, 1]
    """

    def __init__(self, keys: Keys | None = None) -> None:
        self._keys: Keys = np.zeros(1, np.int64)
        self._next, self._buckets = np.zeros(1, np.int32), np.zeros(1, np.int32)
        self.size = 1  # one more than the highest slot
        if keys is not None:
            self.append(keys)

    @property
    def keys(self) -> Keys:
        """The keys of slots 1 and up."""
        return self._keys[1 : self.size]

    def keys_of(self, slots: Indices) -> Keys:
        """The key in each slot. NOBODY's is 0."""
        return gather(self._keys, slots)

    def pairs(self) -> tuple[Indices, Indices]:
        """The owner and the word of every slot. NOBODY's owner is -1."""
        owners, words = unpair(self._keys[: self.size])
        owners[NOBODY] = -1
        return owners, words

    def find(self, keys: Keys) -> Indices:
        """The slot of each key, or NOBODY."""
        shape, keys = keys.shape, keys.ravel()
        slots = gather(self._buckets, self._bucket(keys)).astype(np.intp, copy=False)
        # A search is astray at a slot that holds another key, until its chain ends.
        (astray,) = ((gather(self._keys, slots) != keys) & slots.astype(bool)).nonzero()
        while len(astray):
            links = self._next[slots[astray]].astype(np.intp, copy=False)
            slots[astray] = links
            astray = astray[(self._keys[links] != keys[astray]) & links.astype(bool)]
        return slots.reshape(shape)

    def add(self, keys: Keys) -> Indices:
        """Like `find`, for a flat array, but new keys get the next slots."""
        slots = self.find(keys)
        (missing,) = (slots == NOBODY).nonzero()
        fresh, which = np.unique(keys[missing], return_inverse=True)
        slots[missing] = self.size + which
        self.append(fresh)
        return slots

    def append(self, keys: Keys) -> None:
        """Give the next slots to keys that are all new, and all different."""
        start, self.size = self.size, self.size + len(keys)
        self._keys = grown(self._keys, self.size)
        self._next = grown(self._next, self.size)
        self._keys[start : self.size] = keys
        room = 4 if self.size < _LARGE else 1  # buckets for each key, at least
        if len(self._buckets) < room * self.size:
            self._buckets = np.full(room << self.size.bit_length(), NOBODY, np.int32)
            start = 1
        for first in range(start, self.size, _BATCH):
            self._chain(np.arange(first, min(first + _BATCH, self.size)))

    def _bucket(self, keys: Keys) -> Indices:
        return keys.astype(np.intp, copy=False) & (len(self._buckets) - 1)

    def _chain(self, slots: Indices) -> None:
        """Put slots at the heads of their chains, one for each bucket at a time."""
        buckets = self._bucket(self._keys[slots])
        while len(slots):
            self._next[slots] = self._buckets[buckets]
            self._buckets[buckets] = slots
            (waiting,) = (self._buckets[buckets] != slots).nonzero()
            slots, buckets = slots[waiting], buckets[waiting]
