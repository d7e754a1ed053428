"""Why each page was chosen, and whether choosing helps."""

import math
from dataclasses import replace

from agora import Run
from agora.core.progress import Progress
from agora.display.markup import Child, h
from agora.display.numbers import counted
from agora.reading.curiosity import Choice
from agora.run import Curve
from tour.charts import Row, chart, ink, level, margin_labels, mark, words_axis
from tour.figure import Figure, waiting, within
from tour.job import Work
from tour.steps.exam import book_words, curve, curve_rows, exam_points

PLANTED = 5
# This choice is shown once a run is over, since its last has only one page on offer.
A_TELLING_CHOICE = 11
HEIGHT = 260


class Tastes(Figure):
    name = "tastes"
    link_actions = ("choice",)
    questions = ("choice",)

    def restart(self) -> None:
        self.at: int | None = None  # None follows the run

    def on_choice(self, value: str) -> None:
        self.at = int(within(value, 1, max(len(self._choices()), 1))) - 1

    def on_arrow(self, direction: str) -> None:
        step = 1 if direction == "forward" else -1
        self.on_choice(str(self._shown() + 1 + step))

    def linked(self) -> dict[str, str]:
        return {"choice": str(self._shown() + 1)} if self._choices() else {}

    def on_plant(self, _: str) -> None:
        self._experiment(PLANTED, order="curious", guard=True)

    def on_trap(self, _: str) -> None:
        self._experiment(PLANTED, order="novelty", guard=False)

    def on_clear(self, _: str) -> None:
        self._experiment(0, order="curious", guard=True)

    def _experiment(self, noise: int, **changes: object) -> None:
        self.shared.begin_with(
            noise=noise, settings=self.session.offered_settings.changed(**changes)
        )
        self.shared.player.rush()

    def _choices(self) -> list[Choice]:
        made = (reading.choice for reading in self.run.readings)
        choices = [choice for choice in made if choice and choice.tastes]
        if (last := self.run.last_choice) and last.page is None:
            choices.append(last)
        return choices

    def _shown(self) -> int:
        """The number of the choice on show."""
        last = len(self._choices()) - 1
        telling = 1 if self.run.settings.order == "novelty" else A_TELLING_CHOICE
        usual = telling if self.run.done else last
        return min(usual if self.at is None else self.at, last)

    def view(self) -> Child:
        experiments = h(
            "div.controls",
            self.button("plant", "Plant noise"),
            self.button("trap", "Plant noise, drop the guard, chase novelty"),
            self.button(
                "clear", "Back to normal", disabled=not self.session.plan.link.noise
            ),
            h("span.quiet", "Each starts a new run."),
        )
        if not (choices := self._choices()):
            if self.run.settings.order == "page":
                note = h("p.empty", "This run reads in page order, and tastes nothing.")
                return note, experiments
            return waiting("No page has been chosen yet."), experiments
        at = self._shown()
        slider = self.slider(
            "choice", f"Choice {at + 1} of {len(choices)}", at + 1, 1, len(choices)
        )
        return (
            self._chart(choices[at]),
            h(
                "div.pair.lopsided",
                h("div.controls", slider),
                h("p.verdict.roomy", self._why(choices[at]), self._fate_of_noise()),
            ),
            experiments,
        )

    def _chart(self, choice: Choice) -> Child:
        fates = dict.fromkeys(choice.set_aside, "set aside")
        fates |= dict.fromkeys(choice.noise, "noise")
        origins = self.run.origins
        rows: list[Row] = [
            {
                "page": page + 1,
                "taste": taste,
                "fate": "chosen" if page == choice.page else fates.get(page, "waits"),
                "origin": origins[page],
            }
            for page, taste in choice.tastes.items()
        ]
        settings = self.run.settings
        aim = None if settings.order == "novelty" else choice.target
        lines = [
            (choice.m, "m", "quiet", "2 3"),
            (aim, f"m + {settings.stretch:g}", "market", "none"),
            (choice.limit, "set aside above", "quiet", "5 4"),
        ]
        drawn = [
            (value, text, colour, dashes)
            for value, text, colour, dashes in lines
            if value is not None
        ]
        values = [*choice.tastes.values(), *(value for value, *_ in drawn)]
        domain = math.floor(min(values) - 0.5), math.ceil(max(values) + 0.5)
        place = {"x": "page", "y": "taste"}
        return chart(
            "tastes",
            f"The taste of each unread page. {self._why(choice)}",
            rows,
            *(level(value, colour, dashes) for value, _, colour, dashes in drawn),
            mark("dot", None, {"fate": "waits"}, fill=ink("maker"), r=3, **place),
            mark("dot", None, {"fate": "set aside"}, stroke=ink("maker"), r=3, **place),
            mark(
                "dot",
                None,
                {"fate": "noise"},
                stroke=ink("loss"),
                symbol="times",
                r=4,
                **place,
            ),
            mark(
                "dot",
                None,
                {"fate": "chosen"},
                fill=ink("market"),
                stroke=ink("card"),
                r=7,
                **place,
            ),
            *margin_labels([line[:3] for line in drawn], domain, HEIGHT),
            height=HEIGHT,
            marginRight=100,
            x={
                "label": "Page",
                "domain": [0, len(self.run.pages) + 1],
                "tickFormat": "d",
            },
            y={"label": "Taste, in bits per word", "domain": domain},
        )

    def _why(self, choice: Choice) -> str:
        if choice.page is None:
            return "Every page left is noise, so the run ends."
        name = self.session.page_name(choice.page).capitalize()
        taste = choice.tastes[choice.page]
        refused = {*choice.noise, *choice.set_aside}
        readable = [bits for page, bits in choice.tastes.items() if page not in refused]
        if choice.m is None or choice.target is None:
            why = "it comes first, and there is no m to go by yet"
        elif not readable:
            why = f"only pages set aside are left, and at {taste:.2f} it is the easiest"
        elif self.run.settings.order == "novelty":
            why = f"at {taste:.1f} bits a word it is the strangest that is allowed"
        else:
            why = (
                f"its taste, {taste:.2f}, is the nearest to the aim of "
                f"{choice.target:.2f}"
            )
            if max(readable) < choice.target:
                why += ", which is above every page allowed"
        said = [f"{name} was chosen because {why}."]
        if waiting_pages := len({*choice.set_aside} - {choice.page}):
            said.append(f"Set aside: {counted(waiting_pages, 'page')}.")
        if choice.noise:
            said.append(f"Refused as noise: {counted(len(choice.noise), 'page')}.")
        return " ".join(said)

    def _fate_of_noise(self) -> str:
        run, planted = self.run, self.session.plan.link.noise
        if not (planted and run.done):
            return ""
        eaten = len({point.page for point in run.curve if point.origin == "planted"})
        lost = sum(run.origins[page] == "book" for page in run.shelf.noise)
        return (
            f" In the end it read {eaten} of the {planted} noise pages, and lost "
            f"{counted(lost, 'real page')}."
        )


class Orders(Figure):
    name = "orders"
    questions = ("compare",)

    def restart(self) -> None:
        self.rival: list[tuple[int, float]] = []
        self._tried = self._finished = False

    def on_compare(self, _: str) -> None:
        self._tried = True
        self.start(self._read_rival())

    def in_sight(self) -> None:
        if self.run.done and not (self._tried or self.run.exam.sampled):
            self.on_compare("")

    @property
    def rival_order(self) -> str:
        return "curious" if self.run.settings.order == "page" else "page"

    def _read_rival(self) -> Work:
        words = [word for page in self.run.book.pages for word in page]
        rival = Run(words, replace(self.run.settings, order=self.rival_order))
        pages, self.rival = len(rival.shelf.unread), []
        for read, _ in enumerate(rival, 1):
            self.rival = Curve(rival.curve).sittings()
            yield Progress("Reading", read / pages)
        self._finished = True

    def view(self) -> Child:
        names = {"curious": "curious", "page": "in order", "novelty": "novelty"}
        ours, theirs = names[self.run.settings.order], names[self.rival_order]
        points = exam_points(self.session)
        how = "curiously" if self.rival_order == "curious" else "in page order"
        compare = self.progress() or (
            not self._finished
            and h(
                "div.controls",
                self.button("compare", f"Have a second market read {how}"),
            )
        )
        if not (values := [bits for _, bits in points + self.rival]):
            return waiting("There is no curve to compare yet.")
        domain = math.floor(min(values) - 0.5), math.ceil(max(values))
        labels = [(bits, f"{ours} {bits:.2f}", "market") for _, bits in points[-1:]]
        labels += [
            (bits, f"{theirs} {bits:.2f}", "quiet") for _, bits in self.rival[-1:]
        ]
        latest = "; ".join(text for _, text, _ in labels)
        plan = self.session.plan
        unlike = bool(plan.link.noise or plan.market or self.session.place().journal)
        caveat = h(
            "p.quiet.small",
            "The second market starts empty and reads the plain book once, without "
            "what you have done to this run.",
        )
        return (
            chart(
                "page order",
                f"Bits per word on the exam under two orders of reading. {latest}.",
                curve_rows(ours, points) + curve_rows(theirs, self.rival),
                curve(theirs, "quiet", strokeWidth=1.5, strokeDasharray="4 3"),
                curve(ours, "market", strokeWidth=2),
                *margin_labels(labels, domain, 260),
                height=260,
                marginRight=100,
                x=words_axis(book_words(self.session)),
                y={
                    "label": "Bits per word on sealed pages",
                    "domain": domain,
                    "grid": True,
                },
            ),
            unlike and caveat,
            compare,
        )


FIGURES = (Tastes, Orders)
