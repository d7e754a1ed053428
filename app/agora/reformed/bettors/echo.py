"""The echoes, who back what followed the last word, or two, earlier on the page."""

from typing import NamedTuple

import numpy as np

from agora.core.arrays import Floats, Indices, Mask
from agora.reformed.bettor import BettorKind, FormulaBettor
from agora.reformed.mixing import GRADES, grade
from agora.reformed.tables import PriceSpread, Question, WordTables


class Echoes(NamedTuple):
    tables: WordTables
    heard: Indices  # n: how often each table's context has come before on its page


class Echo(FormulaBettor[Echoes]):
    """β(w) = c(w) / n, counting on this page alone."""

    kind, switch = "echo", "recent"
    label = BettorKind(
        "Echo", "Backs what followed the same words earlier on this page.", "echo"
    )
    seats = (1,), (1, 2)

    @property
    def clues(self) -> dict[str, int]:
        return {self.name: GRADES}

    def look(self, tables: WordTables) -> Echoes:
        heard = tables.phrases(len(self.looks)).repeats[tables.at - 1]
        tables.clues[self.name] = grade(heard)
        return Echoes(tables, heard)

    def seated(self, view: Echoes) -> Mask:
        return view.heard > 0

    def beliefs(self, view: Echoes, question: Question) -> Floats:
        sequels = view.tables.phrases(len(self.looks) + 1)
        echoed = sequels.before(question.at, question.symbols)
        return echoed / np.maximum(view.heard, 1)[question.tables]

    def spread(self, view: Echoes, shares: Floats, prices: PriceSpread) -> None:
        tables, places = prices.tables.earlier()
        contexts = view.tables.phrases(len(self.looks)).firsts
        same = contexts[places - 1] == contexts[prices.tables.at - 1][tables]
        tables, symbols = tables[same], prices.tables.symbols[places[same]]
        prices.add(tables, symbols, shares[tables] / view.heard[tables])
