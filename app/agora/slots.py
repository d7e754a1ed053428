"""A table from pairs of numbers to slots, quick for one key in Python and for many in NumPy."""

from itertools import repeat

import numpy as np

from agora.arrays import Indices, Keys, grown

NOBODY = 0  # the slot of every key that is not in the table
# The pair (owner, word) has the key owner * STRIDE + word. Being a large prime, STRIDE also scatters
# the low bits, which are all that Python's dict and the buckets below look at.
STRIDE = 2_654_435_761


def pair(owners: Indices | int, words: Indices | int) -> Keys:
    firsts: Keys = np.multiply(owners, STRIDE, dtype=np.int64)
    return firsts + words


class Slots:
    """Slots are handed out in order from 1, so that columns of data can be plain arrays.

    Learning goes word by word, and writes each new key into `slot_of` with the next slot. Frozen pricing
    looks up whole arrays in buckets, which catch up with the dict when they are next needed. A bucket holds
    the slot of its oldest key, which is likely to be the commonest. The slot is negated if there are
    others, to be sought in the dict.
    """

    def __init__(self, keys: Keys | None = None) -> None:
        listed: list[int] = [] if keys is None else keys.tolist()
        self.slot_of = dict(zip(listed, range(1, len(listed) + 1), strict=True))
        self._keys: Keys = np.full(1, -1, np.int64)  # by slot
        self._buckets = np.zeros(1, np.int32)
        self._bucketed = 1

    def __len__(self) -> int:
        return len(self.slot_of)

    def pairs(self) -> tuple[Indices, Indices]:
        """The owner and the word of every slot. NOBODY's owner is -1."""
        self._catch_up()
        owners, words = np.divmod(self._keys[: self._bucketed], STRIDE)
        words[NOBODY] = 0
        return owners.astype(np.intp), words.astype(np.intp)

    def find(self, keys: Keys) -> Indices:
        """The slot of each key, or NOBODY."""
        self._catch_up()
        shape, keys = keys.shape, keys.ravel()
        held = self._buckets[self._bucket(keys)]
        slots = np.abs(held, dtype=np.intp)
        found = self._keys[slots] == keys
        slots *= found
        (unsure,) = ((held < 0) > found).nonzero()
        if len(unsure):
            slots[unsure] = np.fromiter(map(self.slot_of.get, keys[unsure].tolist(), repeat(NOBODY)), np.intp)
        return slots.reshape(shape)

    def _bucket(self, keys: Keys) -> Indices:
        return keys.astype(np.intp, copy=False) & (len(self._buckets) - 1)

    def _catch_up(self) -> None:
        size = len(self.slot_of) + 1
        if not (fresh := size - self._bucketed):
            return
        self._keys = grown(self._keys, size)
        self._keys[self._bucketed : size] = np.fromiter(reversed(self.slot_of), np.int64, fresh)[::-1]
        if len(self._buckets) < 8 * size:
            self._buckets, self._bucketed = np.zeros(8 << size.bit_length(), np.int32), 1
        slots = np.arange(self._bucketed, size)
        buckets = self._bucket(self._keys[self._bucketed : size])
        free = self._buckets[buckets] == NOBODY
        self._buckets[buckets[free][::-1]] = slots[free][::-1]
        held = self._buckets[buckets]
        shared = held != slots
        self._buckets[buckets[shared]] = -np.abs(held[shared])
        self._bucketed = size
