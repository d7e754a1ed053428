"""The analyst, who bets that a word will be followed as words like it have been."""

import numpy as np

from agora.arrays import Floats, Indices, Mask, distinct, earlier, grown
from agora.classic.equations import belief
from agora.classic.maker import Maker
from agora.classic.traders import Traders
from agora.roles import Roles
from agora.settings import Settings
from agora.slots import NOBODY, pair
from agora.vocabulary import NO_WORD, Vocabulary


class Analyst:
    def __init__(self, settings: Settings, vocabulary: Vocabulary, maker: Maker, traders: Traders) -> None:
        self._settings, self._maker, self._traders = settings, maker, traders
        self.stake = settings.analyst_stake  # A
        self.roles = Roles(vocabulary, settings.role_dimensions, settings.role_window)
        self.commonest: Indices = np.zeros(0, np.intp)
        # A row for each word. Empty places hold zeros, and a word's weights add up to 1 or are all 0.
        self.analogues: Indices = np.zeros((1, settings.analogues), np.intp)
        self.advisers: Indices = np.zeros((1, settings.analogues), np.intp)  # the analogues' traders
        self.weights: Floats = np.zeros((1, settings.analogues))
        self.has_advisers: Mask = np.zeros(1, bool)
        self.renewed_at: Floats = np.zeros(1)  # the word's count when its row was made

    def beliefs(self, last: Indices, words: Indices, base: Floats, *, in_turn: bool = False) -> Floats:
        """β_A = ½ · (similarity-weighted mean of the analogues' beliefs) + ½ · b₀, at many tables.

        With `in_turn`, the tables are words about to be settled, and each sees the counts of those before it.
        """
        advisers, weights = self.advisers.take(last, axis=0), self.weights.take(last, axis=0)
        c, n, u = self._traders.evidence(advisers, words[:, None])  # (tables, analogues)
        if in_turn:
            self._count_ahead(last, words, c, n, u)
        advice: Floats = np.einsum("ij,ij->i", weights, belief(c, n, u, base[:, None]))
        return advice + self._settings.analyst_caution * (base - advice)

    def _count_ahead(self, last: Indices, words: Indices, c: Floats, n: Floats, u: Floats) -> None:
        """A one-word trader counts whatever follows it, at any price, so its future is known in advance."""
        pairs = pair(last, words)
        unseen = self._traders.count_of(self._traders.one_word_traders(last), words) == 0
        first_time = unseen & (earlier(pairs) == 0)
        # In `order`, each word's trades lie together, from `begins[word]` on.
        order, turns = np.argsort(last, kind="stable"), np.arange(len(last))
        begins, first_turn = np.zeros(len(self.analogues), np.intp), np.full(len(self.analogues), len(last))
        begins[last[order][::-1]], first_turn[last[::-1]] = turns[::-1], turns[::-1]
        first_turn[NO_WORD] = len(last)

        analogues = self.analogues.take(last, axis=0).ravel()
        (places,) = (first_turn[analogues].reshape(c.shape) < turns[:, None]).ravel().nonzero()
        analogues, tables = analogues[places], places // c.shape[1]
        begin, end = begins[analogues], pair(last[order], order).searchsorted(pair(analogues, tables))
        firsts = np.append(0, np.cumsum(first_time[order]))
        n.ravel()[places] += end - begin
        u.ravel()[places] += firsts[end] - firsts[begin]
        again = earlier(words)[tables] > 0  # only a word that is repeated can have been counted
        c.ravel()[places[again]] += earlier(pairs, pair(analogues, words[tables])[again], tables[again])

    def make_room(self, words: int) -> None:
        self.has_advisers = grown(self.has_advisers, words)
        self.analogues, self.advisers = grown(self.analogues, words), grown(self.advisers, words)
        self.weights, self.renewed_at = grown(self.weights, words), grown(self.renewed_at, words)

    def turn_page(self, page: Indices) -> None:
        """Update the roles, and find new analogues for the words whose counts have doubled."""
        self.roles.observe(page)
        counts, words = self._maker.counts, distinct(page)
        # Counts only rise, so the commonest words are among the last page's commonest and this page's words.
        rivals = distinct(np.append(self.commonest, words))
        self.commonest = rivals[np.argsort(-counts[rivals], kind="stable")[: self._settings.analogue_pool]]
        pool = self.commonest[self._traders.one_word_traders(self.commonest) != NOBODY]
        due = words[counts[words] >= 2 * self.renewed_at[words]]
        self.renewed_at[due] = counts[due]
        self.analogues[due], self.weights[due] = self.roles.nearest(due, pool, self._settings.analogues)
        self.consult(due)

    def consult(self, words: Indices | slice) -> None:
        """Look up the traders of these words' analogues, and drop the analogues that have none."""
        self.advisers[words] = advisers = self._traders.one_word_traders(self.analogues[words])
        self.has_advisers[words] = advisers.any(axis=1)
        self.analogues[words] *= advisers != NOBODY
        weights = self.weights[words] * (advisers != NOBODY)
        self.weights[words] = weights / weights.sum(axis=1, keepdims=True).clip(min=1e-300)
