"""The mixer: weights that are learned from their gradients, with no hidden layer."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from agora.core.arrays import Floats, Indices, sums_by
from agora.core.checks import State, checked

Weights = NDArray[np.float32]
# For each kind of clue, the number of the one that shows at each table.
Clues = Mapping[str, Indices]
# The bound on a weight's logarithm, so that no weight ever reaches 0 or overflows.
BOUND = 40


class AdaGrad:
    """A table of numbers that climb their gradients, by steps that shrink over time.

    `initial` is what each sum of squared gradients starts at. It calms the first steps.

    >>> table = AdaGrad(rows=2, columns=1, rate=1, initial=0.75)
    >>> table.step(np.array([1]), np.array([[0.5]], np.float32))
    >>> table.values.tolist()
    [[0.0], [0.5]]
    """

    def __init__(self, rows: int, columns: int, rate: float, initial: float) -> None:
        self.values: Weights = np.zeros((rows, columns), np.float32)
        self._squares: Weights = np.full((rows, columns), initial, np.float32)
        self._rate, self._initial = np.float32(rate), np.float32(initial)

    def step(self, rows: Indices | slice, gradients: Weights) -> None:
        """value += rate · gradient / √(Σ gradient²). No row may be listed twice."""
        self._squares[rows] = squares = self._squares[rows] + gradients * gradients
        self.values[rows] += self._rate * gradients / np.sqrt(squares)

    @property
    def bytes(self) -> int:
        return self.values.nbytes + self._squares.nbytes

    def state(self) -> State:
        return {"values": self.values, "turnover": self._squares}

    def restore(self, state: State) -> None:
        shape, least = self.values.shape, float(self._initial)
        self.values = checked(state, "values", np.float32, shape, -1e6, 1e6)
        self._squares = checked(state, "turnover", np.float32, shape, least, 1e30)


class Mixer(AdaGrad):
    """A log-weight for each column, which depends on the clues that show.

    Each clue has a row of values, and a table's log-weights are the sum of its clues'
    rows. `clues` says how many clues there are of each kind.

    >>> mixer = Mixer({"weather": 2}, columns=2, rate=1, initial=0.75)
    >>> rain = mixer.rows({"weather": np.array([0])})
    >>> mixer.learn(rain, np.array([[0.5, -0.5]]))
    >>> both = mixer.rows({"weather": np.array([0, 1])})
    >>> doubled(mixer.sums(both)).tolist()
    [[1.5, 0.75], [1.0, 1.0]]
    """

    def __init__(
        self, clues: Mapping[str, int], columns: int, rate: float, initial: float
    ) -> None:
        super().__init__(sum(clues.values()), columns, rate, initial)
        self._kinds = list(clues)
        self._first_rows = np.cumsum([0, *clues.values()], dtype=np.intp)[:-1, None]

    def rows(self, clues: Clues) -> Indices:
        """The rows in play, (kinds of clue, tables). Other kinds are ignored."""
        shown = np.array([clues[kind] for kind in self._kinds], np.intp)
        return shown + self._first_rows

    def sums(self, rows: Indices) -> Weights:
        """The log-weights, (tables, columns)."""
        sums: Weights = self.values.take(rows[0], axis=0)
        more = np.empty_like(sums)
        for row in rows[1:]:
            # In the default mode, `take` would fill a copy of `more` first.
            sums += self.values.take(row, axis=0, out=more, mode="clip")
        return sums

    def learn(self, rows: Indices, gradients: Floats | Weights) -> None:
        """Step each row by the summed (tables, columns) gradients where it showed."""
        each = gradients.astype(np.float32, order="C", copy=False)
        self.step(*sums_by(rows.ravel(), len(self.values), each))


def doubled(times: Weights) -> Weights:
    """2 to the power `times`, along straight lines between the whole powers.

    A float32 is an exponent followed by a fraction, so these are just its bits. That
    is four times as quick as `exp2` in the browser, and gives the very same number on
    every platform. `times` is overwritten.

    >>> doubled(np.array([-1, 0, 0.5, 3], np.float32)).tolist()
    [0.5, 1.0, 1.5, 8.0]
    """
    times.clip(-BOUND, BOUND, out=times)
    times += 127
    times *= 2**23
    return times.astype(np.int32).view(np.float32)
