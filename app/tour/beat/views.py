"""A bettor's score and faults, drawn. All that they hold is shown as text."""

from math import floor, log10

from agora import Settings
from agora.display.markup import Child, Html, h, html
from agora.display.notable import bits_saved, words_before
from agora.display.numbers import figures, percent
from agora.display.table import BettingTable
from agora.display.table_picture import reveal_picture
from agora.display.words import shortened
from agora.records import Account, NotableBet
from tour.beat.challenges import PLACES
from tour.beat.outcomes import Fault, Score
from tour.charts import chart, ink, level, mark, words_axis
from tour.figure import stats

TABLE_HEIGHT = 150


def saving(bits: float) -> str:
    """
    >>> saving(0.0425001), saving(-0.0002), saving(-0.01)
    ('0.043', '0.000', '-0.010')
    """
    return f"{bits:z.{PLACES}f}"


def headline(score: Score, book: str, market: str) -> Html:
    account = score.account
    saved = account.bits_per_word_saved
    shown = round(saved, PLACES)
    look = "gain" if shown > 0 else "loss" if shown < 0 else "quiet"
    numbers = stats(
        {
            "Exam bits a word saved": h(
                f"span.{look}", saving(saved), data_testid="bettor-saving"
            ),
            "Without your bettor": saving(score.house_bits),
            "With it": saving(score.house_bits - saved),
            "Exam words it bet on": percent(account.exam_tables / account.exam_words),
        }
    )
    return h("div.saving", numbers, h("p.quiet", h("bdi", book), ", ", market))


def stake_chart(account: Account, settings: Settings, book: str, market: str) -> Html:
    """The stake after each page, from where it began. The dashed line is its floor."""
    points = [(0, settings.analyst_stake), *account.stakes]
    least, most = settings.min_analyst_stake, max(1, *(stake for _, stake in points))
    powers = range(floor(log10(least)), floor(log10(most)) + 1)
    if account.stake < 2 * least:
        fate = "It went broke, and is kept at the floor."
    else:
        fate = f"It ended at {figures(account.stake, 2)} times the pot."
    began = f"Its stake began at {figures(settings.analyst_stake)}."
    return h(
        "div",
        h("p.label", "Its stake as it read"),
        h("p.lead", f"{began} {fate}"),
        chart(
            "bettor's stake",
            f"{began} {fate}",
            [{"words read": words, "stake": stake} for words, stake in points],
            level(least, "quiet"),
            mark("line", x="words read", y="stake", stroke=ink("guest"), strokeWidth=2),
            height=250,
            settings=market,
            book=book,
            marginLeft=44,
            x=words_axis(points[-1][0]),
            y={
                "label": "Times the pot",
                "type": "log",
                "domain": [least, most],
                "ticks": [10.0**power for power in powers],
                "tickFormat": "~g",
                "grid": True,
            },
        ),
    )


def bet_view(bet: NotableBet, table: BettingTable) -> Html:
    """One bet in its sentence, and the table at which it was made."""
    stake = sum(each.share for each in table.columns if each.kind == "guest")
    held = percent(stake) if stake < 0.99 else "nearly all"
    backed = percent(bet.share) if bet.share else "nothing"
    said = h("mark", shortened(bet.word))
    return html(
        h("p.lead.passage", words_before(bet), said, dir="auto"),
        reveal_picture(table, TABLE_HEIGHT),
        h(
            "p.small",
            h("span.bettor.guest", "Yours"),
            f" put {backed} on it, with {held} of the stakes: ",
            bits_saved(bet, " bits"),
        ),
    )


def fault_view(fault: Fault, source: str) -> Html:
    code = source.split("\n")
    lines = [
        f"{number:>3}  {code[number - 1].strip()[:120]}"
        for number in fault.lines[-4:]
        if 0 < number <= len(code)
    ]
    listing: Child = lines and h("pre", "\n".join(lines))
    return h(
        "div.fault",
        h("p", fault.message[:600]),
        listing,
        role="alert",
        data_testid="bettor-error",
    )
