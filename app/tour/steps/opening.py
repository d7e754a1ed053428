"""The opening: a few passages of the book play by themselves, by CSS alone."""

from itertools import cycle, islice

from agora.core.progress import finish
from agora.display.markup import Child, Html, h
from tour.figure import Figure, within
from tour.highlights import KEPT, PLAYED, STRETCHES, find_highlights
from tour.job import Work
from tour.link import Link
from tour.steps.scenes import DrawnPassage, draw

EXPLANATIONS = {
    "Betting": "Each column is a gambler. The wider, the more trusted. The taller a "
    "word, the more it bet on that word.",
    "Compressing": "A word costs one bit for each halving of its area.",
    "Learning": "Bits a word, on pages that it never reads.",
}


class Opening(Figure):
    """It has a run of its own, so that it plays whatever the bar is doing.

    The build leaves the default book's passages with its measurements. So the page's
    first view is the recorded one, to the letter, and the animation goes on unbroken.
    """

    name = "opening"
    link_actions = ("hold",)
    follows_run = recorded = False
    paused = False
    held: int | None = None  # counted through the passages, KEPT words to each
    _resume = 0  # the passage that plays first
    _shown: object = None  # the book and the rules
    _passages: list[DrawnPassage] | None = None

    def restart(self) -> None:
        plan, settings = self.session.plan, self.run.settings
        wanted = Link(plan.link.corpus, settings), plan.book
        self._usual = wanted == (Link(), None)
        if wanted != self._shown:
            self._shown, self.held, self._resume = wanted, None, 0
            self._passages = (
                self.shared.measured.get("opening") if self._usual else None
            )

    def in_sight(self) -> None:
        def read() -> Work:
            found = yield from find_highlights(self.run.book.pages, self.run.settings)
            self._passages = draw(found)

        if self._passages is None and not self.job:
            self.start(read())

    def record(self) -> None:
        found = finish(find_highlights(self.run.book.pages, self.run.settings))
        self._passages = self.shared.measured["opening"] = draw(found)

    def on_pause(self, _: str) -> None:
        self.paused = not self.paused and self.held is None
        if self.held is not None:
            self._resume, self.held = self.held // KEPT, None

    def on_hold(self, value: str) -> None:
        self.held = int(within(value, 0, KEPT * len(STRETCHES) - 1))

    def on_arrow(self, direction: str) -> None:
        if passages := self._passages:
            held = [
                KEPT * count + at
                for count, passage in enumerate(passages)
                for at in range(len(passage["scenes"]))
            ]
            step = 1 if direction == "forward" else -1
            if self.held in held:
                self.held = held[(held.index(self.held) + step) % len(held)]
            else:
                self.held = len(passages[0]["scenes"]) - 1

    def linked(self) -> dict[str, str]:
        return {} if self.held is None else {"hold": str(self.held)}

    def view(self) -> Child:
        stopped = self.paused or self.held is not None
        controls = h(
            "div.controls",
            self.button(
                "pause",
                "Play" if stopped else "Pause",
                look="primary",
                data_testid="opening-pause",
            ),
            self.button("arrow", "‹", value="back", aria_label="Hold the word before"),
            self.button("arrow", "›", value="forward", aria_label="Hold the next word"),
            h(
                "span.quiet",
                "Well-predicted passages of ",
                h("bdi", self.session.title),
            ),
        )
        explanations = (
            h(f"p.says.on-{title.lower()}", h("b", title), " ", h("span", text))
            for title, text in EXPLANATIONS.items()
        )
        look = ".paused" * self.paused + ".playing" * (self.held is None)
        return h(f"div.opening{look}", explanations, self._layers(), controls)

    def _layers(self) -> Html:
        if not (passages := self._passages):
            says = "A new crowd is reading the book…"
            if passages is not None:
                says = "This text is too short to show here."
            return h("div.empty", h("p", says), self.job.view() if self.job else None)
        if self.held is not None:
            passage = passages[min(self.held // KEPT, len(passages) - 1)]
            at = min(self.held % KEPT, len(passage["scenes"]) - 1)
            shown = h("div.turn", Html(passage["scenes"][at]))
            return h(
                "div.layers",
                _act(passage, 0, [at] * PLAYED, shown),
                _alternative(passage["says"][at]),
                id="opening-held",
            )
        acts = []
        for count, passage in enumerate(islice(cycle(passages), len(STRETCHES))):
            last = len(passage["scenes"]) - 1
            played = [max(at, 0) for at in range(last + 1 - PLAYED, last + 1)]
            first = PLAYED * (count - self._resume)
            turns = (
                h("div.turn", Html(passage["scenes"][at]), style=f"--turn-at:{turn}")
                for turn, at in enumerate(played, first)
            )
            acts.append(_act(passage, first, played, turns))
        # When the id changes the elements are made anew, and so all start together.
        return h(
            "div.layers",
            acts,
            _alternative(passages[-1]["says"][-1]),
            id="opening-usual" if self._usual else "opening-other",
        )


def _act(passage: DrawnPassage, first: int, played: list[int], turns: Child) -> Html:
    """A passage's layers. Its ticker stops at each of the `played` words."""
    stops = (f"--stop{n}:{passage['shifts'][at]}px" for n, at in enumerate(played))
    return h(
        "div.act",
        turns,
        Html(passage["ticker"] + passage["curve"]),
        style=";".join([f"--act-at:{first}", *stops]),
        aria_hidden="true",
    )


def _alternative(says: str) -> Html:
    return h("p.unseen", says, role="status")


FIGURES = (Opening,)
