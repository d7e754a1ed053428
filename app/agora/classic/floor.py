"""The classic floor: it settles words one at a time, and prices frozen text as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agora.arrays import Floats, Indices
from agora.classic.analyst import Analyst
from agora.classic.equations import cost
from agora.classic.family import family_tree
from agora.classic.frozen import Round, price_tables
from agora.classic.ledger import ClassicLedger
from agora.classic.maker import Maker, Speller
from agora.classic.settlement import settle
from agora.classic.sleep import sleep
from agora.classic.state import restore, state_of
from agora.classic.traders import Traders
from agora.floor import Quote, Seat
from agora.records import RECALLED, Bet, Census, Context, Settlement, Sleep, Tree
from agora.roles import Roles
from agora.settings import Settings
from agora.sheet import Sheet
from agora.vocabulary import NO_WORD, Vocabulary


class ClassicFloor:
    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        self.settings, self.vocabulary = settings, vocabulary
        self.speller = Speller(settings.letter_share)
        self.maker, self.traders = Maker(), Traders()
        self.analyst = Analyst(settings, vocabulary, self.maker, self.traders) if settings.analyst else None

    @property
    def roles(self) -> Roles | None:
        return self.analyst.roles if self.analyst else None

    @property
    def analyst_stake(self) -> float | None:
        return self.analyst.stake if self.analyst else None

    def settle(self, page: list[int], start: int, *, keep: bool) -> tuple[Floats, ClassicLedger | None]:
        return settle(self, page, start, keep=keep)

    def turn_page(self, page: list[int]) -> None:
        if self.analyst:
            self.analyst.turn_page(np.array(page, np.intp))

    def price(self, sheet: Sheet) -> Floats:
        numbers = sheet.spellings.numbers()
        stream = np.append(np.full(RECALLED, NO_WORD, np.intp), numbers[sheet.stream])
        history = [stream[RECALLED - k : -k] for k in range(1, RECALLED + 1)]
        prices, _ = price_tables(self, stream[RECALLED:], history)
        spelling = sheet.spellings.measure(self.speller) * (numbers == NO_WORD)
        costs: Floats = cost(prices) + spelling[sheet.stream]
        return costs[sheet.at]

    def quote(self, context: Sequence[str]) -> Quote:
        prices, rounds = self._after(context, np.arange(len(self.vocabulary)))
        seats = [
            Seat(each.kind, self._went_by(each, context), float(each.stakes[0]), each.beliefs)
            for each in rounds
        ]
        return Quote(prices, seats)

    def explain(self, context: Sequence[str], word: str) -> Settlement:
        words = np.array(self.vocabulary.find([word]), np.intp)
        prices, rounds = self._after(context, words)
        stakes, price = sum(float(each.stakes[0]) for each in rounds), float(prices[0])
        bets = tuple(
            Bet(each.kind, self._went_by(each, context), float(each.beliefs[0]), stake, stake / stakes)
            for each in rounds
            for stake in [float(each.stakes[0])]
        )
        spelling = 0.0 if word in self.vocabulary else self.speller(word)
        return Settlement(
            word, tuple(context[-RECALLED:]), bets, price, spelling, float(cost(price)) + spelling
        )

    def tree(self, context: list[int], depth: int, width: int) -> Tree | None:
        tree = family_tree(self.traders, self.maker, self.vocabulary, context, depth, width)
        return replace(tree, stake=self.settings.maker_stake) if tree and not context else tree

    def sleep(self) -> Sleep:
        report = sleep(self.traders, self.vocabulary, self.settings.min_trust, self.maker.read)
        if self.analyst:
            self.analyst.consult(slice(None))
        return report

    def census(self) -> Census:
        return self.traders.census()

    def state(self) -> dict[str, NDArray[Any]]:
        return state_of(self)

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        restore(self, state)

    def _after(self, context: Sequence[str], words: Indices) -> tuple[Floats, list[Round]]:
        """Price several words at one and the same table."""
        recalled = ([NO_WORD] * RECALLED + self.vocabulary.find(context[-RECALLED:]))[-RECALLED:]
        return price_tables(self, words, [np.full(len(words), word, np.intp) for word in reversed(recalled)])

    def _went_by(self, bets: Round, context: Sequence[str]) -> Context:
        if bets.kind == "analyst" and self.analyst:
            analogues = self.analyst.analogues[self.vocabulary.find(context[-1:])[0]]
            return self.vocabulary.spell(analogues[analogues != NO_WORD].tolist())
        return tuple(context[len(context) - bets.depth :])
