"""The pages that wait to be read, and which of them comes next."""

from collections import deque
from collections.abc import Iterable, Sequence

from agora.arrays import Floats
from agora.classic.maker import Speller
from agora.curiosity import Choice, Curiosity
from agora.market import Market
from agora.pages import Page

# Tasting every unread page at every choice would take time quadratic in a book's length.
# So a book of over LONG_BOOK unsealed pages offers only the next SHORTLIST of them at a time.
LONG_BOOK, SHORTLIST = 150, 48


class Shelf:
    def __init__(self, pages: Sequence[Page], unread: Iterable[int], market: Market) -> None:
        self._pages, self._market = pages, market
        self.unread = deque(unread)
        self.noise: set[int] = set()  # the unread pages that were noise when they were last tasted
        self._long = len(self.unread) > LONG_BOOK
        self.curiosity = Curiosity(market.settings)
        self._tasters = market.sheet([])

    def choose(self) -> Choice | None:
        """Take a page off the shelf. None if it is empty; a choice of no page if only noise is left."""
        if not self.unread:
            return None
        if self._market.settings.order == "page":
            return Choice(self.unread.popleft(), {})
        size = SHORTLIST if self._long else len(self.unread)
        for _ in range(0, len(self.unread), size):
            offered = [self.unread.popleft() for _ in range(min(size, len(self.unread)))]
            choice = self.curiosity.choose(*self._taste(offered))
            self.noise.difference_update(offered)
            self.noise.update(choice.noise)
            # Noise goes to the back, so that it cannot fill a long book's shortlist.
            self.unread.extend(choice.noise)
            self.unread.extendleft(p for p in reversed(offered) if p != choice.page and p not in self.noise)
            if choice.page is not None:
                break
        return choice

    def _taste(self, offered: list[int]) -> tuple[dict[int, float], dict[int, float] | None]:
        """Each page's taste and, for a wary guard, the bits a word of spelling it blind."""
        if len(self._tasters.lengths) <= max(offered):
            self._tasters = self._market.sheet(
                [page[: self._market.settings.taste_words] for page in self._pages]
            )
        sheet, settings = self._tasters.pick(offered), self._market.settings

        def by_page(bits: Floats) -> dict[int, float]:
            return dict(zip(offered, sheet.page_means(bits).tolist(), strict=True))

        tastes = by_page(self._market.floor.price(sheet))
        if not (settings.rules == "reformed" and settings.guard and settings.wary_guard):
            return tastes, None
        return tastes, by_page(
            sheet.spellings.measure(Speller(settings.letter_share))[sheet.stream[sheet.at]]
        )
