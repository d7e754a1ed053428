"""The reader's text, coloured by surprise, read as a page or opened as a book."""

import base64
import math
from bisect import bisect_right

import numpy as np

import agora
from agora import AgoraError, saved
from agora.core.arrays import Floats
from agora.core.disk import check_size
from agora.core.progress import Progress
from agora.display.bets import bets_table, outcome
from agora.display.markup import Child, Html, h
from agora.display.numbers import counted
from agora.display.words import heat_key, quoted, shortened
from agora.display.written import as_written
from agora.files import open_text, strip_gutenberg
from agora.surprisal import Surprisal
from agora.text.normalising import normalise
from tour.figure import Figure, table, within
from tour.job import Work
from tour.session import TEXT_LIMIT
from tour.shared import GuessedFile
from tour.spreadsheet import as_csv
from tour.steps.own_text import MappedText

SHOWN = 200  # words on show at once, at most
DEAREST = 4  # sentences listed
LONGEST_QUOTED = 110  # characters of each
MOST_EXPORTED = 250_000  # words
SAMPLE_WORDS = 45
PRICED_AT_ONCE = 4  # pages; a longer text is priced as a job


def title_of(text: str) -> str:
    words = agora.words(text.lstrip()[:200])
    return shortened(agora.join(words[:7])) + "…" * (len(words) > 7) or "Untitled"


class Surprise(Figure):
    name = "own"
    questions = ("colour", "word", "add", "read", "show", "export")
    packages = {"file": "files", "encoding": "files"}  # noqa: RUF012

    key: str | None = None  # of the text on show, if it is kept
    _text: str | None = None  # None while a sample is on show
    _stored_items: object = None

    def restart(self) -> None:
        if self._stored_items is not self.shared.stored_items:  # all has been forgotten
            self._stored_items, self._text, self.key = (
                self.shared.stored_items,
                None,
                None,
            )
        self._show(self._text, self.key)

    def _show(self, text: str | None, key: str | None) -> None:
        """Put a text on show. Without one, a piece of the exam stands in."""
        sealed = self.run.exam.pages
        sample = agora.join(sealed[len(sealed) // 2][:SAMPLE_WORDS])
        self.mapped = MappedText(text or sample, self.run.settings.page_words)
        self._text, self.key, self.at, self.job = text, key, 0, None
        if text is None:  # few bettors sit at a page's first word
            self.at = len(self.mapped.words) // 2
        # The cost of every word, and the state of the run that those are for.
        self._priced: tuple[object, Floats] = None, np.zeros(0)
        self.shared.redraw.add("kept")

    def _pasted(self, text: str) -> str:
        check_size(len(text.encode(errors="replace")), "The text", TEXT_LIMIT)
        kept = strip_gutenberg(text)
        if not normalise(kept).strip():
            raise AgoraError(
                "There are no words in the box. Type or paste some text first."
            )
        if kept != text:
            left_out = counted(len(agora.words(text)) - len(agora.words(kept)), "word")
            self.shared.notices.append(
                f"Left out {left_out} of Project Gutenberg's licence."
            )
        return kept

    def on_colour(self, text: str) -> None:
        self._show(self._pasted(text), None)

    def on_add(self, text: str) -> None:
        text = self._pasted(text)
        self.on_read(self.shared.stored_items.keep("page", title_of(text), text).key)
        self.shared.for_browser["clear"] = True

    def on_read(self, key: str) -> None:
        if key in self.session.additions:
            self.shared.notices.append("That text is in this run already.")
        else:
            self.session.add(key)
            self.shared.player.rush(self.market.words_read + self.run.added_words)
        self.on_show(key)

    def on_show(self, key: str) -> None:
        self._show(self.shared.stored_items[key].content, key)

    def on_book(self, text: str) -> None:
        text = self._pasted(text)
        self._open_book(title_of(text), text)
        self.shared.for_browser["clear"] = True

    def on_file(self, file: dict[str, str]) -> None:
        name, data = file["name"], base64.b64decode(file["content"])
        if not saved.is_market(data):
            self._open_text(name, data)
            return
        stored_items = self.shared.stored_items
        with stored_items.on_trial("market", shortened(name), file["content"]) as key:
            self.shared.open_market(key)
        read = counted(self.session.words_at_start, "word")
        self.shared.notices.append(
            f"Opened a market that has read {read}. Close it, under “Your own text”, "
            "to go back to where you were."
        )

    def on_encoding(self, encoding: str) -> None:
        """Read the last file again. The new book takes the place of the misread one."""
        if guess := self.shared.guessed_file:
            self.shared.redraw.add("kept")
            self._open_text(guess.name, guess.data, encoding)
            if self.session.book != guess.book:
                self.shared.stored_items.remove(guess.book)

    def _open_text(self, name: str, data: bytes, encoding: str | None = None) -> None:
        opened = open_text(data, name, TEXT_LIMIT, encoding)
        self._open_book(name, opened.text)
        self.shared.notices += opened.notes()
        if opened.guessed:
            self.shared.notices.append("You can choose another under “Your own text”.")
        if opened.guessed or encoding:
            book = self.session.book
            self.shared.guessed_file = GuessedFile(name, data, opened.encoding, book)

    def _open_book(self, name: str, text: str) -> None:
        with self.shared.stored_items.on_trial("book", shortened(name), text) as key:
            self.shared.open_book(key)
        begun = self.shared.catching_up or self.session.started
        advice = "It kept your place." if begun else "Press Read."
        pages = counted(len(self.run.book.pages), "page")
        self.shared.notices.append(f"Your book is open, on {pages}. {advice}")
        self.shared.redraw.add("kept")

    def on_word(self, value: str) -> None:
        self.at = int(within(value, 1, len(self.mapped.words))) - 1

    def on_arrow(self, direction: str) -> None:
        self.on_word(str(self.at + 1 + (1 if direction == "forward" else -1)))

    def on_export(self, _: str) -> None:
        if len(self.mapped.words) > MOST_EXPORTED:
            raise AgoraError(
                f"The page exports up to {MOST_EXPORTED:,} words. For more, download "
                "this market and use the command agora score."
            )
        self.start(self._exporting())

    def _exporting(self) -> Work:
        while (costs := self._costs()) is None:
            yield from self._pricing()
        words, vocabulary = self.mapped.words, self.market.vocabulary
        new = np.array([word not in vocabulary for word in words])
        rows = Surprisal(words, costs, new, [self.mapped.text], [0, len(words)]).rows()
        if (before := self._costs_before()) is not None:
            for row, bits in zip(rows, before.tolist(), strict=True):
                row["bits_before"] = bits
        self.shared.download("surprisal.csv", as_csv(rows))

    def in_sight(self) -> None:
        if self._costs() is None and not self.job:
            self.start(self._pricing())

    def _costs(self) -> Floats | None:
        """What each word costs now. None if that has yet to be worked out."""
        short = len(self.mapped.pages) <= PRICED_AT_ONCE
        if short and self._priced[0] != self.session.changes:
            for _ in self._pricing():
                pass
        changes, costs = self._priced
        return costs if changes == self.session.changes else None

    def _costs_before(self) -> Floats | None:
        """What each word cost before the market read the text, if it has."""
        addition = self.session.additions.get(self.key or "")
        return addition.costs_before if addition else None

    def _pricing(self) -> Work:
        yield from self.mapped.finding_sentences()
        changes, pages, costs = self.session.changes, self.mapped.pages, []
        for at in range(0, len(pages), PRICED_AT_ONCE):
            if changes != self.session.changes:
                return
            costs.append(self.market.price_pages(pages[at : at + PRICED_AT_ONCE]))
            yield Progress("Pricing", at / len(pages))
        self._priced = changes, np.concatenate(costs)

    def view(self) -> Child:
        mapped, costs, before = self.mapped, self._costs(), self._costs_before()
        number, words = bisect_right(mapped.page_starts, self.at) - 1, len(mapped.words)
        page, start = mapped.pages[number], mapped.page_starts[number]
        at = self.at - start
        # A page is shown in equal parts, so that the last is no scrap.
        size = math.ceil(len(page) / math.ceil(len(page) / SHOWN))
        first = self.at - at % size
        shown = slice(first, min(first + size, start + len(page)))
        now = self.market.price_pages([page])[first - start : shown.stop - start]
        if before is None:
            label = "A sealed page" if self._text is None else "Your text"
            panes, was = [self._pane(label, shown, now, costs)], None
        else:
            panes = [
                self._pane("Before reading it", shown, before[shown], before),
                self._pane("Now", shown, now, costs),
            ]
            was = h(
                "p.quiet",
                "Before the market read this text, ",
                quoted(page[at]),
                f" cost {before[self.at]:,.2f} bits.",
            )
        settlement = self.market.explain(page[:at], page[at])
        slider = self.slider(
            "word", f"Word {self.at + 1:,} of {words:,}", self.at + 1, 1, words
        )
        return h(
            "div.pair",
            h("div.stack", panes, heat_key(), self._buttons(shown)),
            h(
                "div",
                h("div.controls", slider),
                outcome(settlement),
                bets_table(settlement, 7),
                was,
                costs is not None and self._dearest(costs, before),
            ),
        )

    def _pane(
        self, label: str, shown: slice, costs: Floats, whole: Floats | None
    ) -> Html:
        """`costs` are for the words on show, and `whole` for all of the text."""
        mapped, words = self.mapped, len(self.mapped.words)

        def clickable(offset: int) -> str:
            return f' data-do="own.word" data-value="{shown.start + offset + 1}"'

        mean = "…" if whole is None else f"{whole.mean():.2f}"
        scope = f", over all {words:,}" if words > len(costs) else ""
        spans, current = mapped.spans(shown), self.at - shown.start
        return h(
            "div",
            h("p.label", label, h("span", f"{mean} bits a word{scope}")),
            as_written(mapped.text, spans, costs.tolist(), current, clickable),
        )

    def _buttons(self, shown: slice) -> Html:
        """Those that turn to the words before and after, and the one that exports."""
        words = len(self.mapped.words)
        turning = (
            self.button("word", text, value=word, look="small", disabled=at_end)
            for text, word, at_end in (
                ("Earlier", shown.start, shown.start == 0),
                ("Later", shown.stop + 1, shown.stop == words),
            )
        )
        return h(
            "div.chips",
            words > shown.stop - shown.start and turning,
            self.button("export", "Export as CSV", look="small"),
        )

    def _dearest(self, costs: Floats, before: Floats | None) -> Child:
        """A text that has been read holds no surprises, so it goes by its old costs."""
        mapped = self.mapped
        found = mapped.dearest_sentences(costs if before is None else before, DEAREST)
        if self._text is None or len(found) < 2:
            return None
        rows = []
        for first, last, bits in found:
            said = " ".join(mapped.written(first, last).split())
            said = said[:LONGEST_QUOTED] + "…" * (len(said) > LONGEST_QUOTED)
            button = self.button("word", h("bdi", said), value=first + 1, look="bare")
            rows.append((button, f"{bits:.1f}"))
        title = "Most surprising sentences" + ", before reading" * (before is not None)
        return table((title, "Bits a word"), rows, "dearest")


FIGURES = (Surprise,)
