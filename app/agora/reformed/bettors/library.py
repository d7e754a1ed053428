"""The library: earlier contexts vote for the word that followed them, by nearness.

It is the pond's library with words for characters, and word vectors for a reservoir.
"""

from typing import NamedTuple, Self

import numpy as np

from agora.core.arrays import Floats, Indices
from agora.core.checks import State
from agora.core.mixer import Weights
from agora.reformed.bettor import BettorKind, FormulaBettor
from agora.reformed.drawers import WordDrawers
from agora.reformed.equations import votes
from agora.reformed.knowledge import Knowledge
from agora.reformed.tables import PriceSpread, Question, WordTables

VOTERS = 256  # the nearest keys of the drawer
# The stakes go by which of these the nearest key's cosine is above.
NEARNESS = np.linspace(0.6, 0.95, 8)


class Voters(NamedTuple):
    """The nearest earlier contexts. Both arrays are (tables, voters)."""

    words: Indices  # that followed them
    votes: Weights


class WordLibrary(FormulaBettor[Voters | None]):
    """It believes by (16), once the readout has learned which features matter."""

    kind, switch = "library", "library"
    label = BettorKind(
        "Library", "Backs the words that followed the most similar contexts.", "pond"
    )

    @classmethod
    def for_market(cls, knowledge: Knowledge) -> list[Self]:
        settings = knowledge.settings
        on = settings.analyst and settings.readout
        return super().for_market(knowledge) if on else []

    def __init__(self, knowledge: Knowledge, looks: tuple[int, ...]) -> None:
        super().__init__(knowledge, looks)
        self._drawers = WordDrawers(knowledge)

    @property
    def clues(self) -> dict[str, int]:
        return {"nearness": len(NEARNESS) + 1}

    def look(self, tables: WordTables) -> Voters | None:
        if not self._drawers.in_use:
            tables.clues["nearness"] = np.zeros(len(tables), np.intp)
            return None
        words, cosines = self._drawers.nearest(tables.features, VOTERS)
        tables.clues["nearness"] = NEARNESS.searchsorted(cosines.max(axis=1))
        return Voters(words, votes(cosines))

    def seated(self, view: Voters | None) -> bool:
        return view is not None

    def beliefs(self, view: Voters | None, question: Question) -> Floats:
        beliefs = np.zeros(len(question.symbols))
        if view:
            (asked,) = np.isin(question.symbols, view.words, kind="table").nonzero()
            tables = np.arange(len(view.words))[question.tables][asked]
            for_it = view.words[tables] == question.symbols[asked, None]
            beliefs[asked] = np.einsum("ij,ij->i", view.votes[tables], for_it)
        return beliefs

    def spread(self, view: Voters | None, shares: Floats, prices: PriceSpread) -> None:
        if view:
            tables = np.repeat(np.arange(len(shares)), VOTERS)
            prices.add(tables, view.words.ravel(), shares[tables] * view.votes.ravel())

    def after_page(self) -> None:
        self._drawers.keep_up()

    def state(self) -> State:
        return self._drawers.state()

    def restore(self, state: State) -> None:
        self._drawers.restore(state)

    @property
    def bytes(self) -> int:
        return self._drawers.bytes
