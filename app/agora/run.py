"""A run: a market chooses a book's pages, reads them, and sits the exam as it goes."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from agora.betting.settlements import Settlements
from agora.core.errors import AgoraError, instance, whole_number
from agora.core.progress import Progress, Work, finish, progress_bar
from agora.core.settings import Settings
from agora.core.showing import Shown, brief, counted
from agora.core.tables import Rows, Tabular
from agora.exam import Exam, as_bytes, deflate_bits
from agora.guests.guests import Bettors
from agora.market import Market
from agora.pages import Book, Page, Text, cut_pages
from agora.reading.curiosity import Choice
from agora.reading.milestones import milestone
from agora.reading.noise import noise_page
from agora.reading.shelf import Shelf
from agora.records import Account
from agora.text.arguments import as_document

MOST_PLANTED = 10_000  # pages of noise in one call


@dataclass
class Reading:
    """One page, while it is being read and afterwards."""

    page: int
    words: Page
    choice: Choice | None  # None for a page that jumped the queue
    settlements: Settlements | None  # kept only if the run is recording
    costs: list[float] = field(default_factory=list)  # of the words read so far

    def __repr__(self) -> str:
        words = f"{len(self.costs):,} of {counted(len(self.words), 'word')}"
        return brief(self, f"page {self.page}, {words}")


@dataclass(frozen=True)
class PageReport:
    """A point of the learning curve."""

    page: int
    origin: str  # "book", "added" or "planted"
    words_read: int
    page_bits_per_word: float
    exam_bits_per_word: float  # at the latest sitting
    traders: int
    bytes: int
    analyst_stake: float | None
    exam_sealed: bool  # False once an added page has quoted the exam
    exam_sat: bool = True  # whether that sitting came after this very page

    def __repr__(self) -> str:
        exam = f"{self.exam_bits_per_word:.2f} bits a word on the exam"
        read = counted(self.words_read, "word")
        return brief(self, f"page {self.page}, {read} read, {exam}")


class Curve(tuple[PageReport, ...], Tabular):
    """A learning curve: the report of each page, in the order of reading."""

    def rows(self) -> Rows:
        return list(map(asdict, self))

    def sittings(self) -> list[tuple[int, float]]:
        """The words read, and the exam's bits a word, each time that it was sat."""
        sat = (point for point in self if point.exam_sat)
        return [(point.words_read, point.exam_bits_per_word) for point in sat]

    def __repr__(self) -> str:
        return brief(self, counted(len(self), "page"))


@dataclass(frozen=True)
class Result(Shown, Tabular):
    """How a run ended. `agora read --json` has the same fields."""

    words_read: int
    exam_words: int
    exam_bits: float
    bits_per_word: float
    deflate_bits_per_word: float
    traders: int
    noise_pages: int
    curve: Curve
    accounts: tuple[Account, ...] = ()  # the guests', with learning off for the exam

    def rows(self) -> Rows:
        """The curve."""
        return self.curve.rows()

    def __repr__(self) -> str:
        bits = f"{self.bits_per_word:.2f} bits a word"
        deflate = f"deflate {self.deflate_bits_per_word:.2f}"
        read = counted(self.words_read, "word")
        return brief(self, f"{bits} ({deflate}), after {read}")


class Run(Tabular):
    """A market, a book, and how far the one has got through the other.

    >>> run = Run("To be, or not to be. " * 200, order="page")
    >>> result = run.finish()
    >>> result.bits_per_word < 1
    True
    """

    def __init__(
        self,
        /,
        text: Text,
        settings: Settings | None = None,
        *,
        exam: Text | None = None,
        market: Market | None = None,
        bettors: Bettors = (),
        record: bool = False,
        **changes: Any,
    ) -> None:
        """Read `text` with a new market, or go on with `market` under its own settings.

        `bettors` are seated as the market's guests. With `record`, every page's
        settlements and every choice's tastes are kept in `readings`.
        """
        if market is not None and (settings or changes):
            raise AgoraError("A market keeps the settings that it was made with.")
        if market is None:
            market = Market(settings, **changes)
        self.market = instance("market", market, Market, "Open it with agora.load.")
        self.settings = self.market.settings
        self.book = Book.cut(text, self.settings, exam)
        self.market.seat(bettors)
        self.pages = list(self.book.pages)  # then any that are added or planted
        self.exam = Exam(self.book.exam, self.market, self.pages)
        self.origins = ["book"] * len(self.pages)
        self.reading: Reading | None = None  # the open page
        self.readings: list[Reading] = []
        self.curve: list[PageReport] = []
        self.last_choice: Choice | None = None
        self._record, self._exam_sealed = record, True
        self._added: deque[int] = deque()
        self.market.turn_page()
        self.read_again()

    def __repr__(self) -> str:
        facts = f"{counted(len(self.curve), 'page')} read"
        facts += ", done" if self.done else f", {self._pages_left():,} to go"
        if self.curve:
            facts += f", {self.curve[-1].exam_bits_per_word:.2f} bits a word"
        return brief(self, facts)

    def rows(self) -> Rows:
        """The curve so far."""
        return Curve(self.curve).rows()

    @property
    def done(self) -> bool:
        """Whether there is nothing left that curiosity will read."""
        if self.reading or self._added:
            return False
        return self._only_noise or not self.shelf.unread

    @property
    def added_words(self) -> int:
        """Words on the added pages that still wait to be read."""
        return sum(len(self.pages[page]) for page in self._added)

    def step(self, words: int | None = None) -> PageReport | None:
        """Read this many words of the page, or by default all the rest of it.

        Gives the page's report if that finished it.
        """
        return finish(self.stepping(words))

    def stepping(
        self, words: int | None = None, *, sit: bool = False
    ) -> Work[PageReport | None]:
        """`step` as a long job. If it is dropped, the next step goes on from there.

        With `sit`, the exam follows the page even if no milestone calls for it.
        """
        if words is not None:
            whole_number("words", words, least=1)
        if not (self.reading or self._added or self.done):
            yield from self.shelf.tasting(self.market.words_read)
        if not (reading := self.reading or self._open_page()):
            yield from self.catching_up()  # in case only noise was left
            return None
        start = len(reading.costs)
        more = reading.words[start : None if words is None else start + words]
        reading.costs += self.market.learn(more, reading.settlements).tolist()
        if len(reading.costs) < len(reading.words):
            return None
        self.market.turn_page()
        if sit := sit or self._exam_is_due(reading):
            if more and not self.market.caches_batches:  # the exam will be slow
                yield Progress("Reading", 1)
            yield from self.exam.repricer.sitting()
        return self._close_page(reading, sit=sit)

    def catching_up(self) -> Work[None]:
        """Close a page whose words are all read, and sit the exam if the curve's last
        point is from before. It is for when a reader stops to look.
        """
        if self.reading and len(self.reading.costs) == len(self.reading.words):
            yield from self.stepping(sit=True)
        elif self.curve and not self.curve[-1].exam_sat:
            yield from self.exam.repricer.sitting()
            last, bits = self.curve[-1], self.exam.sit()
            self.curve[-1] = replace(last, exam_bits_per_word=bits, exam_sat=True)

    def __iter__(self) -> Iterator[PageReport]:
        """Read to the end, giving each page's report."""
        while not self.done:
            if report := self.step():
                yield report

    def finish(self, *, keep_learning: bool = False, progress: bool = False) -> Result:
        """Read to the end, and sit the whole exam. `progress` draws a bar meanwhile."""
        with progress_bar(progress) as show:
            for read, _ in enumerate(self, 1):
                show(Progress("Reading", read / (read + self._pages_left())))
            bits, accounts = self.exam.final(keep_learning=keep_learning)
        words = self.exam.words
        return Result(
            words_read=self.market.words_read,
            exam_words=words,
            exam_bits=bits,
            bits_per_word=bits / words,
            deflate_bits_per_word=deflate_bits(as_bytes(self.exam.pages)) / words,
            traders=self.market.census().traders,
            noise_pages=len(self.shelf.noise),
            curve=Curve(self.curve),
            accounts=accounts,
        )

    def add(self, text: Text) -> range:
        """Have a text read next, whatever it tastes like. Gives its page numbers."""
        if not (words := as_document(text)):
            raise AgoraError("The text has no words in it.")
        numbers = self._append(cut_pages(words, self.settings.page_words), "added")
        self._added.extend(numbers)
        return numbers

    def plant_noise(self, pages: int = 5, letters: tuple[int, int] = (3, 9)) -> range:
        """Put pages of random words among the unread ones. Gives their page numbers."""
        whole_number("pages", pages, most=MOST_PLANTED)
        if not (isinstance(letters, Sequence) and len(letters) == 2):
            raise AgoraError("letters must be the fewest and the most, as in (3, 9).")
        fewest = whole_number("letters", letters[0], least=1, most=100)
        whole_number("the most letters", letters[1], least=fewest, most=100)
        first = self.origins.count("planted")
        noise = [
            noise_page(seed, self.settings.page_words, letters)
            for seed in range(first, first + pages)
        ]
        numbers = self._append(noise, "planted")
        self.shelf.unread.extend(numbers)
        self._only_noise = False
        return numbers

    def read_again(self) -> None:
        """Put the book and any planted pages back on the shelf, for another pass."""
        planted = (at for at, origin in enumerate(self.origins) if origin == "planted")
        unread = [*self.book.unsealed, *planted]
        self.shelf = Shelf(self.pages, unread, self.exam.repricer, self.settings)
        self._only_noise = False

    def statuses(self) -> list[str]:
        """For each page: "unread", "reading", "read", "sealed" or "noise"."""
        special = dict.fromkeys([*self.shelf.unread, *self._added], "unread")
        special |= dict.fromkeys(self.shelf.noise, "noise")
        special |= dict.fromkeys(self.book.sealed, "sealed")
        if self.reading:
            special[self.reading.page] = "reading"
        return [special.get(page, "read") for page in range(len(self.pages))]

    def _pages_left(self) -> int:
        return len(self.shelf.unread) + len(self._added) + bool(self.reading)

    def _append(self, pages: Sequence[Page], origin: str) -> range:
        self.pages += pages
        self.origins += [origin] * len(pages)
        return range(len(self.pages) - len(pages), len(self.pages))

    def _open_page(self) -> Reading | None:
        choice = None
        if self._added:
            page = self._added.popleft()
            self._exam_sealed &= not self.exam.is_quoted_by(self.pages[page])
        elif self.done or not (choice := self.shelf.choose(self.market.words_read)):
            return None
        else:
            self.last_choice = choice
            if choice.page is None:
                self._only_noise = True
                return None
            page = choice.page
        self.reading = Reading(
            page, self.pages[page], choice, Settlements() if self._record else None
        )
        if self._record:
            self.readings.append(self.reading)
        return self.reading

    def _exam_is_due(self, reading: Reading) -> bool:
        """Besides milestones, it follows the first, the last and any added page. It is
        sat on both sides of a sleep, to show what that cost.
        """
        if not (self.exam.repricer.at_milestones and self.curve and self.shelf.unread):
            return True
        before, now = self.curve[-1].words_read, self.market.words_read
        sleep = self.settings.next_sleep(before)
        near_sleep = sleep is not None and sleep <= now + 2 * self.settings.page_words
        return near_sleep or not reading.choice or milestone(now) > before

    def _close_page(self, reading: Reading, *, sit: bool) -> PageReport:
        bits = self.exam.sit() if sit else self.curve[-1].exam_bits_per_word
        census = self.market.census()
        report = PageReport(
            page=reading.page,
            origin=self.origins[reading.page],
            words_read=self.market.words_read,
            page_bits_per_word=sum(reading.costs) / len(reading.costs),
            exam_bits_per_word=bits,
            traders=census.traders,
            bytes=census.bytes,
            analyst_stake=self.market.rules.analyst_stake,
            exam_sealed=self._exam_sealed,
            exam_sat=sit,
        )
        self.curve.append(report)
        self.reading = None
        return report
