"""Role vectors: words that keep the same company end up pointing the same way."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from agora.arrays import Floats, Indices, grown
from agora.vocabulary import Vocabulary

Vectors = NDArray[np.float32]
# Directions are rounded to whole numbers on a sphere of this radius. Their dot products are then whole
# numbers under 2²⁴, which float32 adds exactly in any order, so every platform finds the same neighbours.
GRID = 4000


def identities(words: Sequence[str], dimensions: int) -> NDArray[np.int8]:
    """A fixed vector of ±1 for each word, made from its spelling alone."""
    size = -(-dimensions // 8)
    noise = b"".join(hashlib.shake_128(word.encode()).digest(size) for word in words)
    bits = np.unpackbits(np.frombuffer(noise, np.uint8).reshape(len(words), size), axis=1, count=dimensions)
    return bits.astype(np.int8) * np.int8(2) - np.int8(1)


def rotate(vectors: NDArray[np.int8], places: int) -> NDArray[np.int8]:
    """ρ to the power `places`."""
    return np.roll(vectors, places, axis=-1)


def dot_products(left: Vectors, right: Vectors) -> Vectors:
    """left @ right.T, without BLAS: the browser has none, and its threads stall on a busy machine."""
    products: Vectors = np.einsum("ik,jk->ij", left, right)
    return products


def _exact_dots(left: Vectors, right: Vectors) -> Vectors:
    """`dot_products` of directions, in half the time: a double has room for two of them side by side."""
    half, shift = len(left) // 2, 2.0**26
    packed = left[half:] * np.float64(shift)
    packed[:half] += left[:half]
    both = np.einsum("ik,jk->ij", packed, right.astype(float))
    high = np.rint(both / shift)
    return np.concatenate([both[:half] - high[:half] * shift, high], dtype=np.float32)


class Roles:
    def __init__(self, vocabulary: Vocabulary, dimensions: int, window: int) -> None:
        self._vocabulary, self.dimensions, self.window = vocabulary, dimensions, window
        self._identities = np.zeros((1, dimensions), np.int8)
        self.vectors: Vectors = np.zeros((1, dimensions), np.float32)  # whole numbers
        self.total: Floats = np.zeros(dimensions)
        self.size = 1  # words numbered below this have roles

    def observe(self, page: Indices) -> None:
        """Equation (5): when a stands k places before w,

        role(w) += ρ^(−k) id(a)        role(a) += ρ^(+k) id(w)
        """
        self._admit(len(self._vocabulary))
        ids = self._identities[page]  # (words, dimensions)
        gains = np.zeros_like(ids)
        for k in range(1, self.window + 1):
            gains[k:] += rotate(ids[:-k], -k)
            gains[:-k] += rotate(ids[k:], +k)
        # A word may be on the page many times. Sorted, its gains lie together and are summed first.
        order = np.argsort(page, kind="stable")
        words, starts, times = np.unique(page[order], return_index=True, return_counts=True)
        gains = gains.take(order, axis=0).astype(np.float32)
        sums = gains.take(starts, axis=0)
        (repeated,) = (times > 1).nonzero()
        for row, start, end in np.column_stack(
            [repeated, starts[repeated], (starts + times)[repeated]]
        ).tolist():
            np.add.reduce(gains[start:end], out=sums[row])
        self.vectors[words] += sums
        self.total += sums.sum(axis=0)

    def directions(self, words: Indices) -> Vectors:
        """Roles with the mean role removed, scaled to length GRID."""
        centred = self.vectors[words]
        centred -= (self.total / (self.size - 1)).astype(np.float32)
        lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred, dtype=np.float64))
        centred *= (GRID / np.maximum(lengths, 1e-9)).astype(np.float32)[:, None]
        return np.rint(centred, out=centred)

    def nearest(self, words: Indices, pool: Indices, count: int) -> tuple[Indices, Floats]:
        """For each word, the `count` other words of the pool nearest to it, and their cosines.

        Ties go to the earlier in the pool. Places that cannot be filled with a positive cosine hold zeros.
        """
        dots = _exact_dots(self.directions(words), self.directions(pool))  # (words, pool)
        dots[words[:, None] == pool] = 0
        rows = np.arange(len(words))
        found, cosines = np.zeros((len(words), count), np.intp), np.zeros((len(words), count))
        for place in range(min(count, len(pool))):
            best = dots.argmax(axis=1)
            found[:, place], cosines[:, place] = pool[best], dots[rows, best]
            dots[rows, best] = 0
        return found * (cosines > 0), np.maximum(cosines, 0) / GRID**2

    def restore(self, vectors: Vectors) -> None:
        """Take over saved role vectors."""
        self.vectors, self.total = vectors, vectors.sum(axis=0, dtype=float)
        self._admit(len(vectors))

    def _admit(self, size: int) -> None:
        known, self.size = self.size, size
        self.vectors, self._identities = grown(self.vectors, size), grown(self._identities, size)
        self._identities[known:size] = identities(self._vocabulary.words[known:size], self.dimensions)
