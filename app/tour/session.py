"""The run that the figures show, and the journal that can make it again."""

import base64
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import agora
from agora import AgoraError, Run, Settings, saved
from agora.core.arrays import Floats
from agora.core.disk import MEGABYTE
from agora.core.progress import finish
from agora.display.numbers import counted
from agora.exam import as_bytes
from agora.pages import Page
from agora.pond.study import Study
from agora.records import Sleep
from tour.job import Job
from tour.link import Link, parse
from tour.offered import named
from tour.places import Place
from tour.stored import StoredItems

TEXT_LIMIT = 8 * MEGABYTE
MARKET_LIMIT = 400 * MEGABYTE  # unpacked
OWN_CREDIT = "Your own text. It stays on this machine."


@dataclass(frozen=True)
class Plan:
    """Everything that decides how a run starts."""

    link: Link
    book: str | None = None  # the key of the reader's book, if the corpus is OWN
    market: str | None = None  # the key of a saved market to go on with
    came_from: str | None = None  # the link that was open before that market was


@dataclass(frozen=True)
class RequestedSleep:
    """A sleep that the reader asked for, with the exam's bits per word around it."""

    sleep: Sleep
    exam_before: float
    exam_after: float


@dataclass(frozen=True, eq=False)
class Addition:
    pages: range
    costs_before: Floats


@dataclass
class PondWork:
    """The pond's study of this book, which several figures share."""

    study: Study | None = None
    job: Job | None = None
    declined: bool = False  # the reader cancelled it, or it cannot be done


class Session:
    def __init__(self, plan: Plan, stored_items: StoredItems) -> None:
        self.stored_items = stored_items
        if plan.book:
            book = stored_items[plan.book]
            self.title, self.credit, text = book.name, OWN_CREDIT, book.content
        else:
            corpus = agora.catalogue()[plan.link.corpus]
            self.title, self.credit = corpus.title, corpus.credit
            text = agora.corpus(corpus.name)
        if plan.market:
            kept = stored_items[plan.market]
            market = saved.from_bytes(
                base64.b64decode(kept.content), kept.name, MARKET_LIMIT
            )
        else:
            market = agora.Market(plan.link.settings)
        link = replace(
            plan.link, settings=market.settings, own_market=bool(plan.market)
        )
        self.plan, self.market = replace(plan, link=link), market
        self.run = Run(text, market=market, record=True)
        self.run.plant_noise(plan.link.noise)
        self.words_at_start = market.words_read
        self.reading_seconds = 0.0  # of computing, to get this far
        # Bits per word on the running exam and the whole one, from the browser.
        self.deflate: float | None = None
        self.whole_deflate: float | None = None
        self._whole_exam: tuple[object, float] = None, 0.0
        self.xz: float | None = None
        self.pond = PondWork()
        self.requested_sleeps: list[RequestedSleep] = []
        self.additions: dict[str, Addition] = {}
        self.destination: Place | None = None  # while it is going back to a place
        self._journal: list[tuple[int, str, str]] = []  # as in a Place

    @property
    def book(self) -> str:
        """The corpus's name, or the key of the reader's book."""
        return self.plan.book or self.plan.link.corpus

    @property
    def holds_own_text(self) -> bool:
        return bool(self.plan.book or self.plan.market or self.additions)

    @property
    def exam_leaked(self) -> bool:
        """Whether the market has read an added page that quotes the exam."""
        return any(not point.exam_sealed for point in self.run.curve[-1:])

    @property
    def started(self) -> bool:
        return bool(self.run.readings)

    @property
    def changes(self) -> tuple[int, int, bool]:
        """Differs whenever the figures might."""
        return self.market.words_read, len(self._journal), self.run.done

    @property
    def exam_bits(self) -> float | None:
        """Bits per word at the latest sitting of the running exam."""
        curve = self.run.curve
        if self.requested_sleeps and (
            not curve
            or self.requested_sleeps[-1].sleep.words_read >= curve[-1].words_read
        ):
            return self.requested_sleeps[-1].exam_after
        return curve[-1].exam_bits_per_word if curve else None

    @property
    def offered_settings(self) -> Settings:
        """The run's settings as a link tells them. A saved market may have more."""
        return parse(self.plan.link.query())[0].settings

    def changed(self) -> str:
        """All that sets this run apart from the default one on the same book."""
        parts, plan = named(self.run.settings.differences()), self.plan
        if plan.link.noise:
            parts.append(counted(plan.link.noise, "noise page"))
        if plan.market:
            parts.append("a saved market")
        done = Counter(event for _, event, _ in self._journal)
        nouns = {"again": "rereading", "sleep": "extra sleep", "add": "added text"}
        parts += [counted(times, nouns[event]) for event, times in done.items()]
        return ", ".join(parts) or "default settings"

    def whole_exam_bits(self) -> float:
        """Bits per word on every sealed page. The running exam may be a sample."""
        if self._whole_exam[0] != self.changes:
            self._whole_exam = (
                self.changes,
                self.run.exam.final_bits() / self.run.exam.words,
            )
        return self._whole_exam[1]

    @cached_property
    def open_pages(self) -> list[Page]:
        """The book without its sealed pages."""
        return list(self.run.book.unsealed.values())

    def exam_texts(self) -> tuple[bytes, bytes]:
        """The running exam and the whole one, as deflate gets them."""
        return as_bytes(self.run.exam.running), as_bytes(self.run.exam.pages)

    def page_name(self, page: int) -> str:
        origins = self.run.origins
        if origins[page] == "book":
            return f"page {page + 1}"
        whose = "your" if origins[page] == "added" else "noise"
        return f"{whose} page {origins[: page + 1].count(origins[page])}"

    # What the reader can do to a run, besides letting it read.

    def add(self, key: str) -> None:
        if self.run.reading:
            self.run.step()
        words = agora.words(self.stored_items[key].content)
        self.additions[key] = Addition(
            self.run.add(words), self.market.price(words).costs
        )
        self._note("add", key)

    def sleep(self) -> None:
        finish(self.run.catching_up())
        before = self.run.exam.sit()
        self.requested_sleeps.append(
            RequestedSleep(self.market.sleep(), before, self.run.exam.sit())
        )
        self._note("sleep")

    def read_again(self) -> None:
        if not self.run.done:
            raise AgoraError("Let it finish the book first.")
        self.run.read_again()
        self._note("again")

    def _note(self, event: str, key: str = "") -> None:
        self._journal.append((self.market.words_read, event, key))

    def place(self) -> Place:
        plan = self.plan
        return Place(
            plan.link,
            plan.book,
            plan.market,
            self.market.words_read,
            self.run.done,
            tuple(self._journal),
            plan.came_from,
        )

    def return_to(self, place: Place) -> Iterator[float]:
        """Read as far as a place, doing what the reader did on the way.

        Gives the fraction that is done, as it goes.
        """
        end = place.words_read
        ahead = place.journal[len(self._journal) :]  # a snapshot may have had the rest
        for words_read, event, key in [*ahead, (end, "", "")]:
            # A book is read again only once it is finished, whatever the count says.
            goal = sys.maxsize if event == "again" else words_read
            while (left := goal - self.market.words_read) > 0 and not self.run.done:
                self.run.step(left)
                yield min(self.market.words_read / max(end, 1), 1)
            if (page := self.run.reading) and len(page.costs) == len(page.words):
                self.run.step()  # a snapshot caught it between a page and its exam
            if event == "add" and key in self.stored_items:
                self.add(key)
            elif event == "sleep":
                self.sleep()
            elif event == "again":
                self.read_again()
        run = self.run
        waiting = (
            run.reading or run.added_words or {*run.shelf.unread} - run.shelf.noise
        )
        if place.done and not waiting:
            run.step()  # it has yet to find that only noise is left
