"""What the readout chooses among, and the weights that each choice has to itself."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from agora.core.arrays import Floats, Indices, Mask
from agora.core.checks import State, checked
from agora.core.mixer import Weights
from agora.reformed.equations import readout_odds
from agora.reformed.knowledge import RARE_DISCOUNT, Knowledge
from agora.reformed.word_vectors import FEATURES, SIZE

TRAITS = 2 * SIZE + 1  # of a word: its two vectors, and the logarithm of its count
WORD_RATE, WORD_INERTIA = 0.5, 2.0  # AdaGrad's, for a word's own weights


class Choices:
    """A word with vectors is a choice by itself. The rest of its role make one more.

    They are sorted by role, so that a role's choices are a slice of each array.
    """

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        # By choice: its role, its row of the vectors, its own weights, and the sum of
        # its squared gains
        self.roles = self._rows = np.zeros(0, np.intp)
        self._own: Weights = np.zeros((0, FEATURES), np.float32)
        self._squares: Weights = np.zeros(0, np.float32)

    def keep_up(self, *, new_vectors: bool) -> None:
        """Take in the latest counts, and sort the choices if they have changed."""
        knowledge, size = self._knowledge, len(self._knowledge.vectors.words)
        keys = knowledge.roles * size + knowledge.vectors.rows(knowledge.known)
        present = np.zeros(knowledge.classes.size * size, bool)
        present[keys] = True
        (ranked,) = present.nonzero()
        if new_vectors or not np.array_equal(ranked, self.roles * size + self._rows):
            self._sort(ranked, **self.state())
        # By word: its choice, and its share of that choice
        self.of: Indices = np.cumsum(present, dtype=np.intp)[keys] - 1
        counts = np.maximum(knowledge.counts, 1) - RARE_DISCOUNT
        totals = np.bincount(self.of, counts)
        self.share: Floats = counts / totals[self.of]
        self._logs: Weights = np.log2(totals).astype(np.float32)
        self.traits[:, -1] = self._logs / 8
        # The roles that no word has. Their odds go to a new word.
        members = np.bincount(knowledge.roles[1:], minlength=knowledge.classes.size)
        self.empty: Mask = members == 0

    def _sort(self, keys: Indices, own: Weights, squares: Weights) -> None:
        vectors = self._knowledge.vectors
        self.roles, self._rows = _, rows = np.divmod(keys, len(vectors.words))
        self._own, self._squares = own[rows], squares[rows]
        counts = np.zeros((len(rows), 1), np.float32)
        self.traits = np.hstack([vectors.usage[rows], vectors.topic[rows], counts])

    def contests(self) -> Iterator[tuple[int, slice]]:
        """The roles that have more than one choice, with their slices."""
        edges = self.roles.searchsorted(np.arange(self._knowledge.classes.size + 1))
        for role, (start, stop) in enumerate(pairwise(edges.tolist())):
            if stop - start > 1:
                yield role, slice(start, stop)

    def odds(self, features: Weights, wanted: Weights, among: slice) -> Weights:
        """The odds of one role's choices at some tables, (tables, choices).

        `wanted` has the traits that each table's features call for.
        """
        scores = wanted @ self.traits[among].T
        scores += features @ self._own[among].T
        return readout_odds(self._logs[among], scores)

    def learn(self, among: slice, features: Weights, gains: Weights) -> None:
        """This is AdaGrad, with one sum of squares for a word's whole row."""
        gains = gains * (self._rows[among] > 0)  # only a word has weights of its own
        self._squares[among] += np.einsum("ij,ij->j", gains, gains)
        gains *= WORD_RATE / np.sqrt(self._squares[among] + WORD_INERTIA)
        self._own[among] += gains.T @ features

    @property
    def bytes(self) -> int:
        return self._own.nbytes + self._squares.nbytes

    def state(self) -> dict[str, Weights]:
        """By row of the vectors."""
        size = len(self._knowledge.vectors.words)
        own, squares = (
            np.zeros((size, FEATURES), np.float32),
            np.zeros(size, np.float32),
        )
        own[self._rows], squares[self._rows] = self._own, self._squares
        return {"own": own, "squares": squares}

    def restore(self, state: State) -> None:
        size = len(self._knowledge.vectors.words)
        self._own = checked(state, "own", np.float32, (size, FEATURES), -1e6, 1e6)
        self._squares = checked(state, "squares", np.float32, (size,), 0, 1e30)
        self.roles = self._rows = np.arange(size)
        self.keep_up(new_vectors=True)
