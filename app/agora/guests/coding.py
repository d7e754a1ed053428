"""The guests' part in the prices that a range coder is given.

A coder says "a new word" and then spells it. So what guests put on unread words goes on
that first symbol, and then sways the price of each letter.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from agora.betting.equations import Bets, shares
from agora.betting.spelling import END
from agora.core.arrays import Floats
from agora.guests.equations import guest_belief, price_with_guests
from agora.guests.guests import Guests
from agora.text.arguments import Page
from agora.text.vocabulary import NO_WORD, Vocabulary


@dataclass
class UnreadBacking:
    """The parts of a price that still agree with the letters spelled so far."""

    on_speller: float  # what goes by the house's speller
    on_words: dict[bytes, float]  # guests' backing, by each word's remaining letters

    def letter_prices(self, speller: Floats) -> Floats:
        prices = self.on_speller * speller
        for rest, backing in self.on_words.items():
            prices[rest[0] if rest else END] += backing
        return prices / (self.on_speller + sum(self.on_words.values()))

    def after(self, letter: int, speller: Floats) -> "UnreadBacking | None":
        """What is left once a letter is known. None if it is only the speller's."""
        words = self.on_words.items()
        left = {rest[1:]: each for rest, each in words if rest and rest[0] == letter}
        return UnreadBacking(self.on_speller * speller[letter], left) if left else None


def word_prices(
    house: Floats, guests: Guests, page: Page, names: Vocabulary
) -> tuple[Floats, UnreadBacking | None]:
    """The price of every word after a page, and any backing of unread words."""
    bets = guests.bets(page)
    weights = shares(np.array([[1.0], *([guest.stake] for guest in bets)]))[1:, 0]
    seated, on_words = [], defaultdict[bytes, float](float)
    for (guest, bet), weight in zip(bets.items(), weights.tolist(), strict=True):
        own = np.zeros(len(house))
        for (word, share), number in zip(bet.items(), names.find(bet), strict=True):
            if number != NO_WORD and number < len(house) and house[number]:
                own[number] += share
            elif share:
                own[NO_WORD] += share
                on_words[word.encode()] += weight * share
        seated.append(Bets(guest.stake, guest_belief(own, min(own.sum(), 1.0), house)))
    prices = price_with_guests(house, seated)
    if not on_words:
        return prices, None
    on_speller = prices[NO_WORD] - sum(on_words.values())
    return prices, UnreadBacking(max(on_speller, 1e-300), dict(on_words))
