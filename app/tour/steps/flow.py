"""Step 2: the text flows by, and each word is settled."""

from agora.display.bets import settlement_view
from agora.display.markup import Child, Html, h
from agora.display.words import coloured, heat_key
from agora.run import Reading
from tour.figure import Figure

SCREENFUL, PHONEFUL = 105, 35  # words
ROWS = 5  # bettors listed while the text flows by


def stretch(reading: Reading, at: int, action: str | None = None) -> Html:
    """The part of a page around one word. With an `action`, each word can be chosen."""
    start = at - at % SCREENFUL

    def extra(offset: int) -> str:
        chooses = f' data-do="{action}" data-value="{start + offset + 1}"' if action else ""
        return chooses + " data-far" * ((start + offset) // PHONEFUL != at // PHONEFUL)

    shown = slice(start, start + SCREENFUL)
    return coloured(reading.words[shown], reading.costs[shown], at - start, extra)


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
        if not self.run.reading and at > SCREENFUL:
            at -= (at + 1) % SCREENFUL  # between pages, rest on a full screen
        assert reading.settlements is not None
        where = (
            f"{self.session.page_name(reading.page).capitalize()}, word {at + 1:,} of {len(reading.words):,}"
        )
        return h(
            "div.pair.steady",
            h(
                "div",
                h("p.label", where, h("span", f"{self.market.census().traders:,} traders")),
                stretch(reading, at),
                heat_key(),
            ),
            h("div", settlement_view(reading.settlements[at], ROWS)),
        )
