"""The reforms and the bettors by name, and a quick trial of any rules on a book."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from agora.core.progress import Progress
from agora.core.settings import Settings
from agora.market import PAGES_AT_ONCE, Market
from agora.pages import Book
from agora.reformed.bettor import BettorKind
from agora.reformed.bettors import REGISTERED
from agora.reformed.passage import is_mark


@dataclass(frozen=True)
class Reform:
    setting: str
    title: str
    explanation: str


# In the order of the waterfall.
REFORMS = (
    Reform(
        "escapes",
        "Ask the parent",
        "A trader who has not seen the word falls back on its parent's belief, and "
        "learns how often to.",
    ),
    Reform(
        "speller",
        "A speller that learns",
        "A second market bets on the letters of new words, and wastes nothing on "
        "words already known.",
    ),
    Reform(
        "recent",
        "Watch this page",
        "Four bettors back the words and phrases that this page has already used, "
        "even brand-new ones.",
    ),
    Reform(
        "evidence",
        "Stake by the evidence",
        "Each stake depends on how much every bettor at the table has seen, and on "
        "the last word.",
    ),
    Reform(
        "analyst",
        "An analyst of roles",
        "Words that keep the same company share a role, and the analyst bets on "
        "which role comes next.",
    ),
    Reform(
        "endings",
        "Word endings",
        "A word's last two letters hint at its role and at what follows it, even if "
        "it is new.",
    ),
    Reform(
        "skips",
        "Skip a word",
        "Three bettors leave a gap in their context, so one odd word does not blind "
        "them.",
    ),
    Reform(
        "match",
        "Quote an earlier passage",
        "One bettor backs what followed this phrase when it was last read. It pays "
        "only after a sleep.",
    ),
)
# These leave the price of a short book's exam alone.
HOUSE_REFORMS = (
    Reform(
        "readout",
        "A readout of word vectors",
        "After 200,000 words, one layer of weights bets by what the last words mean "
        "and what the page is about.",
    ),
    Reform(
        "library",
        "A library of contexts",
        "From 260,000 words to two million, the earlier contexts nearest to this one "
        "vote for the words that followed them. It needs the readout.",
    ),
    Reform(
        "light_sleep",
        "A lighter sleep",
        "Sleep takes only the traders who have seldom sat, and the match covers for "
        "them.",
    ),
)


# By `Bet.kind`. The classic rules have a maker, traders and an analyst.
BETTORS = {"guest": BettorKind("Guest", "A bettor of your own.", "guest")} | {
    bettor.kind: bettor.label for bettor in REGISTERED
}


def with_reforms(on: Collection[str], settings: Settings | None = None) -> Settings:
    """Reformed rules with these of REFORMS on, and the rest of them off."""
    switches = {reform.setting: False for reform in REFORMS} | dict.fromkeys(on, True)
    return (settings or Settings()).changed(rules="reformed", **switches)


@dataclass(frozen=True)
class Bill:
    """Where an exam's bits go. Each part is in bits per word of the whole exam."""

    spelling: float  # all that is paid for words that the market has never read
    known_words: float
    punctuation: float

    @property
    def bits_per_word(self) -> float:
        return self.spelling + self.known_words + self.punctuation


@dataclass(frozen=True)
class TrialStep(Progress):
    bill: Bill | None = None  # only the last step has one


def trial(book: Book, settings: Settings) -> Iterator[TrialStep]:
    """Read a book in page order and sit its exam once, under any rules."""
    market, parts = Market(settings), np.zeros(3)
    reading = book.unsealed.values()
    sittings = [
        book.exam[at : at + PAGES_AT_ONCE]
        for at in range(0, len(book.exam), PAGES_AT_ONCE)
    ]
    steps = len(reading) + len(sittings)
    for step, page in enumerate(reading):
        market.learn(page)
        market.turn_page()
        yield TrialStep("Reading", (step + 1) / steps)
    for step, pages in enumerate(sittings, len(reading)):
        kinds = [
            1 + is_mark(word) if word in market.vocabulary else 0
            for page in pages
            for word in page
        ]
        parts += np.bincount(kinds, market.price_pages(pages), 3)
        yield TrialStep("Sitting the exam", (step + 1) / steps)
    yield TrialStep(
        "Sitting the exam", 1, Bill(*(parts / sum(map(len, book.exam))).tolist())
    )
