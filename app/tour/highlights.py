"""A few well-predicted passages from the length of a run, for the opening to play."""

from collections.abc import Container, Generator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from agora import Market, Run, Settings
from agora.core.progress import Progress, finish
from agora.display.table import BettingTable, quoted_table
from agora.exam import as_bytes, deflate_bits
from agora.pages import Page

MOST_PAGES = 150  # of a long book, only the first are read
# The parts of the run, as fractions of it, that each give one passage.
STRETCHES = ((0.1, 0.22), (0.3, 0.45), (0.52, 0.7), (0.78, 1.0))
PLAYED = 3  # words of a passage that play, and
KEPT = 10  # words of it whose tables the reader can hold
LEAD_IN = 5  # words shown before those


@dataclass(frozen=True)
class Highlight:
    """A passage of a page that the market was about to read."""

    pages_read: int
    words: Sequence[str]
    costs: Sequence[float]
    tables: Sequence[BettingTable]  # of the last few words
    coming: Sequence[str]  # the words after the passage


@dataclass(frozen=True)
class Highlights:
    passages: Sequence[Highlight]
    curve: Sequence[float]  # the exam's bits a word, after each page
    deflate: float


def find_highlights(
    pages: Sequence[Page], settings: Settings
) -> Generator[Progress, None, Highlights]:
    """Have a new market read a book, and keep the best passage of each stretch."""
    yield Progress("Reading", 0)
    run = Run(list(chain.from_iterable(pages[:MOST_PAGES])), settings, record=False)
    total = len(run.shelf.unread)
    best: dict[int, tuple[float, Highlight]] = {}
    while not run.done:
        read = len(run.curve)
        # A word opens the page. It is the only one of the page that has been learned.
        run.step(1)
        for at, (start, end) in enumerate(STRETCHES):
            first = min(max(int(start * total), 1), total - 1)
            if run.reading and first <= read <= max(end * total, first):
                page = run.reading.words
                costs = run.market.price_pages([page]).tolist()
                earlier = (passage for each, (_, passage) in best.items() if each != at)
                played = {word for each in earlier for word in each.words[-PLAYED:]}
                appeal, last = _best_ending(page, costs, played)
                if at not in best or appeal > best[at][0]:
                    best[at] = appeal, _highlight(run.market, read, page, costs, last)
                yield Progress("Reading", read / total)
        if run.reading:
            finish(run.stepping(sit=True))
        yield Progress("Reading", read / total)
    exam = run.exam.running
    return Highlights(
        [passage for _, (_, passage) in sorted(best.items())],
        [report.exam_bits_per_word for report in run.curve],
        deflate_bits(as_bytes(exam)) / sum(map(len, exam)),
    )


def _best_ending(
    page: Page, costs: Sequence[float], played: Container[str]
) -> tuple[float, int]:
    """How good the best few words of a page are to play, and where they end.

    They should be cheap, be words and not marks, and not have been `played` already.
    """
    spoken = np.array([word[0].isalnum() for word in page])
    stale = np.array([len(word) > 3 and word in played for word in page])
    # A word that is next to certain makes as dull a table as one that nobody backs.
    appeal = 2 * spoken - 6 * stale - np.abs(np.array(costs) - 1)
    totals = np.convolve(appeal, [1.5] + [1] * (PLAYED - 1))[: len(page)]
    first = min(KEPT + LEAD_IN, len(page) - 1)
    last = first + int(totals[first:].argmax())
    return float(totals[last]), last


def _highlight(
    market: Market, read: int, page: Page, costs: Sequence[float], last: int
) -> Highlight:
    """The passage is priced as an exam would be, with learning off."""

    def table(at: int) -> BettingTable:
        settlement = market.explain(page[:at], page[at])
        return quoted_table(market.quote(page[:at]), page[:at], settlement)

    shown = slice(max(last + 1 - KEPT - LEAD_IN, 0), last + 1)
    tables = [table(at) for at in range(max(last + 1 - KEPT, 0), last + 1)]
    return Highlight(read, page[shown], costs[shown], tables, page[last + 1 : last + 9])
