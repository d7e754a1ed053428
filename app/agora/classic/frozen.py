"""Frozen pricing: all the tables of a batch at once, with learning off.

Exams, tastes and `Market.price` all come through here.
"""

import numpy as np

from agora.betting.equations import Bets, cost, price
from agora.classic.analyst import Analyst
from agora.classic.crowd import Crowd
from agora.classic.equations import (
    analyst_belief,
    belief,
    child_stake,
    escape,
    own_part,
)
from agora.classic.lookups import AdviserLookups, TraderLookups
from agora.core.arrays import Floats, gather
from agora.text.batch import Batch
from agora.text.vocabulary import NO_WORD


class FrozenBatch:
    """A batch, with the lookups that pricing it has needed so far."""

    def __init__(self, crowd: Crowd, batch: Batch) -> None:
        self._crowd, self._family = crowd, crowd.traders.family
        self._spelling = batch.spellings.measure(crowd.speller)
        self._seats = TraderLookups(crowd.traders, batch, crowd.settings.depth)
        self._advisers = crowd.analyst and AdviserLookups(crowd.analyst, self._seats)

    def catch_up(self) -> bool:
        """Take in what the market has learned. That is impossible after a sleep."""
        if awake := self._family is self._crowd.traders.family:
            self._seats.catch_up()
        return awake

    def costs(self) -> Floats:
        crowd, seats = self._crowd, self._seats
        base = gather(crowd.maker.quote(seats.numbers), seats.words)
        prices = price(self._pot(base))
        if crowd.analyst and self._advisers:
            side = self._side(crowd.analyst, self._advisers, base)
            prices = price([Bets(1.0, prices), side])
        spelling = self._spelling * (seats.numbers == NO_WORD)
        costs: Floats = cost(prices) + gather(spelling, seats.words)
        return costs

    def _pot(self, base: Floats) -> list[Bets]:
        """The bets of the maker, and of all the traders."""
        traders, seats = self._crowd.traders, self._seats
        trust = gather(traders.trust, seats.traders)
        stakes = child_stake(1.0, trust)
        for children, parents in seats.generations:
            above = gather(stakes, parents)
            stakes[children] = child_stake(above, gather(trust, children))
        c = gather(traders.counts.counts, seats.slots)
        beliefs = belief(c, *traders.totals(seats.traders), gather(base, seats.tables))
        maker = Bets(self._crowd.settings.maker_stake, base)
        return [maker, Bets(stakes, beliefs, seats.tables)]

    def _side(self, analyst: Analyst, rows: AdviserLookups, base: Floats) -> Bets:
        """The analyst's bets."""
        rows.catch_up()
        traders, base = self._crowd.traders, gather(base, rows.tables)
        lasts = self._seats.numbers[rows.lasts]
        last = gather(lasts, rows.after)
        # Many rows share a last word, and many share a count, so each part of a belief
        # is worked out once and then handed round.
        escapes = escape(*traders.totals(gather(analyst.advisers, lasts)))
        on_base = np.vecdot(gather(analyst.weights, lasts), escapes)
        (slots,), own = rows.asked.nonzero(), np.empty(len(rows.asked))  # by slot
        totals = traders.totals(traders.counts.contexts(slots))
        own[slots] = own_part(traders.counts.counts[slots], *totals)
        advice = np.vecdot(gather(analyst.weights, last), gather(own, rows.slots))
        advice += gather(on_base, rows.after) * base

        beliefs = analyst_belief(advice, base, self._crowd.settings.analyst_caution)
        stakes = analyst.stakes(last, gather(self._seats.depths, rows.tables))
        return Bets(stakes, beliefs, rows.tables)
