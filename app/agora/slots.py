"""A table from pairs of numbers to slots, quick for one key in Python and for many in NumPy."""

from array import array

import numpy as np

from agora.arrays import Indices, Keys

NOBODY = 0  # the slot of every key that is not in the table
# The pair (owner, word) has the key owner * STRIDE + word. Being a large prime, STRIDE also scatters
# the low bits, which are all that Python's dict and the buckets below look at.
STRIDE = 2_654_435_761
_CROWDED = -1


def pair(owners: Indices | int, words: Indices | int) -> Keys:
    return np.asarray(owners, np.int64) * STRIDE + words


class Slots:
    """Slots are handed out in order from 1, so that columns of data can be plain arrays.

    Learning goes word by word and uses the dict. Frozen pricing looks up whole arrays in buckets,
    which catch up with the dict when they are next needed.
    """

    def __init__(self, keys: Keys | None = None) -> None:
        listed: list[int] = [] if keys is None else keys.tolist()
        self.slot_of = dict(zip(listed, range(1, len(listed) + 1), strict=True))
        self._keys = array("q", [-1, *listed])
        self._buckets: Indices = np.zeros(1, np.intp)
        self._bucketed = 1

    def __len__(self) -> int:
        return len(self.slot_of)

    def add(self, key: int) -> int:
        slot = self.slot_of[key] = len(self._keys)
        self._keys.append(key)
        return slot

    def pairs(self) -> tuple[Indices, Indices]:
        """The owner and the word of every slot. NOBODY's owner is -1."""
        owners, words = np.divmod(np.frombuffer(self._keys, np.int64), STRIDE)
        words[NOBODY] = 0
        return owners.astype(np.intp), words.astype(np.intp)

    def find(self, keys: Keys) -> Indices:
        """The slot of each key, or NOBODY."""
        self._catch_up()
        slots = self._buckets.take(self._bucket(keys))
        crowded = np.flatnonzero(slots == _CROWDED)
        slots *= np.frombuffer(self._keys, np.int64).take(slots) == keys
        get = self.slot_of.get
        slots.put(crowded, [get(key, NOBODY) for key in keys.take(crowded).tolist()])
        return slots

    def _bucket(self, keys: Keys) -> Indices:
        return keys.astype(np.intp, copy=False) & (len(self._buckets) - 1)

    def _catch_up(self) -> None:
        size = len(self._keys)
        if self._bucketed == size:
            return
        if len(self._buckets) < 8 * size:
            self._buckets, self._bucketed = np.zeros(16 << size.bit_length(), np.intp), 1
        slots = np.arange(self._bucketed, size)
        buckets = self._bucket(np.frombuffer(self._keys, np.int64)[slots])
        taken = self._buckets[buckets] != NOBODY
        self._buckets[buckets] = slots
        self._buckets[buckets[taken | (self._buckets[buckets] != slots)]] = _CROWDED
        self._bucketed = size
