"""The analyst's map of roles, its sense of word order, and its fortunes."""

from collections.abc import Mapping

import agora
from agora import AgoraError
from agora.display.atlas import (
    RoleMap,
    best_connected,
    most_alike,
    order_traces,
    role_map,
)
from agora.display.bets import bar
from agora.display.islands import NARROW, WIDE, MapDrawing
from agora.display.markup import Child, h
from agora.display.numbers import figures, signed
from agora.display.words import quoted
from tour.book_examples import commonest_words, familiar_pair, is_public
from tour.charts import chart, ink, mark, words_axis
from tour.figure import Figure, or_else, table
from tour.spreadsheet import as_csv
from tour.steps.exam import book_words

# A map is made afresh, not moved, if the words read have grown past this factor.
TOO_OLD = 3
CANDIDATES = 24  # common words, of which the map opens on one


class AnalystMap(Figure):
    name = "roles"
    link_actions = ("pick",)
    asks_market = True
    word: str | None = None  # until there is one, the map supplies it
    typed = chosen = False  # by the reader

    def restart(self) -> None:
        if not self.typed:
            self.word, self.chosen = None, False
        self._common: list[str] = []
        self._map: RoleMap | None = None
        self._offered: RoleMap | None = None  # the map that supplied the word
        self._mapped_at = 0  # words on finished pages
        self._drawings: list[MapDrawing] = []

    def on_word(self, word: str) -> None:
        self.word, self.typed, self.chosen = word, True, True

    def on_pick(self, word: str) -> None:
        self.word, self.typed, self.chosen = word, False, True

    def on_commonest(self, _: str) -> None:
        self.on_pick(self._current_map().words[0])

    def on_arrow(self, direction: str) -> None:
        """Go through the mapped words, from the commonest down."""
        words = self._current_map().words
        at = words.index(self.word) if self.word in words else -1
        self.on_pick(words[(at + (1 if direction == "forward" else -1)) % len(words)])

    def on_save(self, _: str) -> None:
        now = self._current_map()
        rows = [
            {
                "word": word,
                "x": round(x, 3),
                "y": round(y, 3),
                "island": now.words[first],
            }
            for word, (x, y), first in zip(
                now.words, now.places.tolist(), now.islands, strict=True
            )
        ]
        self.shared.download("roles.csv", as_csv(rows))

    def linked(self) -> dict[str, str]:
        shareable = self.word and not self.typed and is_public(self.session)
        return {"pick": self.word or ""} if shareable else {}

    def _current_map(self) -> RoleMap:
        """Roles change only when a page is finished, and so does the map."""
        market, pages = self.market, self.session.open_pages
        finished = market.words_read - len(market.open_page)
        if not self._map or finished != self._mapped_at:
            self._common = self._common or commonest_words(pages, WIDE.most_words)
            earlier = self._map if finished <= TOO_OLD * self._mapped_at else None
            self._map = role_map(market, self._common, earlier)
            self._mapped_at, self._drawings = finished, []
        return self._map

    def view(self) -> Child:
        now = self._current_map()
        at_rest = not self.shared.player.busy(self.run)
        if self.word is None or (
            not self.chosen and at_rest and self._offered is not now
        ):
            # The commonest word is left out, since the reader is to guess its company.
            words, mapped = now.words[1:CANDIDATES], now.words[: NARROW.most_words]
            self.word = best_connected(self.market, words or mapped, mapped)
            self._offered = now
        try:
            if not self.word.strip():
                raise AgoraError("Tap a word, or type one that the market has read.")
            nearest = dict(self.market.similar(self.word))
            (picked,) = agora.words(self.word)
            found = self._nearest(nearest)
        except AgoraError as error:
            nearest, picked, found = {}, "", h("p.quiet", str(error))

        def action(word: str) -> Mapping[str, object]:
            """The Tab key stops only at the picked word and its neighbours."""
            return {
                "data_do": self.do("pick"),
                "data_value": word,
                "role": "button",
                "tabindex": 0 if word == picked or word in nearest else -1,
            }

        maps = (d.svg(picked, [*nearest], action) for d in self._drawn(now, picked))
        side = h(
            "div.roles-side",
            self.text_field("word", "Tap a word, or type any", self.word),
            found,
            h("div", self.button("save", "Save the map as CSV", look="small")),
        )
        return h("div.roles-figure", h("div", maps), side)

    def _drawn(self, now: RoleMap, picked: str) -> list[MapDrawing]:
        """The map at both sizes. A picked word that is not on it is fitted in."""
        layouts = WIDE, NARROW
        self._drawings = self._drawings or [MapDrawing(now, each) for each in layouts]
        return [
            MapDrawing(
                now, layout, (picked, most_alike(self.market, picked, drawing.words))
            )
            if picked and picked not in drawing.words
            else drawing
            for layout, drawing in zip(layouts, self._drawings, strict=True)
        ]

    def _nearest(self, nearest: dict[str, float]) -> Child:
        rows = (
            (
                self.button("pick", quoted(word), value=word, look="bare"),
                bar(cosine, "analyst"),
                f"{cosine:.2f}",
            )
            for word, cosine in nearest.items()
        )
        return table(
            ("Nearest", h("span.unseen", "Likeness"), "Cosine"), rows, "barred"
        )


class WordOrder(Figure):
    name = "order"
    asks_market = True
    pair: str | None = None  # until the reader types, the book supplies it

    def restart(self) -> None:
        self._example = ""

    def on_pair(self, pair: str) -> None:
        self.pair = pair

    def on_swap(self, _: str) -> None:
        self.pair = " ".join(reversed(agora.words(self._text())))

    def _text(self) -> str:
        if not self._example:
            self._example = " ".join(familiar_pair(self.session.open_pages))
        return self._example if self.pair is None else self.pair

    def view(self) -> Child:
        controls = (
            self.text_field("pair", "Two words", self._text()),
            self.button("swap", "Swap them"),
        )
        return h("div.controls", controls), or_else(self._evidence)

    def _evidence(self) -> Child:
        if len(words := agora.words(self._text())) != 2:
            raise AgoraError("Type exactly two words.")
        other, word = words
        traces = order_traces(self.market, word, other)
        chance = 3 / self.market.roles().dimensions ** 0.5  # three standard deviations
        pages = (self.run.pages[point.page] for point in self.run.curve)
        places = [
            (page, at)
            for page in pages
            if word in page
            for at, each in enumerate(page)
            if each == word
        ]

        def row(offset: int, trace: float) -> tuple[Child, ...]:
            gap = ["…"] * (abs(offset) - 1)
            times = sum(
                0 <= at + offset < len(page) and page[at + offset] == other
                for page, at in places
            )
            return (
                quoted([other, *gap, word] if offset < 0 else [word, *gap, other]),
                bar(trace, "analyst")
                if trace > chance
                else h("span.quiet", "no more than chance"),
                signed(trace),
                f"{times:,}",
            )

        heads = "Order", ("Trace in the role of ", quoted(word)), "Cosine", "Times read"
        return table(heads, (row(*each) for each in traces.items()), "barred")


class AnalystStake(Figure):
    name = "stake"
    classic_prose = True
    asks_market = True

    def view(self) -> Child:
        settings = self.run.settings
        rows = [
            {"words_read": p.words_read, "stake": p.analyst_stake}
            for p in self.run.curve
            if p.analyst_stake
        ]
        if not rows:
            return h(
                "p.empty",
                "The analyst has not finished a page yet."
                if settings.analyst
                else "This market has no analyst.",
            )
        if not self.session.words_at_start:
            rows.insert(0, {"words_read": 0, "stake": settings.analyst_stake})
        highest = max(1.0, *(row["stake"] for row in rows))
        lowest = min(settings.min_analyst_stake, *(row["stake"] for row in rows))
        ticks = [
            10.0**power for power in range(-6, 4) if lowest <= 10.0**power <= highest
        ]
        scale = {
            "type": "log",
            "domain": [lowest, highest],
            "ticks": ticks,
            "tickFormat": "~g",
        }
        return chart(
            "analyst stake",
            "The analyst's stake by words read: "
            f"now {figures(rows[-1]['stake'])} times the pot.",
            rows,
            mark(
                "line", x="words_read", y="stake", stroke=ink("analyst"), strokeWidth=2
            ),
            height=220,
            marginLeft=46,
            x=words_axis(book_words(self.session)),
            y={"label": "A, its stake for each unit in the pot", "grid": True, **scale},
        )


FIGURES = (AnalystMap, WordOrder, AnalystStake)
