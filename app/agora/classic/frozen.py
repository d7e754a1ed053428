"""Frozen pricing: many tables at once, with learning off. Exams, tastes and odds all come through here."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from agora.arrays import Floats, Indices
from agora.classic.equations import belief, blended
from agora.classic.traders import Traders, view
from agora.slots import NOBODY, pair

if TYPE_CHECKING:
    from agora.classic.floor import ClassicFloor


class Round(NamedTuple):
    """The bets of one kind of bettor, at the tables where it sat."""

    kind: str
    depth: int
    stakes: Floats
    beliefs: Floats


class Seats(NamedTuple):
    """Traders at tables."""

    tables: Indices
    traders: Indices
    stakes: Floats


def price_tables(
    floor: "ClassicFloor", words: Indices, history: Sequence[Indices]
) -> tuple[Floats, list[Round]]:
    """The price of each word before any spelling, and the bets behind it.

    `history[k]` holds, for each table, the word k + 1 places back.
    """
    settings, traders, analyst = floor.settings, floor.traders, floor.analyst
    base = floor.maker.quote(words)

    # Most tables have a one-word trader, and NOBODY stakes nothing, so this round is played at every table.
    first = traders.one_word_traders(history[0])
    stakes, beliefs = view(traders.trust)[first], belief(*traders.evidence(first, words), base)
    backing, pot = settings.maker_stake * base + stakes * beliefs, settings.maker_stake + stakes
    rounds = [Round("maker", 0, np.full(1, settings.maker_stake), base)]
    if np.count_nonzero(first):
        rounds.append(Round("trader", 1, stakes, beliefs))

    # Deeper traders are fewer, so all their rounds are played as one.
    if generations := list(_descendants(traders, first, stakes, history[1 : settings.depth])):
        tables, deeper, stakes = map(np.concatenate, zip(*generations, strict=True))
        beliefs = belief(*traders.evidence(deeper, words[tables]), base[tables])
        backing += np.bincount(tables, stakes * beliefs, len(words))
        pot += np.bincount(tables, stakes, len(words))
        for depth, seats in enumerate(generations, 2):
            rounds.append(Round("trader", depth, seats.stakes, beliefs[: len(seats.tables)]))
            beliefs = beliefs[len(seats.tables) :]
    prices = backing / pot  # (2)

    if analyst:
        thin = analyst.has_advisers[history[0]]
        if not settings.thin_depth:
            thin &= first == NOBODY
        elif len(generations) >= settings.thin_depth:
            thin[generations[settings.thin_depth - 1].tables] = False
        if len(tables := thin.nonzero()[0]):
            beliefs = analyst.beliefs(history[0][tables], words[tables], base[tables])
            prices[tables] = blended(prices[tables], beliefs, analyst.stake)
            rounds.append(Round("analyst", 0, analyst.stake * pot[tables], beliefs))
    return prices, rounds


def _descendants(
    traders: Traders, first: Indices, stakes: Floats, history: Sequence[Indices]
) -> Iterator[Seats]:
    """Go down all the family lines together, a generation at a time. S_k = S_{k−1} · τ_k."""
    active, tables = first, None  # None: every table
    for older in history:
        children = traders.family.find(pair(active, older if tables is None else older[tables]))
        (seated,) = np.logical_and(children, active).nonzero()
        if not len(seated):
            return
        tables, active = seated if tables is None else tables[seated], children[seated]
        stakes = stakes[seated] * view(traders.trust)[active]
        yield Seats(tables, active, stakes)
