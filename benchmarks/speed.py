"""The classic market's speed, in the library and as a command, beside its peers."""

import json
import statistics
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from nltk.lm import WittenBellInterpolated
from nltk.util import everygrams

from agora import Market, Run, Settings
from agora.opponents import reading_and_exam
from agora.pages import Book, Page
from benchmarks.report import (
    AGORA,
    Report,
    Row,
    Table,
    against,
    job,
    median_job,
    median_seconds,
    target,
)
from benchmarks.texts import CORPUS, LONG, SIZES, text_file, words_of
from builder.ppmd import ppmd_bits
from builder.sources import node_tool
from examples.plain_market import PlainMarket
from tests.oracle import plain_run

ORDER = 6  # five words of context and the word itself, as in the market


def javascript_seconds(size: str, repeats: int) -> float:
    peer = Path(__file__).parent / "peers/plain_market.mjs"
    runs = (
        json.loads(job(node_tool("node"), peer, text_file(size)).output)
        for _ in range(repeats)
    )
    return float(statistics.median(run["seconds"] for run in runs))


def measure() -> Report:
    (runs, whole), (speeds, paces) = whole_runs(), rates()
    return Report([runs, speeds], headlines=[whole, *paces])


def whole_runs() -> tuple[Table, Row]:
    rows, pairs = [], {}
    for size in SIZES:
        words, repeats = words_of(size), 1 if size == LONG else 7
        book = Book.cut(words, Settings())
        javascript = javascript_seconds(size, repeats)
        bare = median_seconds(partial(_run, words, analyst=False), repeats)
        full = median_seconds(partial(_run, words, analyst=True), repeats)
        plain = "–"
        if size != LONG:
            work = partial(_plain, book)
            plain = f"{median_seconds(work, 3):.3f}"
        command = median_job(AGORA, "read", text_file(size), "--json", repeats=repeats)
        pairs[size] = bare, javascript
        times = bare, full, command.seconds
        rows.append(
            [
                f"{size} ({len(words):,})",
                f"{javascript:.3f}",
                plain,
                *(f"{each:.3f}" for each in times),
            ]
        )
        rows[-1] += [f"{command.peak_megabytes:.0f}", f"{bare / javascript:.2f}×"]
    table = Table(
        "A whole run, in seconds",
        "Taste the unread pages, read one, sit the exam, and repeat, from words in "
        "memory. Medians of seven (of one, for the long text). The JavaScript peer "
        "has no analyst and no guard; plain Python is the market in "
        "`examples/plain_market.py`. On the long text Agora bounds its tasting and "
        "its running exam and the peer does not, so that ratio flatters Agora. The "
        "command's time includes starting Python.",
        [
            "Text (words)",
            "JavaScript",
            "Plain Python",
            "No analyst",
            "With analyst",
            "`agora read`",
            "Its peak MB",
            "No analyst ÷ JavaScript",
        ],
        rows,
    )
    return table, against(
        "A whole run, native, no analyst, against JavaScript", 0.45, *pairs[CORPUS]
    )


def _run(words: Sequence[str], *, analyst: bool) -> None:
    Run(words, analyst=analyst).finish()


def _plain(book: Book) -> None:
    plain_run(PlainMarket(), book.unsealed, book.exam)


def _nltk(pages: Sequence[Page]) -> WittenBellInterpolated:
    model = WittenBellInterpolated(ORDER)
    model.fit(
        (everygrams(page, max_len=ORDER) for page in pages),
        (word for page in pages for word in page),
    )
    return model


def _learned(pages: Sequence[Page], *, analyst: bool) -> Market:
    market = Market(analyst=analyst)
    for page in pages:
        market.read(page)
    return market


def _rates(size: str) -> tuple[list[Row], list[Row]]:
    book, repeats = Book.cut(words_of(size), Settings()), 1 if size == LONG else 5
    pages = list(book.unsealed.values())
    exam = book.exam[:20]
    read, priced = sum(map(len, pages)), sum(map(len, exam))
    model = _nltk(pages)

    def score() -> list[float]:
        return [
            model.score(word, page[max(at - ORDER + 1, 0) : at])
            for page in exam
            for at, word in enumerate(page)
        ]

    peer = (
        read / median_seconds(lambda: _nltk(pages), min(repeats, 3)),
        priced / median_seconds(score, min(repeats, 3)),
    )
    rows, targets = [[size, "`nltk.lm`", f"{peer[0]:,.0f}", f"{peer[1]:,.0f}"]], []
    ppmd = read / median_seconds(lambda: ppmd_bits(*reading_and_exam(book)), 1)
    rows.append([size, "PPMd, trying every order", f"{ppmd:,.0f}", "–"])
    for analyst in (False, True):
        market = _learned(pages, analyst=analyst)
        learn = partial(_learned, pages, analyst=analyst)
        learning = read / median_seconds(learn, repeats)
        pricing = priced / median_seconds(partial(market.price_pages, exam), 9)
        learned, scored = learning / peer[0], pricing / peer[1]
        name, which = (
            ("Agora", "with the analyst")
            if analyst
            else ("Agora, no analyst", "no analyst")
        )
        rows.append(
            [
                size,
                name,
                f"{learning:,.0f} ({learned:.1f}×)",
                f"{pricing:,.0f} ({scored:.1f}×)",
            ]
        )
        targets += [
            target(
                f"Learning, {which}, against `nltk.lm`",
                "10× as fast",
                f"{learned:.1f}×",
                learned >= 10,
            ),
            target(
                f"Pricing, {which}, against `nltk.lm`",
                "20× as fast",
                f"{scored:.0f}×",
                scored >= 20,
            ),
        ]
    return rows, targets


def rates() -> tuple[Table, list[Row]]:
    measured = {size: _rates(size) for size in SIZES}
    table = Table(
        "Learning and pricing, in words a second",
        f"`nltk.lm` is Witten-Bell at order {ORDER}, on the same pages; ratios are to "
        "it. Pricing starts from words that the market has not been shown before.",
        ["Text", "Learner", "Learning", "Pricing"],
        [row for rows, _ in measured.values() for row in rows],
        detail=True,
    )
    return table, measured[CORPUS][1]
