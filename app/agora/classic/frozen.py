"""Frozen pricing: many tables at once, with learning off. Exams, tastes and odds all come through here."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from agora.arrays import Floats, Indices
from agora.classic.equations import belief, blended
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
    floor: "ClassicFloor", words: Indices, history: Sequence[Indices]
) -> tuple[Floats, list[Round]]:
    """The price of each word before any spelling, and the bets behind it.

    `history[k]` holds, for each table, the word k + 1 places back.
    """
    settings, traders, analyst = floor.settings, floor.traders, floor.analyst
    base = floor.maker.quote(words)
    backing, pot = settings.maker_stake * base, np.full(len(words), settings.maker_stake)
    rounds = [Round("maker", 0, pot[:1].copy(), base)]
    thin, trust = np.ones(len(words), bool), view(traders.trust)

    # Go down all the family lines together. Most tables have a one-word trader, and NOBODY stakes
    # nothing, so the first round is played at every table. Later ones keep only the tables with a trader.
    tables: Indices | slice = slice(None)
    for depth, older in enumerate(history[: settings.depth], 1):
        if depth == 1:
            active = traders.one_word_traders(older)
            stakes = trust[active]
        else:
            children = traders.family.find(pair(active, older[tables]))
            (seated,) = np.logical_and(children, active).nonzero()
            tables = seated if isinstance(tables, slice) else tables[seated]
            active = children[seated]
            stakes = stakes[seated] * trust[active]
        if not np.count_nonzero(active):
            break
        beliefs = belief(*traders.evidence(active, words[tables]), base[tables])
        backing[tables] += stakes * beliefs
        pot[tables] += stakes
        rounds.append(Round("trader", depth, stakes, beliefs))
        if analyst and depth == settings.thin_depth + 1:
            thin[tables] = active == NOBODY
    prices = backing / pot  # (2)

    if analyst and len(tables := (thin & analyst.has_advisers[history[0]]).nonzero()[0]):
        beliefs = analyst.beliefs(history[0][tables], words[tables], base[tables])
        prices[tables] = blended(prices[tables], beliefs, analyst.stake)
        rounds.append(Round("analyst", 0, analyst.stake * pot[tables], beliefs))
    return prices, rounds
