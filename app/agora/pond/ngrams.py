"""The pond's opponent: character n-grams with interpolated, modified Kneser-Ney smoothing."""

import numpy as np

from agora.arrays import Floats, Indices, Keys
from agora.pond.arrays import Symbols, grouped
from agora.pond.slices import Work


def kneser_ney(text: Symbols, trained: int, symbols: int, longest: int) -> Work[dict[int, Floats]]:
    """Count text[:trained], and price each later character at every order from 1 to `longest`.

    The longest context goes by how often each n-gram came. Shorter ones, which it falls back on,
    go by how many different characters each n-gram came after.
    """
    prices: dict[int, Floats] = {}
    fallback = np.full(len(text) - trained, 1 / symbols)
    # grams[t] numbers the n-gram that ends with character t. For each number, `ends` has its first t.
    contexts, (grams, ends) = np.zeros(len(text), np.intp), _numbered(text.astype(np.int64))
    for order in range(1, longest + 1):
        parents, asked = contexts[ends], grams[trained:]
        counts = np.bincount(grams[order - 1 : trained], minlength=len(ends))
        prices[order] = _interpolated(counts, parents, asked, fallback)
        yield (order - 0.5) / longest
        if order < longest:
            contexts = np.append(len(ends), grams[:-1])  # nothing comes before the first character
            longer, longer_ends = _numbered(contexts.astype(np.int64) * symbols + text)
            yield (order - 0.25) / longest
            counted = longer_ends[(order <= longer_ends) & (longer_ends < trained)]
            counts = np.bincount(grams[counted], minlength=len(ends))
            fallback = _interpolated(counts, parents, asked, fallback)
            grams, ends = longer, longer_ends
            yield order / longest
    return prices


def _interpolated(counts: Indices, parents: Indices, asked: Indices, fallback: Floats) -> Floats:
    """p(c | h) = (n(hc) − D(n(hc)) + Σ_x D(n(hx)) · fallback(c)) / Σ_x n(hx), or the fallback if h is new."""
    discounts = _discounts(counts).take(counts, mode="clip")
    total, freed = (np.bincount(parents, each)[parents[asked]] for each in (counts, discounts))
    price = (counts[asked] - discounts[asked] + freed * fallback) / np.maximum(total, 1)
    return np.where(total > 0, price, fallback)


def _discounts(counts: Indices) -> Floats:
    """D for a count of 0, 1, 2, and 3 or more: D(k) = k − (k + 1) Y n_{k+1} / n_k, Y = n₁ / (n₁ + 2n₂).

    n_k is the number of n-grams counted k times, plus one so that a tiny text divides by no zero.
    """
    n, k = np.bincount(np.minimum(counts, 5), minlength=5) + 1.0, np.arange(1, 4)
    return np.append(0.0, np.maximum(k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k], 0.1))


def _numbered(keys: Keys) -> tuple[Indices, Indices]:
    """Number the distinct keys. Gives each key's number, and where each number first stands."""
    keys, where = grouped(keys, np.arange(len(keys)))
    first = np.append(True, keys[1:] > keys[:-1])
    numbers = np.empty(len(keys), np.intp)
    numbers[where] = np.cumsum(first) - 1
    return numbers, where[first]
