"""Step 2: the text flows by, and each word is settled."""

from agora.display.bets import settlement_view
from agora.display.markup import Child, h
from agora.display.words import coloured, heat_key
from tour.figure import Figure

SCREENFUL = 100  # words


def screenful(at: int) -> slice:
    """The stretch of a page that is on show while this word is."""
    return slice(at - at % SCREENFUL, at - at % SCREENFUL + SCREENFUL)


class Flow(Figure):
    name = "flow"

    def view(self) -> Child:
        if not self.run.readings:
            steps = (
                self.button("controls.read", "Start reading"),
                self.button("controls.word", "Read one word"),
            )
            return h(
                "div.empty.tall",
                h("p", "The market is empty: no traders, and no words."),
                h("div.controls", steps),
            )
        reading = self.run.readings[-1]
        at = len(reading.costs) - 1
        shown = screenful(at) if self.run.reading else slice(max(at + 1 - SCREENFUL, 0), at + 1)
        assert reading.settlements is not None
        where = (
            f"{self.session.page_name(reading.page).capitalize()}, word {at + 1:,} of {len(reading.words):,}"
        )
        return h(
            "div.pair.steady",
            h(
                "div",
                h("p.label", where, h("span", f"{self.market.census().traders:,} traders")),
                coloured(reading.words[shown], reading.costs[shown], at - shown.start),
                heat_key(),
            ),
            h("div", settlement_view(reading.settlements[at])),
        )
