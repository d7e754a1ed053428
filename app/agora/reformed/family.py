"""Traders who fall back on their parents. Words have such a family; so do letters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agora.core.arrays import Floats, Indices, Keys, Mask, gather
from agora.core.checks import State
from agora.core.counts import Numbers
from agora.core.mixer import AdaGrad
from agora.reformed.contexts import ContextCounts
from agora.reformed.equations import trader_belief
from agora.reformed.mixing import GRADES, INERTIA, grade

NONE = -1  # as a parent, or as the kind that relieves another
EVIDENCE = 5 * GRADES  # kinds of evidence: a grade for n, and u / n in quarters
FIRST_DISCOUNT = 1.2  # as log-odds, so about 0.77
DISCOUNT_RATE = 0.4  # AdaGrad's rate for the discounts and doubts


class SeatedTraders(NamedTuple):
    """The traders at some tables. Each array is (kinds of trader, tables)."""

    traders: Indices
    evidence: Indices
    n: Numbers
    u: Numbers
    d: Floats
    alpha: Floats

    def at(self, tables: Indices | slice) -> "SeatedTraders":
        return SeatedTraders._make(column[:, tables] for column in self)

    def belief(self, count: Numbers | float, parent: Floats | float) -> Floats:
        return trader_belief(count, parent, *self[2:])


class TraderFamily:
    """Kinds of trader are numbered, parents first. All believe by (9).

    Each kind learns a discount d and a doubt α for each kind of evidence. Without
    `escapes` that is equation (1): d = ½, α = 0, and nobody has a parent.
    """

    def __init__(
        self, parents: Sequence[int], reliefs: Sequence[int], *, escapes: bool = True
    ) -> None:
        self.store, self._escapes = ContextCounts(), escapes
        self._parents = list(parents) if escapes else [NONE] * len(parents)
        self._reliefs = np.array(reliefs if escapes else self._parents, np.intp)
        self._terms = AdaGrad(len(parents) * EVIDENCE, 2, DISCOUNT_RATE, INERTIA)
        self._first_term = EVIDENCE * np.arange(len(parents))[:, None]

    def seat(self, keys: Keys, least: Mask | int = 0) -> SeatedTraders:
        """Find the traders. A missing one is taken to have counted `least` words."""
        traders, counts = self.store.keys.find(keys), self.store.counts
        n = np.maximum(gather(counts.total, traders), least)
        u = np.maximum(gather(counts.distinct, traders), least)
        evidence = 5 * grade(n) + 4 * u // np.maximum(n, 1)
        terms, (d, alpha) = evidence + self._first_term, self._discounts_and_doubts()
        return SeatedTraders(
            traders, evidence, n, u, gather(d, terms), gather(alpha, terms)
        )

    def beliefs(
        self, seated: SeatedTraders, counts: Numbers, fallback: Floats
    ) -> Floats:
        """(kinds, tables). A missing trader's belief is its parent's."""
        beliefs = np.empty(counts.shape)
        for kind, parent in enumerate(self._parents):
            inherited = fallback if parent == NONE else beliefs[parent]
            terms = (column[kind] for column in seated[2:])
            beliefs[kind] = trader_belief(counts[kind], inherited, *terms)
        return beliefs

    def weights(self, seated: SeatedTraders, shares: Floats) -> tuple[Floats, Floats]:
        """How much of the price rests on each trader, and how much on the fallback.

        A trader carries its own share, and whatever its children pass up to it.
        """
        escapes = seated.belief(0, 1)
        weights = np.vstack([shares, np.zeros(shares.shape[1])])  # the last is NONE
        for kind, parent in reversed(list(enumerate(self._parents))):
            weights[parent] += weights[kind] * escapes[kind]
        return weights[:-1], weights[NONE]

    def count(self, keys: Keys, words: Indices) -> tuple[Numbers, Mask]:
        return self.store.count(keys, words, self._reliefs)

    def tune(
        self, seated: SeatedTraders, counts: Numbers, fallback: Floats, returns: Floats
    ) -> None:
        """Move d and α up the gradient of log p(w). `returns` is share / price."""
        if not self._escapes:
            return
        _, evidence, n, u, d, alpha = seated
        beliefs = self.beliefs(seated, counts, fallback)
        parents = np.vstack([beliefs, fallback])[self._parents]
        pull = self.weights(seated, returns)[0] / (n + alpha)
        gradients = (
            pull * (u * parents - (counts > 0)) * d * (1 - d),
            pull * (parents - beliefs) * alpha,
        )
        terms, size = (evidence + self._first_term).ravel(), len(self._terms.values)
        sums = [np.bincount(terms, each.ravel(), size) for each in gradients]
        self._terms.step(slice(None), np.array(sums, np.float32).T)

    def _discounts_and_doubts(self) -> tuple[Floats, Floats]:
        log_odds, log_doubt = self._terms.values.T.astype(float).clip(-8, 8)
        if not self._escapes:  # α is all but 0, so that n + α can divide
            return np.full_like(log_odds, 0.5), np.full_like(log_doubt, 1e-12)
        return 1 / (1 + np.exp(-FIRST_DISCOUNT - log_odds)), np.exp(log_doubt)

    @property
    def bytes(self) -> int:
        return self.store.bytes + self._terms.bytes

    def state(self) -> State:
        return {**self.store.state(), **self._terms.state()}

    def restore(self, state: State, words: int) -> None:
        self.store.restore(state, len(self._parents), words)
        self._terms.restore(state)
