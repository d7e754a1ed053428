"""The analyst, who bets that a word will be followed as words like it have been."""

import numpy as np

from agora.betting.roles import Roles
from agora.classic.equations import analyst_belief, belief
from agora.classic.evidence import Unsettled
from agora.classic.maker import Maker
from agora.classic.traders import Traders
from agora.core.arrays import Floats, Indices, Mask, distinct, gather, grown, largest
from agora.core.hash_table import NOBODY
from agora.core.settings import Settings
from agora.text.vocabulary import NO_WORD, Vocabulary


class Analyst:
    """A word's *analogues* are the common words whose roles are nearest to its own.

    The analogues' one-word traders are its *advisers*. The arrays have a row for each
    word, with zeros in any empty places.
    """

    def __init__(
        self, settings: Settings, vocabulary: Vocabulary, maker: Maker, traders: Traders
    ) -> None:
        self._settings, self._maker, self._traders = settings, maker, traders
        self.stake = settings.analyst_stake  # A
        self.roles = Roles(vocabulary, settings.role_dimensions, settings.role_window)
        self.commonest: Indices = np.zeros(0, np.intp)  # the words to choose among
        row = 1, settings.analogues
        self.analogues: Indices = np.zeros(row, np.intp)
        self.advisers: Indices = np.zeros(row, np.intp)
        self.weights: Floats = np.zeros(row)  # similarities, scaled to add up to 1
        self.has_advisers: Mask = np.zeros(1, bool)
        self.renewed_at: Floats = np.zeros(1)  # the word's count when its row was made

    def is_thin(self, depths: Indices | int) -> Mask:
        """Whether a table's deepest trader is so shallow that the analyst may bet."""
        return np.less_equal(depths, self._settings.thin_depth)

    def bets(self, last: Indices, depths: Indices) -> Mask:
        """Whether it bets at each table, given its last word and its depth."""
        return gather(self.has_advisers, last) & self.is_thin(depths)

    def stakes(self, last: Indices, depths: Indices) -> Floats:
        """A where it bets, and 0 elsewhere."""
        return np.where(self.bets(last, depths), self.stake, 0.0)

    def beliefs(self, last: Indices, words: Indices, base: Floats) -> Floats:
        """β_A in the word at each table, with learning off."""
        evidence = self._traders.evidence(gather(self.advisers, last), words[:, None])
        return self._weigh(last, belief(*evidence, base[:, None]), base)

    def beliefs_in_turn(self, page: Unsettled, willing: Mask) -> Floats:
        """β_A where it is `willing` to bet, while its advisers go on learning."""
        last = page.history[0]
        # Each table has a row: the advisers who are asked there, and then the one-word
        # trader who bets there and so counts the word.
        advisers = gather(self.advisers, np.where(willing, last, NO_WORD))
        grid = np.concatenate([advisers, page.lines[:1].T], axis=1)
        cells = self._traders.in_order(grid)
        traders, width = gather(grid.ravel(), cells), grid.shape[1]
        tables = cells // width
        words, counted = gather(page.words, tables), cells % width == width - 1
        evidence = self._traders.evidence(traders, words)
        page.count_ahead(traders, words, evidence, counted)
        beliefs = np.zeros(grid.shape)
        beliefs.ravel()[cells] = belief(*evidence, gather(page.base, tables))
        return self._weigh(last, beliefs[:, :-1], page.base)

    def _weigh(self, last: Indices, beliefs: Floats, base: Floats) -> Floats:
        """β_A, given its advisers' beliefs as (tables, analogues)."""
        advice = np.vecdot(gather(self.weights, last), beliefs)
        return analyst_belief(advice, base, self._settings.analyst_caution)

    def make_room(self, words: int) -> None:
        """Add empty rows for words that have just been met."""
        self.analogues = grown(self.analogues, words)
        self.advisers = grown(self.advisers, words)
        self.weights = grown(self.weights, words)
        self.has_advisers = grown(self.has_advisers, words)
        self.renewed_at = grown(self.renewed_at, words)

    def turn_page(self, page: Indices) -> None:
        """Update the roles, and the analogues of words whose counts have doubled."""
        self.roles.observe(page)
        settings, counts = self._settings, self._maker.counts
        # Counts only rise, so a word can join the commonest only by being on this page.
        words = distinct(np.append(self.commonest, page))
        self.commonest = words[largest(counts[words], settings.analogue_pool)]
        pool = self.commonest[self._traders.one_word_traders(self.commonest) != NOBODY]
        due = words[counts[words] >= 2 * self.renewed_at[words]]
        self.renewed_at[due] = counts[due]
        nearest = self.roles.nearest(due, settings.analogues, pool)
        self.analogues[due], self.weights[due] = nearest
        self.find_advisers(due)

    def find_advisers(self, words: Indices | slice) -> None:
        """Find the traders of these words' analogues, and drop any that have none."""
        advisers = self._traders.one_word_traders(self.analogues[words])
        self.advisers[words], self.has_advisers[words] = advisers, advisers.any(axis=1)
        self.analogues[words] *= advisers != NOBODY
        weights = self.weights[words] * (advisers != NOBODY)
        total = weights.sum(axis=1, keepdims=True)
        self.weights[words] = weights / np.maximum(total, 1e-300)
