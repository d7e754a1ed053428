"""A hash table from 64-bit keys to slots, for whole arrays at a time."""

import numpy as np

from agora.arrays import Indices, Keys, grown
from agora.slots import NOBODY

_SCATTER = np.int64(-0x61C8864680B583EB)  # 2⁶⁴ divided by the golden ratio
_LARGE = 1 << 21  # keys; from here on, memory matters more than short probes
_BATCH = 1 << 16  # keys placed at once, which keeps the working arrays small


def blend(key: Keys | int, more: Keys | Indices | int) -> Keys:
    """A key for `key` followed by `more`. Two different contexts share one about once in 2⁶⁴ tries."""
    mixed: Keys = np.multiply(np.add(key, more, dtype=np.int64), _SCATTER)
    return mixed ^ (mixed >> 29)


class Index:
    """Slots are handed out in order from 1, so that columns of data can be plain arrays.

    The classic market learns a word at a time, so its `Slots` keep a dict. Reformed bettors learn a page
    at a time and hold ten times as many keys, so this keeps only arrays: open addressing, linear probing.
    """

    def __init__(self, keys: Keys | None = None) -> None:
        self._keys: Keys = np.zeros(1, np.int64)
        self._buckets = np.zeros(16, np.int32)
        self.size = 1  # one more than the highest slot
        if keys is not None:
            self._append(keys)

    @property
    def keys(self) -> Keys:
        """The keys of slots 1 and up."""
        return self._keys[1 : self.size]

    def find(self, keys: Keys) -> Indices:
        """The slot of each key, or NOBODY."""
        shape, keys = keys.shape, keys.ravel()
        buckets = self._home(keys)
        slots = self._buckets[buckets].astype(np.intp, copy=False)
        (astray,) = ((slots != NOBODY) & (self._keys[slots] != keys)).nonzero()
        buckets, keys = buckets[astray], keys[astray]
        while len(astray):
            buckets = self._next(buckets)
            slots[astray] = found = self._buckets[buckets]
            (still,) = ((found != NOBODY) & (self._keys[found] != keys)).nonzero()
            astray, buckets, keys = astray[still], buckets[still], keys[still]
        return slots.reshape(shape)

    def add(self, keys: Keys) -> Indices:
        """Like `find`, for a flat array, but new keys get the next slots."""
        slots = self.find(keys)
        missing = np.flatnonzero(slots == NOBODY)
        fresh, which = np.unique(keys[missing], return_inverse=True)
        slots[missing] = self.size + which
        self._append(fresh)
        return slots

    def _home(self, keys: Keys) -> Indices:
        scattered = keys * _SCATTER
        scattered >>= 33
        return scattered.astype(np.intp, copy=False) & (len(self._buckets) - 1)

    def _next(self, buckets: Indices) -> Indices:
        return (buckets + 1) & (len(self._buckets) - 1)

    def _append(self, keys: Keys) -> None:
        start, self.size = self.size, self.size + len(keys)
        self._keys = grown(self._keys, self.size)
        self._keys[start : self.size] = keys
        room = 4 if self.size < _LARGE else 2  # buckets for each key, at least
        if len(self._buckets) < room * self.size:
            self._buckets, start = np.zeros(room << self.size.bit_length(), np.int32), 1
        for first in range(start, self.size, _BATCH):
            self._place(first, min(first + _BATCH, self.size))

    def _place(self, start: int, end: int) -> None:
        slots, buckets = np.arange(start, end), self._home(self._keys[start:end])
        while len(slots):
            free = self._buckets[buckets] == NOBODY
            self._buckets[buckets[free]] = slots[free]
            waiting = self._buckets[buckets] != slots
            slots, buckets = slots[waiting], self._next(buckets[waiting])
