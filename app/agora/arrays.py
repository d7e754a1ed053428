"""Names for the array types that the library passes around, and a few helpers."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]  # 32 bits wide in the browser
Keys = NDArray[np.int64]
Mask = NDArray[np.bool_]

Element = TypeVar("Element", bound=np.generic)


def grown(rows: NDArray[Element], length: int) -> NDArray[Element]:
    """`rows` if it has at least `length` of them; otherwise a roomier copy, padded with zeros."""
    if len(rows) >= length:
        return rows
    roomier = np.zeros((length + length // 2, *rows.shape[1:]), rows.dtype)
    roomier[: len(rows)] = rows
    return roomier


def spans(starts: Indices, lengths: Indices) -> Indices:
    """Several ranges, end to end.

    >>> spans(np.array([10, 3]), np.array([2, 3])).tolist()
    [10, 11, 3, 4, 5]
    """
    shifts: Indices = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return shifts + np.arange(len(shifts))


def earlier(
    items: NDArray[Any], sought: NDArray[Any] | None = None, before: Indices | None = None
) -> Indices:
    """How often each of `sought` occurs in `items[:before]`. By default, each item before its own place.

    >>> earlier(np.array([7, 3, 7, 7])).tolist()
    [0, 0, 1, 2]
    >>> earlier(np.array([7, 3, 7, 7]), np.array([7, 7, 5]), np.array([4, 1, 4])).tolist()
    [3, 1, 0]
    """
    order = np.argsort(items, kind="stable")
    ranked = items[order]
    firsts = ranked.searchsorted(ranked)  # where each run of equal items starts
    if sought is None or before is None:
        counts = np.empty(len(items), np.intp)
        counts[order] = np.arange(len(items)) - firsts
        return counts
    runs = ranked.searchsorted(sought).clip(max=len(items) - 1)
    (found,) = (ranked[runs] == sought).nonzero()
    runs, counts = runs[found], np.zeros(len(sought), np.intp)
    stamps = firsts * np.int64(len(items) + 1) + order
    counts[found] = stamps.searchsorted(runs * np.int64(len(items) + 1) + before[found]) - runs
    return counts


def distinct(items: Indices) -> Indices:
    """The different items, in order. np.unique would do, but its first call imports all of np.ma."""
    ranked = np.sort(items)
    return np.append(ranked[:1], ranked[1:][ranked[1:] != ranked[:-1]])
