"""What the figures share: the session, the player, and the things to tell the browser."""

from dataclasses import dataclass, replace
from typing import Any

from agora import AgoraError
from tour.figure import Job, Work
from tour.keepsakes import VERSION, Keepsakes
from tour.link import DEFAULT_CORPUS, OFFERED, OWN, Link, parse
from tour.player import Player
from tour.session import Plan, Session


@dataclass(frozen=True)
class Pin:
    """A finished run's curve, kept for comparison."""

    label: str
    points: list[tuple[int, float]]


class Stage:
    def __init__(self, keepsakes: Keepsakes, measured: dict[str, Any]) -> None:
        self.keepsakes = keepsakes
        self.measured = measured  # what the build and the benchmarks found
        self.player = Player()
        self.session = Session(Plan(Link()), keepsakes)
        self.live = False  # until it is, the page shows the recording that the build made
        self.catching_up: Job | None = None  # while there is one, the figures wait
        self.pin: Pin | None = None
        self.notices: list[str] = []
        self.redraw: set[str] = set()  # figures that another figure has changed
        self.errands: dict[str, Any] = {}  # for the browser to carry out, once

    def begin(self, plan: Plan) -> None:
        """Start a new run. If the plan cannot be carried out, the old run stays."""
        self.session = Session(plan, self.keepsakes)
        self.player.pause()
        self.live, self.catching_up = True, None

    def begin_with(self, **changes: Any) -> None:
        """Start a new market on the same book, with some parts of the link changed."""
        plan = self.session.plan
        changes.setdefault("settings", self.session.offered_settings)
        self.begin(Plan(replace(plan.link, **changes), plan.book))

    def open_link(self, query: str, place: dict[str, Any] | None) -> None:
        """Start where a link says, and go back to the place that this browser had reached there."""
        link, mangled = parse(query)
        if mangled:
            self.notices.append(
                f"Part of this link made no sense ({', '.join(mangled[:5])}), so defaults stand in."
            )
        if self.keepsakes.from_newer_release or (place and place.get("version") != VERSION):
            self.notices.append(
                "Some stored data is from a newer release of Agora, and cannot be used by this one."
            )
            place = place if place and place.get("version") == VERSION else None
        book, market = (place["book"], place["market"]) if place else (None, None)
        if link.corpus == OWN and not (book and book in self.keepsakes):
            self.notices.append("This link was made with a reader's own text, which links never carry.")
            link, book, place = replace(link, corpus=DEFAULT_CORPUS), None, None
        if market and market not in self.keepsakes:
            market, place = None, None
        if link != Link() or market:
            self.begin(Plan(link, book, market))
        if place:
            self.pin = Pin(**place["pin"]) if place["pin"] else None
            self.live |= bool(self.pin)
            if place["words_read"] > self.session.words_at_start or place["journal"]:
                self.live, self.catching_up = True, Job(self._returning(place), "Finding your place")

    @property
    def scores(self) -> dict[str, Any]:
        """What the build measured on this book. Nothing, if it is the reader's own."""
        usual = self.session.run.settings.differences().keys() <= OFFERED
        return self.measured["scores"].get(self.session.plan.link.corpus, {}) if usual else {}

    def place(self) -> dict[str, Any]:
        return self.session.place() | {"pin": self.pin and vars(self.pin)}

    def catch_up_with_recording(self) -> None:
        """The recording shows a finished run, so a question put to it needs that run."""
        self.live, self.catching_up = True, Job(self._finishing(), "Reading the book")

    def _returning(self, place: dict[str, Any]) -> Work:
        try:
            for fraction in self.session.return_to(place):
                yield "Finding your place", fraction
        except (AgoraError, KeyError, TypeError, ValueError):
            self.notices.append(
                "The stored place in this run was damaged, so it stops short. Your texts are safe."
            )

    def _finishing(self) -> Work:
        run = self.session.run
        pages = len(run.shelf.unread)
        for _ in run:
            yield "Reading the book", len(run.curve) / pages
