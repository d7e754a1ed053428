"""The classic market's own equations: (1) a belief, the stakes, and (4) trust.

Equations (2) and (3), the price and the cost, are in betting/equations.py, since every
market uses them. Each function works on many tables at once.
"""

import numpy as np

from agora.core.arrays import Floats, Mask
from agora.core.settings import Settings

Numbers = Floats | float


def belief(count: Numbers, total: Floats, distinct: Floats, base: Numbers) -> Floats:
    """(1)  β(w) = max(c(w) − ½, 0) / n  +  (u / 2n) · b₀(w)

    A trader has seen n words after its context, u of them distinct, and w c(w) times.

    >>> belief(np.array([3.0, 0.0]), np.array(4.0), np.array(2.0), base=0.5).tolist()
    [0.75, 0.125]
    """
    return (np.maximum(count - 0.5, 0.0) + 0.5 * distinct * base) / total


def own_part(count: Numbers, total: Floats, distinct: Floats) -> Floats:
    """The part of a belief that comes from the trader's own counts.

    A belief is `own_part + escape · b₀`. Few words have an own part, so code that
    prices a great many words saves time by taking the two apart.
    """
    return belief(count, total, distinct, base=0.0)


def escape(total: Floats, distinct: Floats) -> Floats:
    """The share of a trader's belief that it spreads by the base rates."""
    return belief(0.0, total, distinct, base=1.0)


def child_stake(parent_stake: Numbers, trust: Floats) -> Floats:
    """S_k = S_{k−1} · τ_k: trust multiplies down a family line, starting from 1."""
    return parent_stake * trust


def line_stakes(trust: Floats) -> Floats:
    """The stakes down some family lines, given the trust as (depths, tables).

    >>> line_stakes(np.array([[2.0], [3.0], [0.5]])).tolist()
    [[2.0], [6.0], [3.0]]
    """
    stakes = np.empty_like(trust)
    parents: Numbers = 1.0
    for depth, row in enumerate(trust):
        stakes[depth] = parents = child_stake(parents, row)
    return stakes


def settled(
    trust: Floats,
    beliefs: Floats,
    rival_beliefs: Floats,
    again: Mask,
    eta: float,
    bounds: tuple[float, float],
) -> Floats:
    """(4)  τ_k ← clip(τ_k · (β_k(w) / β_{k−1}(w))^η, floor, ceiling)

    Gives the trust after each of some bets. Where the same bettor bets `again`, it
    starts from the trust that its last bet left it with.

    >>> twice, ones = np.array([False, True]), np.ones(2)
    >>> settled(ones, 16 * ones, ones, twice, eta=0.5, bounds=(0.01, 10)).tolist()
    [4.0, 10.0]
    """
    growth = (beliefs / rival_beliefs) ** eta
    (floor, ceiling), tau = bounds, 0.0
    # Each bet starts from the last, so this loop cannot be an array operation.
    after = []
    for start, factor, goes_on in zip(trust.data, growth.data, again.data, strict=True):
        tau = (tau if goes_on else start) * factor
        tau = floor if tau < floor else ceiling if tau > ceiling else tau
        after.append(tau)
    return np.fromiter(after, float, len(after))


def analyst_belief(advice: Floats, base: Numbers, caution: float) -> Floats:
    """β_A = ½ · advice + ½ · b₀, when `caution` is ½.

    The advice is the mean of the analogues' beliefs, weighted by their similarity.
    """
    return advice + caution * (base - advice)


def side_stakes(
    stake: float, beliefs: Floats, prices: Floats, betting: Mask, settings: Settings
) -> Floats:
    """A ← clip(A · (β_A / p_pot)^η): equation (4), with the pot's price as the rival.

    The analyst and every guest stake A times the pot. This gives A before each table,
    and after the last. It changes only at the tables where they are `betting`.
    """
    (bets,) = betting.nonzero()
    start, again = np.full(len(bets), stake), np.arange(len(bets)) > 0
    bounds = settings.min_analyst_stake, settings.max_analyst_stake
    after = settled(start, beliefs[bets], prices[bets], again, settings.eta, bounds)
    stakes: Floats = np.append(stake, after)[np.append(0, betting.cumsum())]
    return stakes
