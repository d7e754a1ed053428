"""The control bar, which stays on screen."""

from typing import Any

import agora
from agora.display.markup import Child, Html, h
from tour.figure import Figure
from tour.player import SPEEDS
from tour.spreadsheet import as_csv


class Controls(Figure):
    name = "controls"
    follows_run = recorded = shareable = False

    def on_read(self, _: str) -> None:
        player = self.shared.player
        if player.busy(self.run):
            player.pause()
            return
        if self.run.done:
            self.session.read_again()
        player.play()

    def on_word(self, _: str) -> None:
        self.shared.player.pause()
        self.run.step(1)

    def on_page(self, _: str) -> None:
        self.shared.player.pause()
        self.run.step()

    def on_finish(self, _: str) -> None:
        self.shared.live = True
        self.shared.player.rush()

    def on_speed(self, speed: str) -> None:
        self.shared.player.speed = speed

    def on_reset(self, _: str) -> None:
        self.shared.begin_with()

    def on_corpus(self, name: str) -> None:
        self.shared.open_book(name)

    def on_csv(self, chart: dict[str, Any]) -> None:
        """Save the rows of any figure's chart."""
        self.shared.download(chart["name"], as_csv(chart["rows"]))

    def view(self) -> Child:
        shared, plan, done = self.shared, self.session.plan, self.run.done
        books = {name: corpus.title for name, corpus in agora.catalogue().items()}
        if plan.book:  # it may have been removed from storage since
            books[plan.book] = self.session.title
        books |= {book.key: book.name for book in shared.stored_items.of_kind("book")}
        speeds = {name: label for name, (_, label) in SPEEDS.items()}
        look, label = (
            ("pause", "Pause")
            if shared.player.busy(self.run)
            else ("play", "Reread" if done else "Read")
        )
        waits = bool(shared.catching_up)
        return (
            self.menu(
                "corpus",
                "Book",
                books,
                self.session.book,
                data_testid="corpus",
            ),
            self.button(
                "read",
                label,
                look=f"primary.{look}",
                disabled=waits,
                data_testid="read",
            ),
            self.button(
                "word",
                "+ Word",
                disabled=done or waits,
                title="Read one word",
                data_testid="step-word",
            ),
            self.button(
                "page",
                "+ Page",
                disabled=done or waits,
                title="Read one page",
                data_testid="step-page",
            ),
            self.menu(
                "speed", "Speed", speeds, shared.player.speed, data_testid="speed"
            ),
            self.button("reset", "Reset", data_testid="reset"),
            h(
                "button.gear",
                h("span", "Settings"),
                type="button",
                popovertarget="settings-panel",
                data_testid="settings",
            ),
        )


class Meter(Figure):
    name = "meter"
    follows_run = recorded = shareable = False

    def view(self) -> Child:
        session, run = self.session, self.run
        left = len(run.shelf.unread) - len(run.shelf.noise) + bool(run.reading)
        read = len(run.curve)
        fraction, status = (
            read / max(read + left, 1),
            f"{read:,} of {read + left:,} pages",
        )
        if session.exam_leaked:
            status = "Exam leaked"
        if job := self.shared.catching_up:
            fraction, status = job.fraction, f"{job.doing}…"
        bits, deflate = session.exam_bits, session.deflate
        if run.done and run.exam.sampled:
            bits, deflate = session.whole_exam_bits(), session.whole_deflate

        def score(name: str, value: float | None, testid: str) -> Html:
            shown = "–" if value is None else f"{value:.3f}"
            return h(f"span.score.{name}", name, " ", h("b", shown, data_testid=testid))

        return (
            h(
                "progress",
                value=f"{fraction:.3f}",
                max=1,
                aria_label="Progress through the book",
            ),
            h(
                "span.status",
                status,
                data_testid="progress",
                data_words=session.market.words_read,
            ),
            h(
                "span.scores",
                score("market", bits, "exam-bits"),
                score("deflate", deflate, "deflate-bits"),
            ),
        )


FIGURES = (Controls, Meter)
