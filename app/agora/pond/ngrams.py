"""The pond's opponent: n-grams with interpolated, modified Kneser-Ney smoothing.

The text is counted once and never grows, so n-grams are numbered by a radix sort.
That is quicker than entering them in the hash table of `core/counts.py`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agora.core.arrays import Floats, Indices
from agora.core.progress import Progress, Work
from agora.pond.alphabet import Symbols

Numbers = NDArray[np.int32]  # several are kept for each character, so they are narrow


class _Grams(NamedTuple):
    """The distinct n-grams of one length, numbered."""

    numbers: Numbers  # by t: the n-gram that ends with character t
    in_order: Numbers  # every t, sorted by that number
    firsts: Numbers  # by number: the first t
    contexts: Numbers  # by number: a number for all its characters but the last


def kneser_ney(
    text: Symbols, trained: int, symbols: int, longest: int
) -> Work[dict[int, Floats]]:
    """Count text[:trained], and price the rest at every order from 1 to `longest`.

    The longest context goes by how often each n-gram came. The shorter ones that it
    falls back on go by how many different characters each n-gram came after.
    """
    prices: dict[int, Floats] = {}
    fallback = np.full(len(text) - trained, 1 / symbols)
    grams = _longer(_empty_gram(len(text)), text, 1)
    for order in range(1, longest + 1):
        asked = grams.numbers[trained:]
        counts = np.bincount(
            grams.numbers[order - 1 : trained], minlength=len(grams.firsts)
        )
        yield Progress("Counting n-grams", (order - 0.7) / longest)
        prices[order] = _interpolated(counts, grams.contexts, asked, fallback)
        yield Progress("Counting n-grams", (order - 0.4) / longest)
        if order < longest:
            longer = _longer(grams, text, order + 1)
            yield Progress("Counting n-grams", (order - 0.1) / longest)
            counted = longer.firsts[
                (order <= longer.firsts) & (longer.firsts < trained)
            ]
            counts = np.bincount(grams.numbers[counted], minlength=len(grams.firsts))
            fallback = _interpolated(counts, grams.contexts, asked, fallback)
            grams = longer
    return prices


def _interpolated(
    counts: Indices, contexts: Numbers, asked: Numbers, fallback: Floats
) -> Floats:
    """p(c | h) = (n(hc) − D(n(hc)) + Σ_x D(n(hx)) · fallback(c)) / Σ_x n(hx)

    After a context h that is new, the price is the fallback's.
    """
    discounts = _discounts(counts).take(counts, mode="clip")
    total, freed = (
        np.bincount(contexts, each)[contexts[asked]] for each in (counts, discounts)
    )
    price = (counts[asked] - discounts[asked] + freed * fallback) / np.maximum(total, 1)
    return np.where(total > 0, price, fallback)


def _discounts(counts: Indices) -> Floats:
    """The discount D for a count of 0, 1, 2, and 3 or more.

    D(k) = k − (k + 1) Y n_{k+1} / n_k, where Y = n₁ / (n₁ + 2n₂). n_k is the number of
    n-grams counted k times, plus one so that a tiny text never divides by zero.
    """
    n, k = np.bincount(np.minimum(counts, 5), minlength=5) + 1.0, np.arange(1, 4)
    return np.append(
        0.0, np.maximum(k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k], 0.1)
    )


def _empty_gram(length: int) -> _Grams:
    """The one n-gram of length 0, which ends everywhere."""
    zeros = np.zeros(length, np.int32)
    return _Grams(zeros, np.arange(length, dtype=np.int32), zeros[:1], zeros[:1])


def _longer(grams: _Grams, text: Symbols, order: int) -> _Grams:
    """The n-grams one character longer, by one round of a radix sort."""
    ends = np.insert(grams.in_order[grams.in_order < len(text) - 1] + 1, 0, 0)
    ends = ends.take(np.argsort(text.take(ends), kind="stable"))
    # The first character follows nothing, which above order 1 is a context of its own.
    contexts = np.insert(grams.numbers, 0, len(grams.firsts) if order > 1 else 0)
    contexts, lasts = contexts.take(ends), text.take(ends)
    new = np.append(True, (contexts[1:] != contexts[:-1]) | (lasts[1:] != lasts[:-1]))
    numbers = np.empty(len(text), np.int32)
    numbers[ends] = np.cumsum(new, dtype=np.int32) - 1
    return _Grams(numbers, ends, ends[new], contexts[new])
