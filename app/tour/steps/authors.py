"""Who wrote it? The Federalist's disputed papers, and then the reader's own texts.

The build attributes the papers (builder/federalist.py), and hands over what the two
markets read, so that the reader can put other texts to them.
"""

from collections.abc import Mapping
from typing import Any

import agora
from agora import AgoraError
from agora.attribution import LeaveOneOut, attributing
from agora.attribution.records import MAY_BE_ABSENT
from agora.core.disk import check_size
from agora.core.progress import Progress
from agora.display.markup import Child, Html, h
from agora.display.tug import (
    Tug,
    papers_picture,
    reach,
    rope_picture,
    side,
    telling_picture,
    tug_of,
)
from agora.display.words import quoted, shortened
from agora.files import strip_gutenberg
from tour.figure import Figure, within
from tour.job import Work

# These keep an answer within a few seconds.
MOST_READ, MOST_JUDGED = 20_000, 10_000  # words
BOX_LIMIT = 2_000_000  # bytes
BOXES = ("first", "second")


def panels(pictures: Mapping[str, Html]) -> Html:
    titled = (h("div", h("p.label", title), each) for title, each in pictures.items())
    return h("div.tug-panels", titled)


def outcome(tug: Tug) -> Child:
    low, high = sorted(each if tug.lead > 0 else -each for each in tug.interval)
    interval = f"{round(low):,} to {round(high):,}".replace("-", "−")
    return (
        h(f"b.{side(tug.lead)}", h("bdi", tug.winner)),
        f" pays {abs(tug.lead):,.0f} bits less for {tug.words:,} words ",
        f"(95% interval {interval})",
        (": ", h("b", "too close to call"), ".") if tug.too_close else ".",
    )


class Disputed(Figure):
    name = "authors"
    link_actions = ("paper",)
    follows_run = recorded = False
    slow_to_draw = True
    at = 0

    @property
    def _federalist(self) -> dict[str, Any]:
        federalist: dict[str, Any] = self.shared.measured.get("federalist", {})
        return federalist

    @property
    def tugs(self) -> list[Tug]:
        return [Tug(*each) for each in self._federalist.get("tugs", [])]

    def linked(self) -> dict[str, str]:
        return {"paper": str(self.at)}

    def on_paper(self, at: str) -> None:
        self.at = int(within(at, 0, max(len(self.tugs) - 1, 0)))

    def on_arrow(self, direction: str) -> None:
        self.on_paper(str(self.at + (1 if direction == "forward" else -1)))

    def view(self) -> Child:
        if not (tugs := self.tugs):
            return h("p.empty", "The papers are not part of this build.")
        tug, disputed = tugs[self.at], self._federalist["disputed"]

        def clickable(at: int) -> dict[str, object]:
            pressed = "true" if at == self.at else "false"
            button = {"role": "button", "tabindex": 0, "aria_pressed": pressed}
            return {"data_do": self.do("paper"), "data_value": at, **button}

        first, second = tug.authors
        won = sum(each.winner == second for each in tugs[:disputed])
        close = sum(each.too_close for each in tugs[:disputed])
        uses = (
            (quoted(word), f" {counts[0]} times to {counts[1]}", end)
            for (word, counts), end in zip(
                self._federalist["uses"].items(), (", and ", "."), strict=True
            )
        )
        pictures = {
            "Pick a paper": papers_picture(tugs, self.at, clickable),
            f"{tug.name}, from start to end": rope_picture(tug, reach(tugs)),
            "Its telling words": telling_picture(tug),
        }
        return (
            panels(pictures),
            h("p", f"{tug.name}: ", outcome(tug), role="status"),
            h(
                "p.quiet.small",
                f"{second} wins {won} of the {disputed} disputed papers, {close} of ",
                f"them by too little to call. In the {MOST_READ:,} words that each ",
                f"market read, {first} and {second} use ",
                uses,
            ),
        )


class OwnAuthors(Figure):
    name = "own-authors"
    follows_run = recorded = shareable = False
    _stored_items: object = None

    def restart(self) -> None:
        if self._stored_items is not self.shared.stored_items:  # all has been forgotten
            self._stored_items = self.shared.stored_items
            self._clear()

    def _clear(self) -> None:
        self.tug: Tug | None = None
        self.check: LeaveOneOut | None = None
        self._known: dict[str, str] = {}
        self._notes: list[str] = []

    def on_compare(self, fields: Mapping[str, str]) -> None:
        self._clear()
        self.start(self._comparing(fields))

    def on_check(self, _: str) -> None:
        self.start(self._checking())

    def _comparing(self, fields: Mapping[str, str]) -> Work:
        known, words = self._authors(fields), agora.words(_box(fields, "text"))
        yield Progress("Finding the words", 0)
        text = {"your text": " ".join(words[:MOST_JUDGED])}
        found = yield from attributing(known, text, check=False, most_words=MOST_READ)
        (verdict,) = found.verdicts
        self.tug, self._known = tug_of(verdict, *known), known
        self._notes = [f"Each market read {found.words_read:,} words."]
        if len(words) > MOST_JUDGED:
            self._notes.append(f"They bet on the first {MOST_JUDGED:,} of your text.")
        if verdict.known_as:
            self._notes.append(
                f"It is the very text known as {verdict.known_as}’s, so this proves "
                "nothing."
            )

    def _checking(self) -> Work:
        found = yield from attributing(self._known, [], most_words=MOST_READ)
        self.check = found.check

    def _authors(self, fields: Mapping[str, str]) -> dict[str, str]:
        """The reader's two authors. Hamilton or Madison stands in for an empty one."""
        usual = [*self.shared.measured.get("federalist", {}).get("known", {}).items()]
        known = {}
        for at, box in enumerate(BOXES):
            name = shortened(fields.get(f"{box}_name", "").strip())
            text = _box(fields, box)
            if not (name or text.strip()) and usual:
                name, text = usual[at]
            known[name or f"{box.title()} author"] = text
        if len(known) < len(BOXES):
            raise AgoraError("Give the two authors different names.")
        return known

    def view(self) -> Child:
        if not (tug := self.tug):
            return self.progress() or h("p.quiet", "The tug of war will be drawn here.")
        pictures = {
            "Your text, from start to end": rope_picture(tug, reach([tug])),
            "Its telling words": telling_picture(tug),
        }
        offer = h("div.controls", self.button("check", "Check on the known texts"))
        return (
            h("p", outcome(tug), role="status"),
            panels(pictures),
            h("p.quiet.small", " ".join([*self._notes, MAY_BE_ABSENT])),
            h("p", self.check.summary()) if self.check else self.progress() or offer,
        )


def _box(fields: Mapping[str, str], name: str) -> str:
    text = fields.get(name, "")
    check_size(len(text.encode(errors="replace")), "The text in one box", BOX_LIMIT)
    return strip_gutenberg(text)


FIGURES = (Disputed, OwnAuthors)
