"""The analyst, who bets on the next word's role by the shape of the sentence so far."""

from typing import NamedTuple

import numpy as np

from agora.core.arrays import Floats, Indices, Mask, gather, product, sums_by, uniques
from agora.core.checks import State
from agora.core.mixer import AdaGrad, Weights
from agora.reformed.bettor import BettorKind, FormulaBettor
from agora.reformed.equations import gain
from agora.reformed.knowledge import FAMILIAR, Knowledge
from agora.reformed.mixing import GRADES, INERTIA, OddsMixer, grade
from agora.reformed.passage import ENDINGS, MARK, QUOTE, STOP
from agora.reformed.saving import joined, part_of
from agora.reformed.tables import (
    PageOutcome,
    PriceSpread,
    Question,
    WordTables,
    by_role,
)

CLUE_RATE = 0.2  # AdaGrad's rate for the clues' accounts
MEMBERSHIP_RATE = 0.4  # and for those of the last two words' memberships
# Reading a page again pays only while the text has between so many words.
REREAD_FROM, REREAD_UNTIL = 28_000, 100_000
ROLE_PAIRS = 509  # pairs of roles are hashed to this many clues
GOLDEN = 0.618034  # the multiples of this fraction are spread evenly from 0 to 1


class LastWords(NamedTuple):
    """The different words that stand so many places before some tables."""

    memberships: Weights  # by word
    which: Indices  # by table

    @classmethod
    def at(cls, tables: WordTables, places: Indices) -> "LastWords":
        examples, which = uniques(tables.symbols[places], tables.symbols.max() + 1)
        numbers, endings = tables.numbers[places], tables.endings[places]
        classes = tables.knowledge.classes
        return cls(classes.memberships_of(numbers[examples], endings[examples]), which)

    def sums(self, accounts: Weights) -> Weights:
        """(tables, roles): a row of accounts for each role, weighted by membership."""
        return gather(product(self.memberships, accounts), self.which)

    def credits(self, gains: Weights) -> Weights:
        """The other way round: what the tables' gains add to each row of accounts."""
        _, by_word = sums_by(self.which, len(self.memberships), gains)
        return product(self.memberships.T.copy(), by_word)


class Analysis(NamedTuple):
    tables: WordTables
    rows: Indices  # of the clues that show
    last_words: tuple[LastWords, LastWords]  # one place back, and two
    odds: Weights


class RoleAnalyst(FormulaBettor[Analysis]):
    """It believes by (10). Its odds are left on the tables for other bettors too."""

    kind, switch = "analyst", "analyst"
    label = BettorKind(
        "Analyst",
        "Goes by words that keep the same company.",
        "analyst",
        by_likeness=True,
    )

    def __init__(self, knowledge: Knowledge, looks: tuple[int, ...]) -> None:
        super().__init__(knowledge, looks)
        self._classes, roles = knowledge.classes, knowledge.classes.size
        clues = {
            "word 1": FAMILIAR,
            "word 2": FAMILIAR,
            "role 1": roles,
            "role 3": roles,
            "roles 1 and 2": ROLE_PAIRS,
            "quotation": 16,
            "clause": (self._classes.first_shared + 1) * GRADES,
            "sentence": GRADES,
            "sentence opener": roles,
        } | ({"ending": ENDINGS} if knowledge.settings.endings else {})
        self._by_clue = OddsMixer(clues, roles, CLUE_RATE)
        self._by_membership = AdaGrad(2 * roles, roles, MEMBERSHIP_RATE, INERTIA)

    @property
    def clues(self) -> dict[str, int]:
        return {"role 1": self.knowledge.classes.size}

    def look(self, tables: WordTables) -> Analysis:
        tables.clues |= self._sentence_clues(tables)
        rows = self._by_clue.rows(tables.clues)
        # Both factors are on a grid, so the product is exact in any order of adding.
        accounts: Weights = np.rint(self._by_membership.values * 256)
        accounts /= 256
        one, two = (LastWords.at(tables, places) for places in tables.back[:2])
        roles = self._classes.size
        more = one.sums(accounts[:roles]) + two.sums(accounts[roles:])
        tables.odds = odds = self._by_clue.odds(rows, more)
        return Analysis(tables, rows, (one, two), odds)

    def _sentence_clues(self, tables: WordTables) -> dict[str, Indices]:
        at, last, roles = tables.at, tables.back[0], tables.roles
        one, two, three = roles[tables.back[:3]]
        quotes = tables.has(QUOTE)
        mark, stop = tables.latest(tables.has(MARK)), tables.latest(tables.has(STOP))
        # Quotation marks may not pair up on a page, but what stood before one hints at
        # whether it opens or closes.
        quote, counted = tables.latest(quotes), np.cumsum(quotes, dtype=np.intp)
        odd = (counted[last] - counted[tables.top]) & 1
        before = (tables.shapes[quote - 1] & (MARK | STOP)) * (quote > tables.top)
        clause = np.minimum(roles[mark], self._classes.first_shared)
        return {
            "role 1": one,
            "role 3": three,
            "roles 1 and 2": (one * self._classes.size + two) % ROLE_PAIRS,
            "quotation": 4 * before + 2 * odd + (mark == last),
            "clause": clause * GRADES + grade(at - mark),
            "sentence": grade(at - stop),
            "sentence opener": roles[np.minimum(stop + 1, last)] * (stop < last),
            "ending": tables.endings[last],
        }

    def beliefs(self, view: Analysis, question: Question) -> Floats:
        question.fallback = by_role(view.odds[question.tables], question.parts)
        return question.fallback

    def spread(self, view: Analysis, shares: Floats, prices: PriceSpread) -> None:
        prices.on_roles += (shares + prices.on_fallback)[:, None] * view.odds
        prices.on_fallback[:] = 0

    def examples(self, tables: WordTables) -> Indices:
        """The commonest words of the likeliest role."""
        likeliest: Indices = tables.odds.argmax(axis=1)
        return self._classes.examples[likeliest]

    def learn(self, view: Analysis, shares: Floats, outcome: PageOutcome) -> None:
        """Learn this page, and perhaps an earlier one, since roles have moved on."""
        self._settle(view, outcome.question.symbols == 0)
        if REREAD_FROM < len(self.knowledge.text) < REREAD_UNTIL:
            earlier = self.knowledge.pages
            symbols, new = self.knowledge.page(int(earlier * (earlier * GOLDEN % 1)))
            shapes, at = self.knowledge.shapes[symbols], np.arange(1, len(symbols))
            self._settle(
                self.look(WordTables(self.knowledge, symbols, shapes, at)), new
            )

    def _settle(self, view: Analysis, new: Mask) -> None:
        """Pay each role by (8), as a bettor whose belief is the word's part in it."""
        memberships = view.tables.memberships[np.where(new, 0, view.tables.at)]
        beliefs = memberships * self._classes.per_count
        prices = np.einsum("ij,ij->i", view.odds, beliefs)[:, None]
        gains = gain(view.odds, beliefs, prices)
        self._by_clue.learn(view.rows, gains)
        credits = np.vstack([each.credits(gains) for each in view.last_words])
        self._by_membership.step(slice(None), credits)

    def state(self) -> State:
        clues, memberships = self._by_clue.state(), self._by_membership.state()
        return joined({"clues": clues, "memberships": memberships})

    def restore(self, state: State) -> None:
        self._by_clue.restore(part_of(state, "clues"))
        self._by_membership.restore(part_of(state, "memberships"))

    @property
    def bytes(self) -> int:
        return self._by_clue.bytes + self._by_membership.bytes
