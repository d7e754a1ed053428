"""Role vectors: words that keep the same company end up pointing the same way."""

import hashlib
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agora.core.arrays import (
    Element,
    Floats,
    Indices,
    gather,
    grown,
    product,
    ranking,
    run_starts,
)
from agora.text.vocabulary import Vocabulary

Vectors = NDArray[np.float32]
# Directions are rounded to whole numbers on a sphere of this radius. Their dot products
# are then whole numbers under 2²⁴, which float32 adds exactly in any order, so every
# platform finds the same neighbours.
GRID = 4000
_AT_ONCE = 2000  # words; the sum of their raised gains always fits in 16 bits


def identities(words: Sequence[str], dimensions: int) -> NDArray[np.int8]:
    """A fixed vector of ±1 for each word, made from its spelling alone."""
    size = -(-dimensions // 8)
    noise = b"".join(hashlib.shake_128(word.encode()).digest(size) for word in words)
    bits = np.unpackbits(
        np.frombuffer(noise, np.uint8).reshape(len(words), size),
        axis=1,
        count=dimensions,
    )
    return bits.astype(np.int8) * np.int8(2) - np.int8(1)


def rotate(vectors: NDArray[Element], places: int) -> NDArray[Element]:
    """ρ to the power `places`."""
    return np.concatenate([vectors[..., -places:], vectors[..., :-places]], axis=-1)


def _dots(left: Vectors, right: Vectors) -> Vectors:
    """left @ right.T, for directions.

    A double has room for two such dot products side by side. That halves the work in
    the browser, where NumPy has no BLAS.
    """
    if len(left) < 2:
        return product(left, right.T)
    half, shift = len(left) // 2, 2.0**26
    packed = left[half:] * np.float64(shift)
    packed[:half] += left[:half]
    both = product(packed, right.astype(float).T)
    high = np.rint(both / shift)
    return np.concatenate([both[:half] - high[:half] * shift, high], dtype=np.float32)


def _wide(numbers: NDArray[Any]) -> NDArray[Any]:
    """Rows of small unsigned numbers, viewed as fewer and wider numbers.

    Adding those adds the small ones side by side, as long as none overflows.
    """
    return numbers.view(f"u{math.gcd(8, numbers.shape[1] * numbers.itemsize)}")


class Roles:
    """Every word's role vector: the sum of its neighbours' rotated identities."""

    def __init__(self, vocabulary: Vocabulary, dimensions: int, window: int) -> None:
        self._vocabulary, self.dimensions, self.window = vocabulary, dimensions, window
        self.size = 1  # words numbered below this have roles
        self.vectors: Vectors = np.zeros((1, dimensions), np.float32)  # whole numbers
        self.total: Floats = np.zeros(dimensions)
        # Each word's identity, raised by 1 so that `_wide` can add it.
        self._raised = np.ones((1, dimensions), np.uint8)
        # These are kept from one search of every word to the next.
        self._all_directions: Vectors | None = None

    def observe(self, page: Indices) -> None:
        """Equation (5): when a stands k places before w,

        role(w) += ρ^(−k) id(a)        role(a) += ρ^(+k) id(w)
        """
        self._admit(len(self._vocabulary))
        edge = np.zeros(self.window, np.intp)  # word 0, whose identity is all zeros
        padded = np.concatenate([edge, page, edge])
        for start in range(0, len(page), _AT_ONCE):
            places = start + ranking(page[start : start + _AT_ONCE], self.size)
            gains = np.zeros((len(places), self.dimensions), np.uint8)
            for k in range(1, self.window + 1):
                for offset in -k, +k:
                    near = padded[places + (self.window + offset)]
                    neighbours = gather(self._raised, near)
                    _wide(gains)[:] += _wide(rotate(neighbours, offset))
            self._add(page[places], gains)

    def _add(self, words: Indices, gains: NDArray[np.uint8]) -> None:
        """Add gains, which were raised to be positive, to the roles of sorted words.

        One running sum serves them all: each word's total is a step in it.
        """
        (ends,) = np.append(words[1:] != words[:-1], True).nonzero()
        running = _wide(gains.astype(np.uint16))
        running = gather(running.cumsum(axis=0, dtype=running.dtype), ends)
        running[1:] = running[1:] - running[:-1]
        raised_by = (ends + 1 - run_starts(words)[ends]) * 2 * self.window
        sums = running.view(np.int16).astype(np.float32)
        sums -= raised_by.astype(np.float32)[:, None]
        self.total += np.einsum("ij->j", sums)
        self.vectors[words[ends]] += sums

    def directions(self, words: Indices) -> Vectors:
        """Roles with the mean role removed, scaled to length GRID."""
        centred = self.vectors.take(words, axis=0)
        centred -= (self.total / (self.size - 1)).astype(np.float32)
        lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred, dtype=np.float64))
        centred *= (GRID / np.maximum(lengths, 1e-9)).astype(np.float32)[:, None]
        return np.rint(centred, out=centred)

    def nearest(
        self, words: Indices, count: int, pool: Indices | None = None
    ) -> tuple[Indices, Floats]:
        """The `count` other words of the pool nearest to each word, with cosines.

        The pool is every word, by default. Ties go to the earlier in it. Places that
        cannot be filled with a positive cosine hold zeros.
        """
        if pool is not None:
            pooled = self.directions(pool)
        else:
            pool = np.arange(1, self.size)
            if self._all_directions is None:
                self._all_directions = self.directions(pool)
            pooled = self._all_directions
        dots = _dots(self.directions(words), pooled)  # (words, pool)
        dots[words[:, None] == pool] = 0
        rows = np.arange(len(words))
        found = np.zeros((len(words), count), np.intp)
        cosines = np.zeros(found.shape)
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
        known, self.size, self._all_directions = self.size, size, None
        self.vectors = grown(self.vectors, size)
        self._raised = grown(self._raised, size)
        new_words = self._vocabulary.words[known:size]
        self._raised[known:size] = identities(new_words, self.dimensions) + 1
