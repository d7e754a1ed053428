"""The table of any word, in three phases. It follows the run until a word is chosen."""

from agora.display.bets import bettor, settlement_view
from agora.display.halvings import halvings, pips
from agora.display.markup import Child, Html, h
from agora.display.numbers import counted, percent
from agora.display.settle_picture import change, settle_picture
from agora.display.table import BettingTable, quoted_table, settled_table
from agora.display.table_picture import bet_picture, called, reveal_picture
from agora.display.words import coloured, heat_key, quoted, shortened
from agora.records import Settlement
from agora.run import Reading
from tour.figure import Figure, within
from tour.history import History, Moment
from tour.player import SPEEDS
from tour.steps.worked import worked_equations

PHASES = {
    "bet": "Everyone bets",
    "reveal": "The word is revealed",
    "settle": "The bets are settled",
}
SCREENFUL, PHONEFUL = 42, 14  # words
NEARBY = 150  # readings that the menu lists on each side of the present one
FOLLOWABLE = 10  # words a second; any faster, and only the lit cells are drawn
READING_AGAIN = "Reading up to this word again, to see every belief as it stood…"


class TableFigure(Figure):
    name = "table"
    link_actions = ("reading", "word", "phase", "numbers")
    classic_prose = True
    questions = ("reading", "word", "step", "phase", "light", "numbers", "follow")
    phase = "reveal"  # the one that a narrow screen shows
    numbers = False  # whether the exact numbers are unfolded

    def restart(self) -> None:
        self.chosen: Moment | None = None
        self._touched: tuple[Moment, str] | None = None
        self.history = History(self.session)
        self._sought: Moment | None = None
        self._telling: tuple[int, int] = -1, 0

    def on_reading(self, value: str) -> None:
        self._choose(int(within(value, 0, len(self.run.readings) - 1)), 0)

    def on_word(self, value: str) -> None:
        if self.run.readings:
            self._choose(self._moment()[0], int(within(value, 1, 10**9)) - 1)

    def on_step(self, value: str) -> None:
        """One word on or back, into the next or the last page read if need be."""
        if not (readings := self.run.readings):
            return
        number, at = self._moment()
        at += int(within(value, -1, 1))
        if at < 0 and number:
            number, at = number - 1, len(readings[number - 1].costs) - 1
        elif at == len(readings[number].costs) and number + 1 < len(readings):
            number, at = number + 1, 0
        self._choose(number, at)

    def on_follow(self, _: str) -> None:
        self.chosen = None

    def on_phase(self, phase: str) -> None:
        if phase == "next":
            self.on_step("1")
        self.phase = phase if phase in PHASES else "bet"

    def on_light(self, word: str) -> None:
        if self.run.readings:
            touched = self._moment(), word
            self._touched = None if touched == self._touched else touched

    def on_numbers(self, value: str) -> None:
        self.numbers = value == "on"

    def on_arrow(self, direction: str) -> None:
        self.on_step("1" if direction == "forward" else "-1")

    def linked(self) -> dict[str, str]:
        if not self.run.readings:
            return {}
        number, at = self._moment()
        link = {"reading": str(number), "word": str(at + 1), "phase": self.phase}
        return link | ({"numbers": "on"} if self.numbers else {})

    def in_sight(self) -> None:
        if self.run.readings:
            self._seek(self._moment())

    def _choose(self, number: int, at: int) -> None:
        if readings := self.run.readings:
            self.chosen = number, max(0, min(at, len(readings[number].costs) - 1))

    def _watching(self) -> bool:
        player = self.shared.player
        return player.playing and SPEEDS[player.speed][0] <= FOLLOWABLE

    def _moment(self) -> Moment:
        if self.chosen:
            return self.chosen
        number, reading = len(self.run.readings) - 1, self.run.readings[-1]
        if self.run.reading or self.shared.player.busy(self.run):
            return number, len(reading.costs) - 1
        if self._telling[0] != number:
            self._telling = number, telling_word(reading)
        return self._telling

    def _seek(self, moment: Moment) -> None:
        """Have this table made, or else the one before it, which may be wanted next."""
        before = moment[0], max(moment[1] - 1, 0)
        missing = [each for each in (moment, before) if each not in self.history.tables]
        if not (missing and self.history.usable):
            return
        if not (self.job and self._sought == missing[0]):
            self._sought = missing[0]
            self.start(self.history.seek(missing[0]))

    def _table(self, moment: Moment, settlement: Settlement) -> BettingTable:
        """The whole table if it is at hand, and until then its lit cells alone."""
        history = self.history
        if moment not in history.tables and history.is_near(moment):
            self.job = None
            list(history.seek(moment))
        elif self.chosen or self._watching():
            self._seek(moment)
        return history.tables.get(moment) or settled_table(settlement)

    def view(self) -> Child:
        if not self.run.readings:
            return self._unread()
        moment = number, at = self._moment()
        reading = self.run.readings[number]
        if reading.settlements is None:
            return self._not_kept(reading, moment)
        settlement = reading.settlements[at]
        table = self._table(moment, settlement)
        panels = (
            self._bet(table, moment),
            (reveal_picture(table), _cost(settlement)),
            (settle_picture(table), self._rule(settlement)),
        )
        # A new id makes new elements, whose animations play. Not so in a hurry.
        still = self.shared.player.busy(self.run) and not self.chosen
        phases = (
            h(
                f"div.phase.{phase}" + ".now" * (phase == self.phase),
                h("p.title", h("b", count), title),
                panel,
            )
            for count, (phase, title), panel in zip(
                (1, 2, 3), PHASES.items(), panels, strict=True
            )
        )
        return (
            self._controls(number, at),
            _passage(reading, at),
            self._tabs(),
            h("div.phases", phases, id=None if still else f"table-{number}-{at}"),
            self._onward(),
            colour_key(table),
            self._numbers(settlement),
        )

    def _not_kept(self, reading: Reading, moment: Moment) -> Child:
        """The run came back from a snapshot, which has only its latest settlements."""
        self._seek(moment)
        says = READING_AGAIN if self.job else "Reload the page to see this word’s bets."
        return (
            self._controls(*moment),
            _passage(reading, moment[1]),
            h("div.empty", h("p", says), self.job.view() if self.job else None),
        )

    def _unread(self) -> Html:
        read = self.market.words_read
        says = (
            f"This market came from a file, having read {counted(read, 'word')}. "
            "A file does not hold past settlements."
            if read
            else "The market is empty: no traders, and no words. Whatever comes first "
            "will be new, and will have to be spelled out."
        )
        steps = (
            self.button("controls.read", "Start reading", look="primary"),
            self.button("controls.word", "Read one word"),
        )
        return h(
            "div.beside-table",
            bet_picture(quoted_table(self.market.quote(), ())),
            h("div.empty", h("p", says), h("div.controls", steps)),
        )

    def _controls(self, number: int, at: int) -> Html:
        readings = self.run.readings
        nearby = range(max(number - NEARBY, 0), min(number + NEARBY, len(readings)))
        pages = {
            str(each): f"{each + 1}: {self.session.page_name(readings[each].page)}"
            for each in sorted({0, *nearby, len(readings) - 1})
        }
        read = len(readings[number].costs)
        return h(
            "div.controls.tight",
            self.menu("reading", "In order read", pages, number),
            self.slider("word", f"Word {at + 1:,} of {read:,}", at + 1, 1, read),
            h(
                "div.controls",
                self.button("step", "← Back", value=-1, aria_label="Back one word"),
                self.button(
                    "step", "Forward →", value=1, aria_label="Forward one word"
                ),
                self.button("follow", "Follow the run", disabled=not self.chosen),
            ),
        )

    def _tabs(self) -> Html:
        tabs = (
            self.button(
                "phase",
                phase.capitalize(),
                value=phase,
                aria_pressed=str(phase == self.phase).lower(),
            )
            for phase in PHASES
        )
        return h("div.phase-tabs", tabs)

    def _onward(self) -> Html:
        phase, says = {
            "bet": ("reveal", "Reveal the word"),
            "reveal": ("settle", "Settle the bets"),
            "settle": ("next", "Next word"),
        }[self.phase]
        return self.button("phase", says, value=phase, look="primary.onward")

    def _bet(self, table: BettingTable, moment: Moment) -> Child:
        touched = self._touched
        lit = touched[1] if touched and touched[0] == moment else None
        lit = lit if lit in table.prices else None
        drawn = bet_picture(
            table, lit, lambda word: {"data_do": "table.light", "data_value": word}
        )
        favourites = (
            self.button(
                "light",
                h("bdi", shortened(called(word))),
                value=word,
                look="small.chip",
                aria_pressed=str(word == lit).lower(),
            )
            for word in list(table.prices)[:4]
        )
        says: Child = (
            (h("b", "Width"), " is a bettor’s share of the stakes. "),
            (h("b", "Height"), " is its belief in a word. So a word’s "),
            (h("b", "area"), " is its price."),
        )
        if lit is not None:
            word = quoted(lit) if lit else "A new word"
            price = h("b.price", percent(table.prices[lit]))
            says = word, " covers ", price, " of the table, all columns together."
        if not (whole := bool(table.columns[0].ranked)):
            says = READING_AGAIN
            if self.shared.player.busy(self.run) and not self.job:
                says = (
                    f"Pause, or slow to {FOLLOWABLE} words a second, to see the bets."
                )
        return drawn, h("p", says), whole and h("div.chips", favourites)

    def _rule(self, settlement: Settlement) -> Html:
        gains, loses = h("b.gain", "gains"), h("b.loss", "loses")
        if any(bet.kind == "maker" and bet.rival_belief for bet in settlement.bets):
            return h(
                "p",
                ("The dashed line is the price. A bettor above it ", gains),
                (", and one below it ", loses, ". Stakes move when the page turns."),
            )
        return h(
            "p",
            "A trader’s rival is its parent, on its right. Above the dashed line it ",
            (gains, " trust, and below it ", loses, ". A word dearer than "),
            f"{self.run.settings.theta:g} bits opens a new trader, if there is room.",
        )

    def _numbers(self, settlement: Settlement) -> Child:
        fold = self.button(
            "numbers",
            h("span.fold-mark", aria_hidden="true"),
            "The exact numbers, and the equations filled in",
            value="off" if self.numbers else "on",
            look="bare.fold",
            aria_expanded=str(self.numbers).lower(),
        )
        foot = h("div.table-foot", fold, heat_key())
        if not self.numbers and self.shared.player.busy(self.run):
            return foot
        # Folded numbers are there too, for print and for readers with no scripts.
        return foot, h(
            "div.exact" + ".folded" * (not self.numbers),
            h("div", settlement_view(settlement)),
            h("p.quiet", f"{counted(self.market.census().traders, 'trader')} now."),
            h("div.workings", worked_equations(settlement, self.run.settings)),
        )


def telling_word(reading: Reading) -> int:
    """A word worth opening on: fairly cheap, and with a few sizeable stakes."""

    def interest(at: int) -> float:
        assert reading.settlements is not None
        settlement = reading.settlements[at]
        sizeable = [bet for bet in settlement.bets if bet.share > 0.1]
        fates = {change(bet) for bet in sizeable}  # somebody wins, and somebody loses
        variety = min(len(sizeable), 4) + len(fates) + bool(settlement.born)
        return variety + 2 * settlement.word.isalpha() - settlement.cost / 3

    cheapest = sorted(range(len(reading.costs)), key=reading.costs.__getitem__)
    return max(cheapest[:200], key=interest)


def _passage(reading: Reading, at: int) -> Html:
    """The part of a page around one word. Any word that has been read can be chosen."""
    start, near = at - at % SCREENFUL, at - at % PHONEFUL

    def extra(offset: int) -> str:
        far = " data-far" * (not near <= start + offset < near + PHONEFUL)
        return f' data-do="table.word" data-value="{start + offset + 1}"{far}'

    shown = slice(start, start + SCREENFUL)
    return coloured(reading.words[shown], reading.costs[shown], at - start, extra)


def _cost(settlement: Settlement) -> Html:
    halved = settlement.cost - settlement.spelling_bits
    total = h("b.loss", f"{settlement.cost:,.2f} bits")
    rest: Child = f"That is {halved:.2f} halvings, so the word costs ", total, "."
    if settlement.new:
        letters = (h("i", letter) for letter in shortened(settlement.word))
        rest = (
            f"That is {halved:.2f} halvings. Spelling ",
            h("bdi.letters", letters),
            (f" adds {settlement.spelling_bits:,.2f}: ", total, "."),
        )
    lit = h("b.price.large", percent(settlement.price)), " of the table is lit. "
    return h("div.halved", halvings(settlement.price), h("p", lit, rest, pips(halved)))


def colour_key(table: BettingTable) -> Child:
    """A crowded table has no room to name every column, so its colours get a key."""
    kinds = dict.fromkeys(column.kind for column in table.columns)
    return len(kinds) > 3 and h("p.key", (bettor(kind, ()) for kind in kinds))


FIGURES = (TableFigure,)
