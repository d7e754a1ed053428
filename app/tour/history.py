"""The table of any word that a run has read, with every belief as it stood then.

A settlement keeps only the beliefs in the word that came. But a market is
deterministic, so a second one that reads the same pages passes through the same states.
It also makes again the settlements that a snapshot of the run left out.
"""

from collections.abc import Generator, Iterator, Sequence
from copy import deepcopy
from itertools import pairwise

from agora import Market
from agora.betting.settlements import Settlements
from agora.core.progress import Progress
from agora.display.table import BettingTable, play
from tour.session import Session

Moment = tuple[int, int]  # one of a run's readings, and a word of it
BEHIND = 12  # tables made before the one that is wanted, so that going back is quick
MOST_KEPT = 200


class History:
    def __init__(self, session: Session) -> None:
        """If the market came from a file, it must not have read any more yet."""
        self._session, market = session, session.market
        opened = session.words_at_start > 0
        self._first = deepcopy(market) if opened else Market(market.settings)
        self.usable = self._first.words_read == session.words_at_start
        self.tables: dict[Moment, BettingTable] = {}
        # Two second markets: one waits at the top of a page while its copy goes down.
        self._top: tuple[int, Market] | None = None
        self._down: tuple[Moment, Market] | None = None

    def is_near(self, moment: Moment) -> bool:
        """Whether a table is only a few words on, and so takes no time to make."""
        if not self._down:
            return False
        (number, at), _ = self._down
        return number == moment[0] and 0 <= moment[1] - at < BEHIND

    def seek(self, moment: Moment) -> Iterator[Progress]:
        """Make the table of a moment and of a few before it. It may stop anywhere."""
        number, wanted = moment
        if not (self._down and (number, 0) <= self._down[0] <= moment):
            yield Progress("Reading again", 0)
            top = yield from self._top_of(number)
            if (reading := self._session.run.readings[number]).settlements is None:
                reading.settlements = Settlements()
                self._learn(deepcopy(top), reading.words, reading.settlements)
            self._down = (number, 0), deepcopy(top)
            yield Progress("Reading again", 1)
        (_, start), market = self._down
        words = self._session.run.readings[number].words
        first = max(start, wanted - BEHIND)
        self._learn(market, words[start:first])
        if len(self.tables) > MOST_KEPT:
            self.tables.clear()
        for at in range(first, wanted + 1):
            self._repeat_naps(market)
            self.tables[number, at] = play(market, words[at])
            self._down = (number, at + 1), market
            yield Progress("Reading again", 1)

    def _top_of(self, number: int) -> Generator[Progress, None, Market]:
        if not self._top or self._top[0] > number:
            self._top = 0, deepcopy(self._first)
        start, market = self._top
        for each in range(start, number):
            self._learn(market, self._session.run.readings[each].words)
            market.turn_page()
            self._top = each + 1, market
            yield Progress("Reading again", each / number)
        return market

    def _learn(
        self, market: Market, words: Sequence[str], record: Settlements | None = None
    ) -> None:
        """Learn some words, stopping wherever the reader asked for a sleep."""
        start = market.words_read
        requested_sleeps = {
            slept.sleep.words_read - start for slept in self._session.requested_sleeps
        }
        stops = sorted(
            {0, len(words), *(at for at in requested_sleeps if 0 < at < len(words))}
        )
        for begin, end in pairwise(stops):
            self._repeat_naps(market)
            market.learn(words[begin:end], record)

    def _repeat_naps(self, market: Market) -> None:
        """Sleep as the reader asked before the next word, which is about to be read."""
        for slept in self._session.requested_sleeps:
            if slept.sleep.words_read == market.words_read:
                market.sleep()
