"""The exam: sealed words, priced with learning off, and what deflate makes of them."""

import zlib
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import cached_property
from itertools import chain

from agora.guests.accounts import accounts
from agora.guests.equations import Outcomes
from agora.guests.guests import FrozenOffers
from agora.market import Market
from agora.reading.repricing import repricer
from agora.records import Account
from agora.text.arguments import Page

# Sitting a long exam all through a long book would take time quadratic in its length.
# So past LONG_EXAM pages, the running exam is an even sample of them. The final exam is
# always whole.
LONG_EXAM, SAMPLED_PAGES = 36, 16
QUOTATION = 8  # a page that shares this many words in a row with the exam unseals it


def as_bytes(pages: Iterable[Page]) -> bytes:
    """Words joined by spaces, which is what the compressors are given."""
    return " ".join(chain.from_iterable(pages)).encode()


def deflate_bits(data: bytes) -> int:
    """The size of some bytes after deflate, with no wrapper."""
    return 8 * len(zlib.compress(data, wbits=-zlib.MAX_WBITS))


class Exam:
    """`pages` is the whole exam, and `running` the part that is sat between pages."""

    def __init__(
        self, pages: Sequence[Page], market: Market, book: Sequence[Page]
    ) -> None:
        """The `repricer` also tastes the pages of the `book`, in the same pass."""
        self.pages, self.running, self._market = pages, pages, market
        self.words = sum(map(len, pages))
        self.sampled = len(pages) > LONG_EXAM
        if self.sampled:
            places = (at * len(pages) // SAMPLED_PAGES for at in range(SAMPLED_PAGES))
            self.running = [pages[place] for place in places]
        self.repricer = repricer(market, self.running, book)
        self._offers = FrozenOffers(market.guests, self.running)

    def sit(self) -> float:
        """Bits per word on the running exam."""
        return float(self._offers.costs(self.repricer.exam_costs()).mean())

    def final_bits(self, *, keep_learning: bool = False) -> float:
        """Bits for the whole exam. With `keep_learning`, a throwaway copy learns it."""
        if not keep_learning and self.sampled:
            return float(self._market.price_pages(self.pages).sum())
        if not keep_learning:
            return self.sit() * self.words
        learner, bits = deepcopy(self._market), 0.0
        for page in self.pages:
            learner.turn_page()
            bits += float(learner.learn(page).sum())
        return bits

    def final(
        self, *, keep_learning: bool = False
    ) -> tuple[float, tuple[Account, ...]]:
        """`final_bits` and the guests' accounts, for which they are asked only once."""
        market, guests = self._market, self._market.guests
        if keep_learning or not guests:
            bits = self.final_bits(keep_learning=keep_learning)
            return bits, market.accounts_on(self.pages)
        if self.sampled:
            offers = FrozenOffers(guests, self.pages).offers()
            house = market.house_costs(self.pages)
        else:
            offers, house = self._offers.offers(), self.repricer.exam_costs()
        bits = float(Outcomes(offers, house).costs(guests.stakes).sum())
        return bits, accounts(guests, self.pages, offers, house)

    def is_quoted_by(self, page: Page) -> bool:
        return not self._quotations.isdisjoint(_runs(page))

    @cached_property
    def _quotations(self) -> set[tuple[str, ...]]:
        return set(chain.from_iterable(map(_runs, self.pages)))


def _runs(page: Page) -> Iterable[tuple[str, ...]]:
    return zip(*(page[shift:] for shift in range(QUOTATION)), strict=False)
