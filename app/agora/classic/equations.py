"""The market's equations, each for single numbers and for arrays alike.

Equation (2), the price, is two running sums down a family line: see `backing` and `pot` in
settlement.py (one table at a time) and frozen.py (many at once).
"""

from typing import Any, TypeVar

import numpy as np

from agora.arrays import Floats

Number = TypeVar("Number", float, Floats)


def belief(count: Number, trades: Number, distinct: Number, base: Number) -> Number:
    """(1)  β(w) = max(c(w) − ½, 0) / n  +  (u / 2n) · b₀(w)"""
    excess = count - 0.5  # x + |x| is 2 · max(x, 0), for a number or an array
    return (excess + abs(excess) + distinct * base) / (2.0 * trades)


def blended(price: Number, belief: Number, stake: float) -> Number:
    """p = (p_pot + A · β_A) / (1 + A): the price once the analyst has staked A times the pot."""
    return (price + stake * belief) / (1.0 + stake)


def cost(price: Any) -> Any:
    """(3)  cost = −log₂ p(w)"""
    return -np.log2(price)


def settled(trust: float, belief: float, rival: float, eta: float, floor: float, ceiling: float) -> float:
    """(4)  τ ← clip(τ · (β_k(w) / β_{k−1}(w))^η, floor, ceiling)"""
    trust *= (belief / rival) ** eta
    return floor if trust < floor else ceiling if trust > ceiling else trust
