"""What passes between the market and its bettors: tables, questions and answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from agora.core.arrays import Element, Floats, Indices, Mask, gather
from agora.core.mixer import Weights
from agora.reformed.equations import analyst_belief
from agora.reformed.knowledge import Knowledge
from agora.reformed.passage import Passage
from agora.reformed.word_classes import NEW, WHOLE


class WordTables(Passage):
    """A passage as the market knows it. A bettor may look at the places before each.

    As they look, bettors leave `clues`, `odds` and a quotation here for later ones.
    """

    def __init__(
        self, knowledge: Knowledge, symbols: Indices, shapes: Indices, at: Indices
    ) -> None:
        super().__init__(symbols, shapes, at)
        self.knowledge = knowledge
        # By place. An unread word's number is 0.
        self.numbers: Indices = symbols * (symbols < knowledge.known)
        self.roles = knowledge.classes.roles_of(self.numbers, self.endings)
        # By table
        one, two = knowledge.familiar[self.numbers[self.back[:2]]]
        self.clues = {"always": 0 * one, "word 1": one, "word 2": two}
        # The word that followed an earlier passage, and how far back the two agree
        self.quoted = self.matched = np.zeros(len(at), np.intp)
        # By table and role: the odds that the next word has it
        new = min(knowledge.base[NEW], 0.5)
        self.odds: Weights = np.tile(np.array([new, 1 - new], np.float32), (len(at), 1))

    @cached_property
    def memberships(self) -> Weights:
        """(places, roles)"""
        return self.knowledge.classes.memberships_of(self.numbers, self.endings)

    @cached_property
    def features(self) -> Weights:
        """(tables, features), from the word vectors"""
        return self.knowledge.vectors.features(self, self.numbers)

    def kin(self, within: int | None) -> Weights:
        """(tables, roles): the summed memberships of so many words before each."""
        last = self.at - 1
        start = np.maximum(last - within, self.top) if within else self.top
        sums = (gather(self._running, last) - gather(self._running, start)).view(
            np.uint32
        )
        return np.multiply(sums, 1 / WHOLE, dtype=np.float32)

    @cached_property
    def _running(self) -> NDArray[np.uint64]:
        """Running sums of memberships as whole numbers, two in each cell for speed."""
        whole = (self.memberships * WHOLE).astype(np.int32)
        return np.cumsum(whole.view(np.uint64), axis=0)

    def words_that_came(self) -> "Question":
        """Ask about the word at each table."""
        named = self.numbers[self.at] > 0
        if self.knowledge.settings.recent:
            named |= self.phrases(1).repeats[self.at] > 0
        symbols, endings = self.symbols[self.at] * named, self.endings[self.at] * named
        return Question(self, slice(None), symbols, endings)

    def every_word(self, symbols: int) -> "Question":
        """Ask about this many symbols at each table in turn."""
        endings = np.zeros(symbols, np.intp)
        endings[self.symbols] = self.endings
        tables, asked = np.divmod(np.arange(len(self) * symbols), symbols)
        return Question(self, tables, asked, endings[asked])


class Question:
    """Some words to be believed in. `symbols[i]` is asked about at table `tables[i]`.

    Symbol 0 stands for every word that would have to be spelled: one that has not been
    learned, and is not on the page so far.
    """

    def __init__(
        self,
        seen: WordTables,
        tables: Indices | slice,
        symbols: Indices,
        endings: Indices,
    ) -> None:
        self.tables, self.symbols, self.at = tables, symbols, seen.at[tables]
        # A word that is known only to the page is not `learned`, and its number is 0.
        self.learned: Mask = symbols < seen.knowledge.known
        self.numbers: Indices = symbols * self.learned
        # By word and role
        classes = seen.knowledge.classes
        self.memberships = classes.memberships_of(self.numbers, endings)
        self.parts = classes.parts(self.memberships, self.rate(classes.counts))
        # What a trader with no parent falls back on. The maker sets it, and the analyst
        # and the readout improve on it.
        self.fallback: Floats = np.zeros(len(symbols))

    def rate(self, by_number: NDArray[Element]) -> NDArray[Element]:
        """Look each word up. One that is known only to the page gets 0."""
        rates: NDArray[Element] = np.multiply(by_number[self.numbers], self.learned)
        return rates


def by_role(odds: Weights, parts: Weights) -> Floats:
    """The beliefs (10), given a row of odds and a row of parts for each word."""
    return analyst_belief(odds[:, None, :], parts[:, :, None]).ravel().astype(float)


@dataclass(eq=False)
class PageOutcome:
    """How a page turned out. The arrays are by table."""

    question: Question
    words: Indices  # by number, even those that were new
    prices: Floats
    # Whether each word was new after the word before it. The traders set this.
    firsts: Mask


class PriceSpread:
    """The price of every symbol at some tables, as the bettors add their parts to it.

    Bettors do so in reverse order, so that one can hand a part to those before it.
    """

    def __init__(self, tables: WordTables, symbols: int) -> None:
        self.tables, self.symbols = tables, symbols
        # Amounts still to be shared out: as `Question.fallback`, or by (10)
        self.on_fallback: Floats = np.zeros(len(tables))
        self.on_roles: Floats = np.zeros(tables.odds.shape)
        self.prices: Floats = np.zeros((len(tables), symbols))
        self.learned = self.prices[:, : tables.knowledge.known]  # a view of `prices`

    def add(self, tables: Indices, symbols: Indices, amounts: Floats) -> None:
        np.add.at(self.prices.ravel(), tables * self.symbols + symbols, amounts)

    def finished(self) -> Floats:
        """The (tables, symbols) prices, once every bettor has added its part."""
        odds = self.on_roles.astype(np.float32)
        for roles, words, parts in self.tables.knowledge.classes.all_parts:
            self.learned[:, words] += analyst_belief(odds[:, roles], parts)
        return self.prices
