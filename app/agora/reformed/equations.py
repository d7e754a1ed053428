"""The reformed rules' equations. Each works on many tables at once.

The price (2), the cost (3) and the base rate are in betting/equations.py.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from agora.core.arrays import Element, Floats, Mask
from agora.core.mixer import Weights, doubled

Numbers = NDArray[Any] | float
SHARPNESS = 24  # κ of (16), in doublings of a vote


def stake(accounts: Weights) -> Weights:
    """(7)  S_i = 2 ^ Σ_clues account(clue, i)

    Each bettor has an account for every clue. This takes the sum of those that show.

    >>> stake(np.array([-1, 0, 3], np.float32)).tolist()
    [0.5, 1.0, 8.0]
    """
    return doubled(accounts)


def gain(share: NDArray[Element], belief: Numbers, price: Numbers) -> NDArray[Element]:
    """(8)  gain_i = share_i · (β_i(w) / p(w) − 1)

    This is what a Kelly bettor takes from the pot, less what it put in. It is also the
    gradient of log p(w) in the logarithm of the bettor's stake.

    >>> gain(np.array([0.5, 0.5]), np.array([0.4, 0.0]), 0.2).tolist()
    [0.5, -0.5]
    """
    gains: NDArray[Element] = np.multiply(share, belief) / price - share
    return gains


def trader_belief(
    count: Numbers, parent: Numbers, n: Numbers, u: Numbers, d: Floats, alpha: Floats
) -> Floats:
    """(9)  β(w) = (max(c(w) − d, 0) + (d · u + α) · β_parent(w)) / (n + α)

    A trader has counted n words, u of them different. It takes a discount d from each
    count, adds a doubt α, and spreads both as its parent would.

    >>> trader_belief(3, 0.25, n=4, u=2, d=np.array([0.5]), alpha=np.ones(1)).tolist()
    [0.6]
    """
    beliefs: Floats = (np.maximum(count - d, 0) + (d * u + alpha) * parent) / (
        n + alpha
    )
    return beliefs


def analyst_belief(odds: Weights, parts: Weights) -> Weights:
    """(10)  β_A(w) = Σ_r odds(r | clues) · part(w, r)

    part(w, r) is w's share of the counts in role r. A word spreads its count over the
    roles that it may have. This takes (tables, roles) odds and (roles, words) parts.

    >>> analyst_belief(np.array([[0.25, 0.75]]), np.array([[0.5], [0.0]])).tolist()
    [[0.125]]
    """
    return odds @ parts


def role_score(company: NDArray[Any], ending: NDArray[Any]) -> Weights:
    """(11)  score(w, r) = Σ log P(neighbour's side and role | r) + λ log P(ending, r)

    `company` is the sum over w's neighbours, and `ending` is the last term.
    """
    scores: Weights = company + ending
    return scores


def page_odds(odds: Weights, kin: Weights) -> Weights:
    """(12)  β(w) = Σ_r odds(r) / (kin(r) + 1) · (said(w, r) + part(w, r))

    kin(r) sums the memberships in role r of the words on the page so far, and
    said(w, r) sums those of w. This gives the first factor; the rest is as in (10).
    """
    return odds / (kin + 1)


def unfinished_belief(belief: Numbers, end: Floats) -> Floats:
    """(13)  β(letter) / (1 − β(END)), where the letters so far cannot be a new word

    They are nothing yet, or they spell a known word, so no belief is spent on the end.
    """
    beliefs: Floats = belief / np.maximum(1 - end, 1e-12)
    return beliefs


def survives(visits: NDArray[Any], reach: NDArray[Any]) -> Mask:
    """(14)  A trader who looks k words back outlives a sleep if k < 3 or visits > 1."""
    kept: Mask = (reach < 3) | (visits > 1)
    return kept


def readout_odds(logs: Weights, scores: Weights) -> Weights:
    """(15)  odds(k) ∝ prior(k) · 2 ^ (features · weights(k))

    `logs` are the priors' logarithms, and `scores` are the (tables, k) products.

    >>> readout_odds(np.array([0, 1], np.float32), np.array([[1, 0]], np.float32))
    array([[0.5, 0.5]], dtype=float32)
    """
    stakes = stake(logs + scores)
    stakes /= stakes.sum(axis=1, keepdims=True)
    return stakes


def votes(cosines: Weights) -> Weights:
    """(16)  β(w) = Σ_voters softmax(κ · cosine) · 1[w came next]

    This gives the softmax, from the (tables, voters) cosines of the nearest keys.

    >>> votes(np.array([[1, 1, 1 - 1 / SHARPNESS]], np.float32)).round(2)
    array([[0.4, 0.4, 0.2]], dtype=float32)
    """
    weights = doubled(SHARPNESS * (cosines - cosines.max(axis=1, keepdims=True)))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
