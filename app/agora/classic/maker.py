"""The maker, who quotes a base rate for every word, read or not."""

import math

import numpy as np

from agora.arrays import Floats, Indices, earlier, grown

_LETTERS = dict.fromkeys(range(ord("a"), ord("z") + 1))


class Speller:
    """a–z and the end of the word split `letter_share` equally; other characters pay by the UTF-8 byte."""

    def __init__(self, letter_share: float) -> None:
        self._letter, self._other = math.log2(27 / letter_share), -math.log2(1 - letter_share)

    def __call__(self, word: str) -> float:
        """−log₂ spell(w).

        >>> round(Speller(31 / 32)("a"), 2), round(Speller(31 / 32)("é"), 2)
        (9.6, 25.8)
        """
        if word.isascii() and word.isalpha() and word.islower():
            return (len(word) + 1) * self._letter
        others = word.translate(_LETTERS)
        return (
            (len(word) - len(others) + 1) * self._letter
            + len(others) * self._other
            + 8 * len(others.encode())
        )


def base_rate(count: Floats, read: Floats | float, distinct: Floats | float) -> Floats:
    """b₀ = (C − ½) / N for a known word, and V / 2N for a new one (1 while N = 0), before spelling."""
    unmet = np.where(read, 0.5 * distinct, 1.0)
    return np.where(count > 0, count - 0.5, unmet) / np.maximum(read, 1.0)


class Maker:
    def __init__(self) -> None:
        self.counts: Floats = np.zeros(1)  # C, by word number
        self.read = 0  # N
        self.distinct = 0  # V

    def quote(self, words: Indices) -> Floats:
        return base_rate(self.counts[words], self.read, self.distinct)

    def count(self, words: Indices) -> tuple[Floats, Floats, Floats]:
        """Count some words in turn. Gives C(w), N and V as they stood just before each."""
        self.counts = grown(self.counts, int(words.max()) + 1)
        counts = self.counts[words] + earlier(words, len(self.counts))
        new = counts == 0
        read, distinct = (
            np.arange(len(words), dtype=float) + self.read,
            np.cumsum(new, dtype=float) - new + self.distinct,
        )
        np.add.at(self.counts, words, 1.0)
        self.read += len(words)
        self.distinct += int(new.sum())
        return counts, read, distinct
