"""Equations (1) to (4). Each is written once, for single numbers and for arrays alike."""

from typing import Any, TypeVar

import numpy as np

from agora.arrays import Floats

Number = TypeVar("Number", float, Floats)


def belief(count: Number, trades: Number, distinct: Number, base: Number) -> Number:
    """(1)  β(w) = max(c(w) − ½, 0) / n  +  (u / 2n) · b₀(w)"""
    return (count - 0.5 * (count > 0.0) + 0.5 * distinct * base) / trades


def stake_in(price: Number, pot: Number, belief: Number, stake: Number) -> tuple[Number, Number]:
    """(2)  p(w) = (b₀(w) + Σ S_k β_k(w)) / (1 + Σ S_k), one bettor at a time.

    The maker opens with its base rate as the price. Each stake then joins the pot and pulls the price
    towards its own belief. Gives the new price and the new pot.
    """
    joined = pot + stake
    return (price * pot + belief * stake) / joined, joined


def cost(price: Any) -> Any:
    """(3)  cost = −log₂ p(w)"""
    return -np.log2(price)


def settled(trust: float, belief: float, rival: float, eta: float, floor: float, ceiling: float) -> float:
    """(4)  τ ← clip(τ · (β_k(w) / β_{k−1}(w))^η, floor, ceiling)"""
    trust *= (belief / rival) ** eta
    return floor if trust < floor else ceiling if trust > ceiling else trust
