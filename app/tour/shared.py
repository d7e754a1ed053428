"""What the figures share: the session, the player, and what to tell the browser."""

import base64
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from agora import AgoraError
from agora.core.progress import Progress
from tour.job import Job, Work
from tour.link import DEFAULT_CORPUS, OWN, Link, parse
from tour.offered import OFFERED
from tour.pins import Pin, pinned, set_pin
from tour.places import Place
from tour.player import Player
from tour.session import Plan, Session
from tour.stored import StoredItems

NOT_CARRIED = (
    "This link was made with a reader's own {}, which links never carry. The numbers "
    "here will differ from theirs."
)


@dataclass(frozen=True)
class GuessedFile:
    """A file whose encoding is in doubt. It is held so that another can be tried."""

    name: str
    data: bytes
    encoding: str
    book: str  # the key of the book that was made of it


class SharedState:
    def __init__(self, stored_items: StoredItems, measured: dict[str, Any]) -> None:
        self.stored_items = stored_items
        self.measured = measured  # what the build and the benchmarks found
        self.player = Player()
        self.live = False  # until it is, the page shows the build's recording
        self.catching_up: Job | None = None  # while there is one, the figures wait
        self.places: list[Place] = []  # those that the browser holds
        self.storing = True  # whether the browser lets the page keep anything
        self.alone: str | None = None  # the name of the only figure on show
        self.guessed_file: GuessedFile | None = None
        self.notices: list[str] = []
        self.redraw: set[str] = set()  # figures that another figure has changed
        self.for_browser: dict[str, Any] = {}  # for the browser to carry out, once
        # Someone else's link must not replace this reader's place in the same book
        # merely by being opened. This is the place that such a link led to.
        self._visited: Place | None = None

    @cached_property
    def session(self) -> Session:
        """The default run is made only if a link does not begin another first."""
        return Session(Plan(Link()), self.stored_items)

    @property
    def scores(self) -> dict[str, Any]:
        """What the build measured on this book's exam. Nothing, if it has not."""
        usual = self.session.run.settings.differences().keys() <= OFFERED
        scores: dict[str, Any] = self.measured["scores"].get(self.session.book, {})
        return scores if usual else {}

    @property
    def pin(self) -> Pin | None:
        return pinned(self.stored_items, self.session.book)

    @pin.setter
    def pin(self, pin: Pin | None) -> None:
        set_pin(self.stored_items, self.session.book, pin)

    def link(self) -> Link:
        """The link that describes the run on show."""
        place = self.session.destination or self.session.place()
        return replace(place.link, events=place.events, alone=self.alone)

    def place_to_store(self) -> Place | None:
        place = self.session.place()
        return None if self.catching_up or place == self._visited else place

    def download(self, name: str, content: bytes) -> None:
        """Have the browser save a file."""
        encoded = base64.b64encode(content).decode()
        self.for_browser["download"] = {"name": name, "content": encoded}

    # Starting runs

    def begin(self, plan: Plan) -> None:
        """Start a new run. If the plan cannot be carried out, the old run stays."""
        self.session = Session(plan, self.stored_items)
        self.player.pause()
        self.live, self.catching_up, self._visited = True, None, None

    def begin_with(self, **changes: Any) -> None:
        """Start a new market on the same book, with some parts of the link changed."""
        plan = self.session.plan
        changes.setdefault("settings", self.session.offered_settings)
        self.begin(Plan(replace(plan.link, **changes), plan.book))

    def open_link(self, link: Link) -> None:
        """Go where a link says, or on to the place that this browser reached there."""
        private = link.corpus == OWN or link.own_market
        if place := self._own_place(link) or (private and self._own_place(link.start)):
            self._go_to(place)
        elif private:
            own = "text" if link.corpus == OWN else "market"
            self.notices.append(NOT_CARRIED.format(own))
            corpus = DEFAULT_CORPUS if link.corpus == OWN else link.corpus
            self.open_link(Link(corpus, link.settings, link.noise))
        else:
            self._follow(link)

    def open_book(self, name: str) -> None:
        """Turn to a corpus or a kept book, at this browser's place in it."""
        book = name if name in self.stored_items else None
        link = replace(
            self.session.plan.link,
            corpus=OWN if book else name,
            settings=self.session.offered_settings,
            own_market=False,
        )
        if name != self.session.book:
            self._resume(Plan(link, book))

    def open_market(self, key: str) -> None:
        """Go on with a saved market. The run that it displaces keeps its place."""
        plan = self.session.plan
        if key != plan.market:
            came_from = plan.came_from if plan.market else plan.link.query()
            self._resume(Plan(plan.link, plan.book, key, came_from))

    def close_market(self) -> None:
        """Go back to the run that was on show before a saved market was opened."""
        plan = self.session.plan
        query = plan.link.query() if plan.came_from is None else plan.came_from
        link = replace(parse(query)[0].start, own_market=False)
        self._resume(Plan(link, plan.book))

    def catch_up_with_recording(self) -> None:
        """The recording shows a finished run, so a question put to it needs one."""
        self.live, self.catching_up = True, Job(self._finishing(), "Reading the book")

    # Going back to places

    def _usable_places(self) -> list[Place]:
        """The stored places, but for those whose book or market has been removed."""
        return [
            place
            for place in self.places
            if all(
                key in self.stored_items for key in (place.book, place.market) if key
            )
        ]

    def _own_place(self, link: Link) -> Place | None:
        """This browser's place in the run that a link describes."""

        def fits(place: Place) -> bool:
            return (
                place.link == link.start
                and place.events[: len(link.events)] == link.events
                and link.words_read in (None, place.words_read)
                and (link.words_read is None or place.events == link.events)
            )

        return next(filter(fits, self._usable_places()), None)

    def _follow(self, link: Link) -> None:
        """Do what a link says was done, as far as the first page that was added."""
        events = list(takewhile(lambda event: event[1] != "add", link.events))
        if len(events) < len(link.events):
            self.notices.append(NOT_CARRIED.format("added pages"))
        end = max([link.words_read or 0, *(at for at, _ in events)])
        journal = tuple((at, event, "") for at, event in events)
        place = Place(link.start, words_read=end, done=True, journal=journal)
        self._go_to(place, visiting=True)

    def _resume(self, plan: Plan) -> None:
        """Start a run, and read on to this browser's place in it."""
        self.begin(plan)
        query = replace(self.session.plan.link, own_market=False).query()
        for place in self._usable_places():
            its_query = replace(place.link, own_market=False).query()
            if (its_query, place.book, place.market) == (query, plan.book, plan.market):
                self._read_to(place)
                return

    def _go_to(self, place: Place, *, visiting: bool = False) -> None:
        plan = Plan(place.link, place.book, place.market, place.came_from)
        if plan != Plan(Link()):
            self.begin(plan)
        self._read_to(place, visiting=visiting)

    def _read_to(self, place: Place, *, visiting: bool = False) -> None:
        if place.words_read > self.session.words_at_start or place.journal:
            self.session.destination = replace(place, link=self.session.plan.link)
            work = self._returning(place, visiting=visiting)
            self.live, self.catching_up = True, Job(work, "Finding your place")
        elif visiting:
            self._visited = self.session.place()

    def _returning(self, place: Place, *, visiting: bool) -> Work:
        try:
            for fraction in self.session.return_to(place):
                yield Progress("Finding your place", fraction)
        except AgoraError as error:
            self.notices.append(f"This run stops short of its place. {error}")
        finally:
            self.session.destination = None
        if visiting:
            self._visited = self.session.place()

    def _finishing(self) -> Work:
        run = self.session.run
        pages = len(run.shelf.unread)
        for _ in run:
            yield Progress("Reading the book", len(run.curve) / pages)
