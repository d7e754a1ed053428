"""Names for the array types that the library passes around, and a few helpers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]  # 32 bits wide in the browser
Keys = NDArray[np.int64]
Mask = NDArray[np.bool_]

Item = TypeVar("Item")
Element = TypeVar("Element", bound=np.generic)

# BLAS shares a product among threads once it takes more multiplications than
# ONE_THREAD. Below WORTH_THREADS, waiting for them on a busy machine takes many times
# longer than the product.
ONE_THREAD, WORTH_THREADS = 2**18, 2**23


def grown(rows: NDArray[Element], length: int) -> NDArray[Element]:
    """`rows` if there are at least `length`, or else a longer copy, padded with 0."""
    if len(rows) >= length:
        return rows
    roomier = np.zeros((length + length // 2, *rows.shape[1:]), rows.dtype)
    roomier[: len(rows)] = rows
    return roomier


def gather(values: NDArray[Element], places: NDArray[Any]) -> NDArray[Element]:
    """`values[places]`, for places that are known to be in range.

    Leaving out the check of the range makes this the quickest of NumPy's ways to do
    it, both natively and in the browser.
    """
    return values.take(places, 0, mode="wrap")


def in_groups(
    items: Sequence[Item], sizes: Iterable[int], size: int
) -> Iterator[list[Item]]:
    """Runs of items whose `sizes` add up to about `size`.

    >>> list(in_groups("abcd", [3, 2, 4, 1], 5))
    [['a', 'b'], ['c', 'd']]
    """
    ends = zip(items, accumulate(sizes), strict=True)
    for _, group in groupby(ends, lambda item_and_end: (item_and_end[1] - 1) // size):
        yield [item for item, _ in group]


def spans(starts: Indices, lengths: Indices) -> Indices:
    """Several ranges, end to end.

    >>> spans(np.array([10, 3]), np.array([2, 3])).tolist()
    [10, 11, 3, 4, 5]
    """
    shifts: Indices = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return shifts + np.arange(len(shifts))


def ranking(numbers: Indices, limit: int) -> Indices:
    """A stable argsort of numbers under `limit`.

    It goes 16 bits at a time, since NumPy then uses a radix sort, which is quicker.
    """
    order = numbers.astype(np.uint16).argsort(kind="stable")
    return (
        order
        if limit <= 1 << 16
        else order[ranking(numbers[order] >> 16, (limit >> 16) + 1)]
    )


def largest(values: NDArray[Any], count: int) -> Indices:
    """The places of the `count` largest values, in order. Ties go to the earlier."""
    return np.argsort(-values, kind="stable")[:count]


def run_starts(items: NDArray[Any]) -> Indices:
    """For each item, where its run of equal items starts.

    >>> run_starts(np.array([7, 7, 3, 3, 3, 7])).tolist()
    [0, 0, 2, 2, 2, 5]
    """
    places = np.arange(len(items))
    places[1:] *= items[1:] != items[:-1]
    return np.maximum.accumulate(places)


def so_far(marks: Mask, starts: Indices) -> Indices:
    """For each item, how many of those before it in its run are marked.

    >>> so_far(np.array([1, 1, 1, 0, 1], bool), np.array([0, 0, 2, 2, 2])).tolist()
    [0, 1, 0, 1, 1]
    """
    ones = marks.astype(np.intp)
    total: Indices = ones.cumsum() - ones
    return total - total[starts]


def earlier(numbers: Indices, limit: int) -> Indices:
    """How often each number has occurred before its own place.

    >>> earlier(np.array([7, 3, 7, 7]), limit=8).tolist()
    [0, 0, 1, 2]
    """
    order, counts = ranking(numbers, limit), np.empty(len(numbers), np.intp)
    counts[order] = np.arange(len(numbers)) - run_starts(numbers[order])
    return counts


def uniques(numbers: Indices, limit: int) -> tuple[Indices, Indices]:
    """One place for each different number, and which of those each place matches.

    >>> numbers = np.array([7, 3, 7, 5])
    >>> examples, which = uniques(numbers, limit=8)
    >>> len(examples), numbers[examples][which].tolist()
    (3, [7, 3, 7, 5])
    """
    places, scratch = np.arange(len(numbers)), np.empty(limit, np.intp)
    scratch[numbers] = places
    (examples,) = (scratch[numbers] == places).nonzero()
    scratch[numbers[examples]] = places[: len(examples)]
    return examples, scratch[numbers]


def distinct(numbers: Indices) -> Indices:
    """The different numbers, in order, as np.unique but quicker in the browser."""
    ranked = numbers[ranking(numbers, int(numbers.max(initial=0)) + 1)]
    return np.concatenate([ranked[:1], ranked[1:][ranked[1:] != ranked[:-1]]])


def sums_by(
    numbers: Indices, limit: int, rows: NDArray[np.float32]
) -> tuple[Indices, NDArray[np.float32]]:
    """The different numbers under `limit`, and the sum of the rows that have each.

    `numbers` may be several times as long as `rows`, which are then gone through again.

    >>> rows = np.array([[1, 2], [10, 20]], np.float32)
    >>> [each.tolist() for each in sums_by(np.array([7, 3, 7, 7]), 8, rows)]
    [[3, 7], [[10.0, 20.0], [12.0, 24.0]]]
    """
    order = ranking(numbers, limit)
    ranked = numbers[order]
    (starts,) = np.append(True, ranked[1:] != ranked[:-1]).nonzero()
    return ranked[starts], np.add.reduceat(gather(rows, order % len(rows)), starts)


def product(rows: NDArray[Element], columns: NDArray[Element]) -> NDArray[Element]:
    """rows @ columns, in pieces that each stay on one thread if it is middling."""
    result = np.empty((len(rows), columns.shape[1]), rows.dtype)
    middling = ONE_THREAD < len(rows) * columns.size <= WORTH_THREADS
    step = max(ONE_THREAD // columns.size if middling else len(rows), 1)
    for first in range(0, len(rows), step):
        np.matmul(rows[first : first + step], columns, out=result[first : first + step])
    return result
