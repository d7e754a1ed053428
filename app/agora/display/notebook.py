"""What a notebook shows for a record: the essay's pictures, with their styles."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from agora.betting.settlements import Settlements
from agora.display.bets import colour, settlement_view
from agora.display.curves import learning_curve, stake_curve
from agora.display.markup import Child, Html, h, html
from agora.display.notable import bits_saved, words_before
from agora.display.numbers import counted, figures, percent
from agora.display.table import (
    ANY_NEW_WORD,
    BettingTable,
    Cell,
    Column,
    left_to_right,
    settled_table,
)
from agora.display.table_picture import bet_picture, reveal_picture
from agora.display.trees import tree_view
from agora.display.words import coloured, heat_key, quoted, shortened
from agora.records import (
    RECALLED,
    Account,
    Candidate,
    NotableBet,
    Odds,
    PricedText,
    Settlement,
    Tree,
)
from agora.run import Result

WORDS_SHOWN, PRICES_SHOWN = 2000, 10
Record = Account | Odds | PricedText | Result | Settlement | Settlements | Tree


def cell(record: Record) -> str:
    """HTML that needs nothing from outside, and styles nothing outside."""
    match record:
        case Result():
            view, sheets = _result(record), ["curves"]
        case Account():
            view, sheets = _account(record), ["curves"]
        case Odds():
            view, sheets = _odds(record), ["table"]
        case Settlement():
            table = reveal_picture(settled_table(record))
            view, sheets = _panels(table, settlement_view(record)), ["table"]
        case Tree():
            view, sheets = tree_view(record), ["trees"]
        case PricedText():
            view, sheets = _passage(record.words, record.costs.tolist()), []
        case Settlements():
            words = [each.word for each in record[:WORDS_SHOWN]]
            costs = [each.cost for each in record[:WORDS_SHOWN]]
            view, sheets = _passage(words, costs, len(record)), []
    styles = (
        Html(Path(__file__).with_name(f"{name}.css").read_text("utf-8"))
        for name in ("records", *sheets, "notebook")
    )
    # The last two classes keep MathJax from reading dollar signs as mathematics.
    frame = "div.agora.notebook.tex2jax_ignore.mathjax_ignore"
    return str(h(frame, h("style", styles), view))


def _panels(*panels: Child) -> Html:
    """Side by side if there is room, and otherwise one above the other."""
    return h("div.panels", (h("div", panel) for panel in panels if panel))


def _plot(caption: str, curve: Html, says: str) -> Html:
    return html(
        h("p.caption", caption), h("div.plot", curve, role="img", aria_label=says)
    )


def _passage(words: Sequence[str], costs: Sequence[float], of: int = 0) -> Html:
    """Words in the colours of their costs. They may be only the first `of` so many."""
    mean = f"{sum(costs) / max(len(costs), 1):.2f} bits a word"
    summary = f"{counted(len(words), 'word')} at {mean}."
    if of > len(words):
        summary = f"The first {len(words):,} of {of:,} words, at {mean}."
    elif len(words) > WORDS_SHOWN:
        summary += f" The first {WORDS_SHOWN:,} are shown."
    passage = coloured(words[:WORDS_SHOWN], costs[:WORDS_SHOWN])
    return html(h("p", summary), passage, heat_key())


def _result(result: Result) -> Html:
    deflate = result.deflate_bits_per_word
    summary = h(
        "p",
        h("b", f"{result.bits_per_word:.2f} bits a word"),
        f" on an exam of {counted(result.exam_words, 'word')}, where deflate pays "
        f"{deflate:.2f}. The market has read {counted(result.words_read, 'word')}, and "
        f"has {counted(result.traders, 'trader')}.",
    )
    guests = [h("p", _standing(account)) for account in result.accounts]
    if not (sittings := result.curve.sittings()):
        return html(summary, guests)
    # The line runs straight from each sitting to the next.
    read = [point.words_read for point in result.curve]
    bits = np.interp(read, *np.transpose(sittings)).tolist()
    caption = "Bits a word on the exam as the pages are read, with learning off"
    says = (
        f"The exam cost {bits[0]:.1f} bits a word after one page, and {bits[-1]:.1f} "
        f"after {len(bits):,}. Deflate pays {deflate:.1f}."
    )
    return html(summary, guests, _plot(caption, learning_curve(bits, deflate), says))


def _standing(account: Account) -> Html:
    name = h("span.bettor.guest", h("bdi", shortened(account.name)))
    if not account.exam_words:
        return html(name, f" has bet at {counted(account.tables, 'table')}.")
    saved = account.bits_per_word_saved
    verb, look = ("saves", "gain") if saved >= 0 else ("costs", "loss")
    return html(
        name,
        f" {verb} ",
        h(f"b.{look}", f"{abs(saved):.3f} bits a word"),
        f". It bet on {account.exam_tables:,} of the exam's "
        f"{counted(account.exam_words, 'word')}.",
    )


def _account(account: Account) -> Html:
    history = None
    if stakes := [stake for _, stake in account.stakes]:
        says = (
            f"Its stake was {figures(stakes[0], 2)} times the pot after one page, and "
            f"{figures(stakes[-1], 2)} after {len(stakes):,}."
        )
        history = _plot("Its stake after each page", stake_curve(stakes), says)
    bets = [
        (h("p.caption", f"Its {which} bets, and the bits saved"), map(_notable, some))
        for which, some in (("best", account.best), ("worst", account.worst))
        if some
    ]
    return html(h("p", _standing(account)), _panels(history, bets))


def _notable(bet: NotableBet) -> Html:
    passage = h("p.passage", words_before(bet), quoted(bet.word), dir="auto")
    return h("div.notable", bits_saved(bet), passage)


def odds_table(odds: Odds) -> BettingTable:
    """The table as far as some odds tell it: a column has only the words they list."""
    listed = sorted([*odds.candidates, odds.new_word], key=lambda each: -each.price)
    words = [each.word or ANY_NEW_WORD for each in listed]
    columns = []
    for backings in zip(*(each.backers for each in listed), strict=True):
        beliefs = dict(zip(words, (each.belief for each in backings), strict=True))
        cells, above = {}, 0.0
        for word in sorted(words, key=beliefs.__getitem__, reverse=True):
            cells[word] = Cell(beliefs[word], above)
            above += beliefs[word]
        who = backings[0]
        columns.append(
            Column(who.kind, who.context, who.share, who.name, tuple(cells), cells)
        )
    prices = dict(zip(words, (each.price for each in listed), strict=True))
    return BettingTable(odds.context[-RECALLED:], tuple(left_to_right(columns)), prices)


def _odds(odds: Odds) -> Html:
    listed = [*odds.candidates[:PRICES_SHOWN], odds.new_word]
    highest = max(each.price for each in listed)

    def line(candidate: Candidate) -> Child:
        parts = (
            h(
                f"i.{colour(backer.kind, backer.context)}",
                style=f"width:{100 * backer.price / highest:.1f}%",
            )
            for backer in left_to_right(candidate.backers)
        )
        return (
            h("span", quoted(candidate.word) if candidate.word else "a new word"),
            h("span.bar", parts),
            h("span", percent(candidate.price)),
            h("span.quiet", f"{candidate.bits:z.1f} bits"),
        )

    caption = (
        "A column's width is a bettor's stake, and a cell's height is its belief. A "
        "word's price is its area. The first word of this list is lit."
    )
    return _panels(
        bet_picture(odds_table(odds), listed[0].word or ANY_NEW_WORD),
        (h("p.caption", caption), h("div.prices", map(line, listed))),
    )
