"""Frozen pricing: many tables at once, with learning off. Exams, tastes and odds all come through here."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from agora.arrays import Floats, Indices
from agora.classic.equations import stake_in
from agora.classic.traders import view
from agora.slots import NOBODY, pair

if TYPE_CHECKING:
    from agora.classic.floor import ClassicFloor


class Round(NamedTuple):
    """The bets of one kind of bettor, at the tables where it sat."""

    kind: str
    depth: int
    stakes: Floats
    beliefs: Floats


def price_tables(
    floor: "ClassicFloor", stream: Indices, at: Indices, words: Indices
) -> tuple[Floats, list[Round]]:
    """The price of `words[i]` after `stream[:at[i]]`, before any spelling, and the bets behind them."""
    settings, traders, analyst = floor.settings, floor.traders, floor.analyst
    base = floor.maker.quote(words)
    prices, pots = base.copy(), np.full(len(words), settings.maker_stake)
    rounds = [Round("maker", 0, pots.copy(), base)]
    thin = np.ones(len(words), bool)

    # Go down all the family lines together. Fewer tables have a trader at each depth.
    tables, active, stakes = np.arange(len(words)), np.full(len(words), NOBODY, np.intp), np.ones(len(words))
    for depth in range(1, settings.depth + 1):
        active = traders.family.find(pair(active, stream.take(at.take(tables) - depth)))
        seated = np.flatnonzero(active != NOBODY)
        if not len(seated):
            break
        tables, active = tables.take(seated), active.take(seated)
        stakes = stakes.take(seated) * view(traders.trust).take(active)
        beliefs = traders.beliefs(active, words.take(tables), base.take(tables))
        prices[tables], pots[tables] = stake_in(prices.take(tables), pots.take(tables), beliefs, stakes)
        rounds.append(Round("trader", depth, stakes, beliefs))
        if depth == settings.thin_depth + 1:
            thin[tables] = False

    if analyst:
        last = stream.take(at - 1)
        tables = np.flatnonzero(thin & analyst.has_advisers.take(last))
        if len(tables):
            last, base, pots = last.take(tables), base.take(tables), pots.take(tables)
            beliefs = analyst.belief(analyst.advice(last, words.take(tables), base), base)
            stakes = analyst.stake * pots
            prices[tables], _ = stake_in(prices.take(tables), pots, beliefs, stakes)
            rounds.append(Round("analyst", 0, stakes, beliefs))
    return prices, rounds
