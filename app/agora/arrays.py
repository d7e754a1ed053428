"""Names for the array types that the library passes around, and two helpers."""

from typing import TypeVar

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
