"""Reading many places of an array at once, which is where most of the time goes."""

from typing import Any

from numpy.typing import NDArray

from agora.core.arrays import Element


def gather(values: NDArray[Element], places: NDArray[Any]) -> NDArray[Element]:
    """`values[places]`, for places that are known to be in range.

    Leaving out the check of the range makes this the quickest of NumPy's ways to do
    it, both natively and in the browser.
    """
    return values.take(places, 0, mode="wrap")
