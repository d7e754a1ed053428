"""Two bettors who favour the words of the page so far, even ones never read before."""

import numpy as np

from agora.core.arrays import Floats
from agora.reformed.bettor import BettorKind, FormulaBettor
from agora.reformed.equations import analyst_belief, page_odds
from agora.reformed.tables import PriceSpread, Question, WordTables, by_role


class ThisPage(FormulaBettor[WordTables]):
    """It shares out the odds of each role among the role's words, by (12)."""

    kind, switch = "page", "recent"
    label = BettorKind(
        "This page", "Favours the words that this page has used.", "page"
    )
    within: int | None = None  # the words that it remembers, if not the whole page

    def beliefs(self, view: WordTables, question: Question) -> Floats:
        odds = page_odds(view.odds, view.kin(self.within))[question.tables]
        said = view.phrases(1).before(question.at, question.symbols, self.within)
        said[question.symbols == 0] = 0  # the top of the page is no word
        mentioned = said.astype(np.float32)[:, None] * question.memberships
        return by_role(odds, mentioned + question.parts)

    def spread(self, view: WordTables, shares: Floats, prices: PriceSpread) -> None:
        odds = page_odds(view.odds, view.kin(self.within))
        prices.on_roles += shares[:, None] * odds
        for table, (at, top) in enumerate(zip(view.at, view.top, strict=True)):
            places = slice(max(top + 1, at - (self.within or at)), at)
            each = analyst_belief(odds[table], view.memberships[places].T)
            np.add.at(prices.prices[table], view.symbols[places], shares[table] * each)


class Lately(ThisPage):
    kind = "lately"
    label = BettorKind("Lately", "Favours the words of the last few lines.", "lately")
    within = 50
