"""The reformed market's speed, natively and on the browser's Python."""

import json
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import agora
from agora import Market, Run
from agora.proof import prove
from benchmarks.report import (
    TARGET_COLUMNS,
    Report,
    Row,
    Table,
    job,
    median_seconds,
    target,
    verdict,
)
from builder import ROOT
from builder.joined import joined
from builder.runtime import build_runtime
from builder.sources import node_tool

IN_PYODIDE = """
import json, agora
from agora.proof import prove
from time import perf_counter

words, started = agora.words(agora.corpus({name!r})), perf_counter()
run, steps = agora.Run(words, rules="reformed", record=True), []
while not run.done:
    before = perf_counter()
    next(run.stepping(), None)
    steps.append(perf_counter() - before)
bits, read = run.finish().exam_bits, perf_counter()
proved = {proving} and prove(run).round_trip and perf_counter() - read
order = [point.page for point in run.curve]
figures = dict(seconds=read - started, step=max(steps), proof=proved, bits=bits)
print(json.dumps(dict(figures, order=order)))
"""


def measure() -> Report:
    table, headline = native()
    return Report([table, on_pyodide()], headlines=[headline])


def learning_rate(words: list[str], repeats: int, **changes: Any) -> float:
    return len(words) / median_seconds(
        lambda: Market(rules="reformed", **changes).read(words), repeats
    )


def native() -> tuple[Table, Row]:
    play = agora.words(agora.corpus("shakespeare"))
    long = agora.words(joined().read_text("utf-8")[:4_000_000])[: 10 * len(play)]

    def learning(what: str, words: list[str], repeats: int) -> Row:
        rate = learning_rate(words, repeats)
        return target(what, "40,000 words/s", f"{rate:,.0f} words/s", rate >= 40_000)

    headline = learning("Learning under the reformed rules, native", play, 5)
    rows = [
        learning("Learning a short text (6,000 words)", play[:6000], 5),
    ]
    for off in {}, {"library": False}, {"readout": False}:
        what = f"Learning joined books ({len(long):,} words)"
        what += "".join(f", `{name}=off`" for name in off)
        rows.append([what, "", f"{learning_rate(long, 1, **off):,.0f} words/s", ""])
    rate = learning_rate(["spam"] * 10**5, 1)
    rows.append(["Learning one word, 100,000 times", "", f"{rate:,.0f} words/s", ""])

    runs = [Run(play, rules="reformed") for _ in range(3)]
    seconds = median(median_seconds(run.finish, 1) for run in runs)
    rows.append(["A whole run, with tastes and exams", "", f"{seconds:.2f} s", ""])
    run, market = runs[0], runs[0].market
    rate = run.exam.words / median_seconds(lambda: market.price_pages(run.exam.pages))
    rows.append(["Pricing new text", "", f"{rate:,.0f} words/s", ""])
    questions: dict[str, Callable[[], object]] = {
        "Odds for the next word": lambda: market.odds("what is the"),
        "The family tree from the maker down": market.tree,
    }
    for title, question in questions.items():
        rows.append([title, "", f"{1000 * median_seconds(question):.1f} ms", ""])
    seconds = median_seconds(lambda: prove(run), 3)
    what = "The proof: rereading, coding and decoding"
    rows.append(target(what, "2.65 s", f"{seconds:.2f} s", seconds <= 2.65))
    method = (
        "Medians, from words in memory. Where no text is named, it is `shakespeare`."
    )
    return Table("Natively", method, TARGET_COLUMNS, rows), headline


def on_pyodide() -> Table:
    script, rows = Path(__file__).with_name("reform_pyodide.mjs"), []
    for name in "shakespeare", "hugo":
        code = IN_PYODIDE.format(name=name, proving=name == "shakespeare")
        there = json.loads(
            job(node_tool("node"), script, build_runtime(), ROOT / "app", code).output
        )
        here = Run(agora.corpus(name), rules="reformed").finish()
        gap = abs(there["bits"] - here.exam_bits)
        same = there["order"] == [point.page for point in here.curve]
        rows.append(
            [
                name,
                f"{there['seconds']:.1f} s",
                f"{1000 * there['step']:.0f} ms",
                f"{there['proof']:.1f} s" if there["proof"] else "",
                f"{gap / here.exam_words:.0e}",
                "same" if same else "different",
                verdict(gap <= 0.001 * here.exam_words and same),
            ]
        )
    return Table(
        "On the browser's Python",
        "One whole run as the page's worker makes it, on Pyodide and its NumPy under "
        "Node. The target is the native run's pages in the same order "
        "for the same bits a word, to 0.001.",
        [
            "Corpus",
            "Whole run",
            "Longest slice",
            "Proof",
            "Bits a word from native",
            "Order",
            "Verdict",
        ],
        rows,
    )
