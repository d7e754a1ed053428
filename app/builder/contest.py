"""What the essay and the docs say about the contest, worked out from its results."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median
from typing import Any

import agora
from agora.display.contest import duration
from agora.display.markup import h
from agora.display.numbers import figures
from agora.pages import Book
from builder import ROOT, BuildError

RESULTS = ROOT / "benchmarks/results/contest.json"
# By text and then by learner. benchmarks/contest/entry.py describes an entry.
Entries = dict[str, dict[str, Any]]
Results = dict[str, Entries]

TREEBANK = "treebank"
NETWORKS = ("lstm", "transformer")
NAMES = {
    "reformed": "reformed market",
    "lstm": "LSTM",
    "transformer": "transformer",
    "paq8px": "paq8px",
    "kneser-ney": "Kneser-Ney",
    "ppmd": "PPMd",
    "classic": "classic market",
    "gpt2": "GPT-2",
}
SLIVER = 100  # the wager is that a network needs this many times the market's time
PUBLISHED_LSTM = 82.7  # the medium LSTM's test perplexity, in arXiv:1409.2329
SHOWN_WORDS = 60  # of the exam, in the essay's figure
WEBTEXT_BYTES = 40e9  # GPT-2's training text, by its model card
TRAINING_COST = 3  # a step of training does about three times the work of pricing


def load_results(path: Path = RESULTS) -> Results:
    results: Results = json.loads(path.read_bytes())
    for text, entries in results.items():
        if len({entry["digest"] for entry in entries.values()}) > 1:
            raise BuildError(
                f"The contest's entries for {text} were not all given the same words. "
                "Run the older ones again."
            )
        for network in entries.keys() & NETWORKS:
            _end_at_best(entries[network])
    return results


def _end_at_best(entry: dict[str, Any]) -> None:
    """A network's last stretch has no validation pages, and may do harm. Its result is
    its best sitting, which gives it the benefit of the doubt.
    """
    curve = entry["curve"]
    entry["last_sitting"] = curve[-1]
    entry["curve"] = curve[: curve.index(min(curve, key=lambda point: point[1])) + 1]


def seconds(entry: dict[str, Any]) -> float:
    return float(entry["curve"][-1][0])


def bits(entry: dict[str, Any]) -> float:
    return float(entry["curve"][-1][1])


def time_to_reach(curve: Sequence[Sequence[float]], level: float) -> float:
    """When a curve first comes down to `level` bits, or infinity if it never does.

    Between two points it is a straight line on the chart's logarithmic time axis.
    """
    if curve[0][1] <= level:
        return curve[0][0]
    for (start, high), (end, low) in pairwise(curve):
        if low <= level:
            return start * math.pow(end / start, (high - level) / (high - low))
    return math.inf


def times_to_match(entries: Entries, networks: Sequence[str] = NETWORKS) -> float:
    """The quickest network's time to match the market, over the market's time."""
    market = entries["reformed"]
    curves = (entries[each]["curve"] for each in networks if each in entries)
    return min(time_to_reach(curve, bits(market)) for curve in curves) / seconds(market)


def best_network(entries: Entries) -> dict[str, Any]:
    return min((entries[each] for each in NETWORKS if each in entries), key=bits)


def books_with(results: Results, learner: str) -> dict[str, Entries]:
    """The corpora that a learner was entered for."""
    return {
        name: results[name] for name in agora.catalogue() if learner in results[name]
    }


def pretraining_seconds(results: Results) -> float:
    """One pass over GPT-2's training text, judging by its speed on the exams."""
    entries = [each["gpt2"] for each in books_with(results, "gpt2").values()]
    priced: int = sum(entry["details"]["exam_bytes"] for entry in entries)
    return TRAINING_COST * WEBTEXT_BYTES * sum(map(seconds, entries)) / priced


def contest_figure_data(results: Results) -> dict[str, Any]:
    """What the essay's figure draws, for each corpus."""
    data, pretraining = {}, pretraining_seconds(results)
    for name, entries in books_with(results, "gpt2").items():
        book = Book.cut(agora.corpus(name), agora.Settings())
        market, giant = (entries[k]["details"]["passage"] for k in ("reformed", "gpt2"))
        data[name] = {
            "learners": [
                {"key": key, "name": title, "curve": entries[key]["curve"]}
                for key, title in NAMES.items()
                if key in entries and key not in ("gpt2", "classic")
            ],
            "giant": {
                "key": "gpt2",
                "name": NAMES["gpt2"],
                "curve": [(pretraining, bits(entries["gpt2"]))],
            },
            "passage": {
                "words": book.exam[0][:SHOWN_WORDS],
                "market": market[:SHOWN_WORDS],
                "giant": giant[:SHOWN_WORDS],
            },
        }
    return data


def contest_findings(results: Results) -> dict[str, str]:
    """The essay's sentences about the contest, by the names that it uses for them."""
    books = books_with(results, "lstm").values()
    items = (
        # A number stays on one line with its unit.
        h("li", h("b", head), " ", re.sub(r"(\d) s\b", "\\1\N{NO-BREAK SPACE}s", rest))
        for head, rest in verdicts(results)
    )
    changed = {
        key: _roughly(fmean(entries[key]["changed_per_word"] for entries in books))
        for key in ("reformed", "lstm")
    }
    return {
        "contest_verdicts": h("ul.verdicts", items),
        "contest_pretraining": duration(pretraining_seconds(results)),
        "contest_market_changes": changed["reformed"],
        "contest_lstm_changes": changed["lstm"],
    }


def verdicts(results: Results) -> list[tuple[str, str]]:
    """Each verdict as a heading and the figures behind it."""
    return [
        _on_one_book(results),
        _on_the_treebank(results[TREEBANK]),
        _against_compressors(results),
        _against_gpt2(results),
    ]


def _on_one_book(results: Results) -> tuple[str, str]:
    books = list(books_with(results, "lstm").values())
    matched = [times for each in books if (times := times_to_match(each)) < math.inf]
    leads = [bits(each["reformed"]) - bits(best_network(each)) for each in books]
    took = f"The market needs {_span(seconds(e['reformed']) for e in books)} s."
    if not matched:
        return "On one book, the wager is won.", (
            f"{took} No network catches it on any of {len(books)} books: the better "
            f"one ends {_span((-lead for lead in leads), 2)} bits a word behind."
        )
    if min(matched) >= SLIVER:
        head = "On one book, the wager is won."
    elif min(matched) > 1:
        head = "On one book, the market is quicker, but a network can catch it."
    else:
        head = "On one book, the wager is lost."
    ahead = _span((max(lead, 0) for lead in leads if lead > 0 or max(leads) <= 0), 2)
    return head, (
        f"{took} A network draws level on {_of(len(matched), len(books))} books, after "
        f"{_span(matched)} times as long, and ends {ahead} bits a word ahead. "
        f"Our target was {SLIVER} times."
    )


def _on_the_treebank(entries: Entries) -> tuple[str, str]:
    market, best = entries["reformed"], PUBLISHED_LSTM
    facts = (
        "On the Penn Treebank the market’s perplexity (2 to the power of its bits) is "
        f"{2 ** bits(market):.0f} after {duration(seconds(market))}. "
        f"A published LSTM of 2014 reached {PUBLISHED_LSTM:.0f}."
    )
    if entries.keys() & NETWORKS:
        ours = best_network(entries)
        facts += (
            f" Our best network had reached {2 ** bits(ours):.0f} when we stopped it, "
            f"after {duration(seconds(ours))}."
        )
        if (times := times_to_match(entries)) < math.inf:
            facts += (
                f" The first drew level in {_roughly(times)} times the market’s time."
            )
        best = min(best, 2 ** bits(ours))
    winner = "the market wins" if 2 ** bits(market) < best else "a network wins"
    return f"On a million words, {winner}.", facts


def _against_compressors(results: Results) -> tuple[str, str]:
    pairs = [
        (entries["reformed-learning"], entries["paq8px"])
        for entries in results.values()
        if "paq8px" in entries
    ]
    won = sum(bits(market) < bits(paq) for market, paq in pairs)
    saving = 1 - fmean(bits(market) / bits(paq) for market, paq in pairs)
    speed = median(seconds(paq) / seconds(market) for market, paq in pairs)
    return f"The market beats paq8px on {_of(won, len(pairs))} books.", (
        "When both go on learning through the exam, it pays "
        f"{abs(saving):.1%} {'less' if saving > 0 else 'more'} than that compressor, "
        f"at about {_roughly(speed)} times the speed."
    )


def _against_gpt2(results: Results) -> tuple[str, str]:
    books = books_with(results, "gpt2")
    leads = {name: bits(e["reformed"]) - bits(e["gpt2"]) for name, e in books.items()}
    lost = [lead for lead in leads.values() if lead > 0]
    won = [agora.catalogue()[name].title for name, lead in leads.items() if lead <= 0]
    sentences = [
        f"It leads there by {_span(lost, 1)} bits a word." if lost else "",
        f"The market wins on {' and '.join(won)}." if won else "",
    ]
    head = f"GPT-2 beats it on {_of(len(lost), len(books))} books."
    return head, " ".join(filter(None, sentences))


def _of(count: int, total: int) -> str:
    return f"all {total}" if count == total else f"{count or 'none'} of {total}"


def _roughly(value: float) -> str:
    return figures(float(f"{value:.2g}"), 2)


def _span(values: Iterable[float], places: int | None = None) -> str:
    """The least and the greatest, to some decimal places or else to two figures."""
    shown = [
        _roughly(value) if places is None else f"{value:.{places}f}"
        for value in sorted(values)
    ]
    return " to ".join(dict.fromkeys([shown[0], shown[-1]]))
