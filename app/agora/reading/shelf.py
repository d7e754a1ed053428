"""The pages that wait to be read, and which of them comes next."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import islice

from agora.core.progress import Work
from agora.core.settings import Settings
from agora.reading.curiosity import Choice, Curiosity
from agora.reading.milestones import milestone
from agora.reading.noise import is_noise
from agora.reading.repricing import SPARE, Repricer
from agora.text.arguments import Page

# Tasting every unread page at every choice would take time quadratic in a book's
# length. So a book of over LONG_BOOK pages offers only SHORTLIST of them at a time.
LONG_BOOK, SHORTLIST = 150, 48


class Shelf:
    """`unread` has the numbers of the waiting pages. It includes those in `noise`."""

    def __init__(
        self,
        pages: Sequence[Page],
        unread: Iterable[int],
        repricer: Repricer,
        settings: Settings,
    ) -> None:
        self._pages, self._repricer, self._settings = pages, repricer, settings
        self.unread = deque(unread)
        self.noise: set[int] = set()  # those refused when they were last on offer
        self.curiosity = Curiosity(settings)
        # With milestones: the tastes taken since one, and which one that was
        self.tastes: dict[int, float] = {}
        self.tasted_at = 0
        self._long = len(self.unread) > LONG_BOOK
        self._verdicts: dict[int, bool] = {}

    def tasting(self, words_read: int) -> Work[None]:
        """Do in slices what would make `choose` slow."""
        if self._settings.order != "page":
            yield from self._repricer.tasting(self._to_taste(words_read))

    def choose(self, words_read: int) -> Choice | None:
        """Take a page off the shelf, for a market that has read so many words.

        Gives None if the shelf is empty, and a choice of no page if only noise is left.
        """
        if not self.unread:
            return None
        if self._settings.order == "page":
            return Choice(self.unread.popleft(), {})
        for _ in range(0, len(self.unread), self._on_offer()):
            choice = self._offer(words_read)
            if choice.page is not None:
                break
        return choice

    def _on_offer(self) -> int:
        return min(SHORTLIST, len(self.unread)) if self._long else len(self.unread)

    def _to_taste(self, words_read: int) -> list[int]:
        """The pages on offer, less those tasted since the last milestone."""
        offered = list(islice(self.unread, self._on_offer()))
        if not self._repricer.at_milestones:
            return offered
        tasted = self.tastes if self.tasted_at == milestone(words_read) else {}
        if all(page in tasted for page in offered):
            return []
        near = islice(self.unread, len(offered) + SPARE)
        return [page for page in near if page not in tasted]

    def _offer(self, words_read: int) -> Choice:
        """Let curiosity choose among the pages at the front of the shelf."""
        due = self._to_taste(words_read)
        offered = [self.unread.popleft() for _ in range(self._on_offer())]
        tastes = self._repricer.tastes(due, next_up=self.unread)
        if self._repricer.at_milestones:
            if self.tasted_at != milestone(words_read):
                self.tastes, self.tasted_at = {}, milestone(words_read)
            self.tastes |= tastes
            tastes = {page: self.tastes[page] for page in offered}
        choice = self.curiosity.choose(tastes, self._is_noise)
        self.noise.difference_update(offered)
        self.noise.update(choice.noise)
        # Refused pages go to the back, so that they cannot fill a shortlist.
        refused = {*choice.noise, *choice.set_aside}
        waiting = [page for page in offered if page != choice.page]
        self.unread.extend(page for page in waiting if page in refused)
        self.unread.extendleft(page for page in waiting[::-1] if page not in refused)
        return choice

    def _is_noise(self, page: int) -> bool:
        if page not in self._verdicts:
            self._verdicts[page] = is_noise(self._pages[page])
        return self._verdicts[page]
