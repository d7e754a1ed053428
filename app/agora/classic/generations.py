"""The betting on a page: first the *elders*, who were born before it, then newborns.

Words are settled in order, and yet many traders can bet at once. An active trader
counts the word whatever its price, so its evidence at each table is known in advance.
Its trust depends only on its own and its parent's beliefs. And a birth depends only on
the traders above the newborn. So all the elders bet together, then the children born
to them on this page, then those children's. Nothing here changes the traders.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from agora.betting.equations import Bets, price
from agora.classic.crowd import Crowd
from agora.classic.equations import belief, line_stakes, settled
from agora.classic.evidence import EvidenceColumns, Unsettled
from agora.core.arrays import Floats, Indices, Mask, ranking, run_starts
from agora.core.hash_table import pair

# Given the pot's price and the deepest trader's depth at each table, this says where
# the word would cost more than θ.
Surprising = Callable[[Floats, Indices], Mask]


class Trades(NamedTuple):
    """Some traders' bets. Each trader's lie together, in the order of their tables."""

    tables: Indices
    traders: Indices
    c: Floats
    n: Floats
    u: Floats
    beliefs: Floats
    stakes: Floats
    trust_before: Floats
    trust_after: Floats


class Generations:
    """How the betting goes. Here a newborn's number is `family.size` + its table."""

    def __init__(self, crowd: Crowd, page: Unsettled, surprising: Surprising) -> None:
        self._traders, self._settings, self._page = crowd.traders, crowd.settings, page
        self._size = size = len(page.words)
        self._trades: list[Trades] = []
        self._bets = [Bets(crowd.settings.maker_stake, page.base)]
        # These have a row for each depth, and the maker's beliefs come first.
        self._beliefs = np.empty((len(page.lines) + 1, size))
        self._beliefs[0], self._trust = page.base, np.zeros(page.lines.shape)
        # At each table: the deepest trader, its depth, and whether a child is born to
        # it. A child's number is always higher than its parent's.
        self.deepest: Indices = page.lines.max(axis=0)
        self.depths: Indices = page.depths.copy()
        self.born = np.zeros(size, bool)

        self.prices = self._elders_bet()  # the pot's, before any analyst
        tables = ranking(self.deepest, crowd.traders.family.size)
        while True:
            self.surprises = surprising(self.prices, self.depths)
            tables, born_at = self._seat(tables)
            if not len(tables):
                break
            self.prices = self._newborns_bet(tables, born_at)

    def trades(self) -> Trades:
        """Every bet, end to end. At any one table, a parent's is before its child's."""
        return Trades(*map(np.concatenate, zip(*self._trades, strict=True)))

    def _elders_bet(self) -> Floats:
        traders, lines = self._traders, self._page.lines
        seats = traders.in_order(lines)
        seated, tables = lines.ravel()[seats], seats % self._size
        evidence = traders.evidence(seated, self._page.words[tables])
        return self._bet(tables, seats, seated, evidence)

    def _seat(self, tables: Indices) -> tuple[Indices, Indices]:
        """Seat a newborn below the deepest trader, at those tables where there is one.

        This is the rule of birth: the first surprise in a vacant context opens a
        trader, who sits from its next table on. Gives the tables at which one sits,
        and for each, the table at which that trader was born.
        """
        # The tables are already grouped by their deepest traders, so sorting them by
        # one more word groups them by their vacant contexts. Those with no older word
        # to add sort first, and are left out.
        older = self._page.history[self.depths[tables], tables]
        order = ranking(older, self._page.vocabulary)
        order = order[len(older) - np.count_nonzero(older) :]
        tables = tables[order]
        contexts = run_starts(pair(self.deepest[tables], older[order]))

        never = self._size
        born_at = np.full(len(tables), never)
        births = np.where(self.surprises[tables], tables, never)
        np.minimum.at(born_at, contexts, births)
        born_at = born_at[contexts]
        self.born[tables] = born_at == tables
        (sitting,) = (born_at < tables).nonzero()
        return tables[sitting], born_at[sitting]

    def _newborns_bet(self, tables: Indices, born_at: Indices) -> Floats:
        """A newborn's only evidence is the word that it was born on."""
        words, depths = self._page.words, self.depths[tables]
        c = (words[born_at] == words[tables]).astype(float)
        n, u = np.ones((2, len(tables)))
        seated = self._traders.family.size + born_at
        self.deepest[tables], self.depths[tables] = seated, depths + 1
        return self._bet(tables, depths * self._size + tables, seated, (c, n, u))

    def _bet(
        self,
        tables: Indices,
        seats: Indices,
        seated: Indices,
        evidence: EvidenceColumns,
    ) -> Floats:
        """Have some traders bet and be settled. Gives the prices with their bets in.

        `seats` are their places in a flattened array of (depths, tables).
        """
        page, settings = self._page, self._settings
        page.count_ahead(seated, page.words[tables], evidence)
        beliefs = belief(*evidence, page.base[tables])
        self._beliefs[1:].ravel()[seats] = beliefs
        rivals = self._beliefs.ravel()[seats]  # the parents', a row higher

        again = np.zeros(len(seated), bool)
        again[1:] = seated[1:] == seated[:-1]
        before = self._traders.trust[seated]
        bounds = settings.min_trust, settings.max_trust
        after = settled(before, beliefs, rivals, again, settings.eta, bounds)
        np.copyto(before[1:], after[:-1], where=again[1:])
        self._trust.ravel()[seats] = before
        stakes = line_stakes(self._trust).ravel()[seats]

        self._trades.append(
            Trades(tables, seated, *evidence, beliefs, stakes, before, after)
        )
        self._bets.append(Bets(stakes, beliefs, tables))
        return price(self._bets)
