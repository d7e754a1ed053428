"""Measures the market on every corpus, and judges the claims reported for it."""

import json
import os
from dataclasses import asdict, astuple, dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import agora
from agora import Run, Settings
from agora.opponents import reading_and_exam, xz_bits
from agora.pages import Book
from agora.reforms import Bill, trial
from builder import CACHE
from builder.ppmd import ppmd_bits
from builder.stamps import market_files, refresh
from tour.link import DEFAULT_CORPUS
from tour.steps.reforms import USUAL, trial_settings, trials


@dataclass(frozen=True)
class Scores:
    """One corpus's results.

    Unless named otherwise, each is in bits per word on its exam, after reading in page
    order.
    """

    title: str
    language: str
    words_read: int
    deflate: float
    xz: float
    ppmd: float
    reformed: float
    curious: float
    classic: float
    curious_halfway: float
    classic_halfway: float
    no_analyst: float
    analyst_stake: float  # at the end
    liquidated: float  # the share of traders that one sleep removes
    after_sleep: float


@dataclass(frozen=True)
class Claim:
    claim: str
    reported: str
    measured: str
    verdict: str  # "holds", "partly" or "fails"


def final_bill(book: Book, settings: Settings) -> Bill:
    return next(step.bill for step in trial(book, settings) if step.bill)


def measure(name: str) -> Scores:
    corpus, words = agora.catalogue()[name], agora.words(agora.corpus(name))
    run = Run(words, order="page")
    classic, curious = run.finish(), Run(words).finish()
    texts = reading_and_exam(run.book)
    bill = final_bill(run.book, Settings(rules="reformed"))
    sleep, half = run.market.sleep(), len(classic.curve) // 2
    return Scores(
        title=corpus.title,
        language=corpus.language,
        words_read=classic.words_read,
        deflate=classic.deflate_bits_per_word,
        xz=xz_bits(*texts) / run.exam.words,
        ppmd=ppmd_bits(*texts) / run.exam.words,
        reformed=bill.bits_per_word,
        curious=curious.bits_per_word,
        classic=classic.bits_per_word,
        curious_halfway=curious.curve[half].exam_bits_per_word,
        classic_halfway=classic.curve[half].exam_bits_per_word,
        no_analyst=Run(words, order="page", analyst=False).finish().bits_per_word,
        analyst_stake=classic.curve[-1].analyst_stake or 0.0,
        liquidated=1 - sleep.after.traders / sleep.before.traders,
        after_sleep=run.exam.sit(),
    )


def waterfall_bill(name: str) -> tuple[float, ...]:
    """One bar of the waterfall, on the book that the page opens with."""
    return astuple(
        final_bill(
            Book.cut(agora.corpus(DEFAULT_CORPUS), Settings()), trial_settings(name)
        )
    )


def measurements() -> dict[str, Any]:
    """Every corpus's Scores, and the first waterfall.

    They are measured again when the market or the corpora change.
    """
    path = CACHE / "measured.json"

    def write() -> None:
        print("Measuring the market on every corpus", flush=True)
        names, bars = list(agora.catalogue()), trials(USUAL)
        # Each process has a core to itself, so BLAS should start no threads.
        with (
            patch.dict(os.environ, OPENBLAS_NUM_THREADS="1"),
            get_context("spawn").Pool(min(os.cpu_count() or 1, 8)) as pool,
        ):
            scores = dict(
                zip(names, map(asdict, pool.map(measure, names, 1)), strict=True)
            )
            bills = dict(zip(bars, pool.map(waterfall_bill, bars, 1), strict=True))
        path.write_text(
            json.dumps({"scores": scores, "bills": {DEFAULT_CORPUS: bills}})
        )

    here = Path(__file__)
    refresh(path, [*market_files(), here, here.with_name("ppmd.py")], write)
    measured: dict[str, Any] = json.loads(path.read_bytes())
    return measured


def all_scores() -> dict[str, Scores]:
    return {name: Scores(**scores) for name, scores in measurements()["scores"].items()}


def verdict(*parts: bool) -> str:
    return "holds" if all(parts) else "partly" if any(parts) else "fails"


def market_claims(scores: dict[str, Scores]) -> list[Claim]:
    """A reported "about" holds within a tenth for a share, and half for a cost."""
    books = list(scores.values())

    def span(values: list[float], spec: str) -> str:
        return f"{min(values):{spec}} to {max(values):{spec}}".replace("-", "−")

    ranked = sorted(scores, key=lambda name: scores[name].classic)
    cheapest, dearest = ranked[0], ranked[-1]
    dearest_english = [name for name in ranked if scores[name].language == "en"][-1]
    wins = sum(book.classic < book.deflate for book in books)
    liquidated = [b.liquidated for b in books]
    dearer = [b.after_sleep - b.classic for b in books]
    stakes = [b.analyst_stake for b in books]
    saved = [b.no_analyst - b.classic for b in books]
    margins = [1 - b.classic / b.deflate for b in books]
    gains = [b.classic - b.reformed for b in books]
    return [
        Claim(
            "The market beats deflate",
            "On every corpus",
            f"On {wins} of {len(books)}, by {span(margins, '.0%')}",
            verdict(wins == len(books)),
        ),
        Claim(
            "Some books cost more",
            "The Bible is cheapest, Moby-Dick dearest in English, "
            "and French dearest of all",
            f"{scores[cheapest].title} is cheapest, "
            f"{scores[dearest_english].title} dearest in English, "
            f"and {scores[dearest].title} dearest of all",
            verdict(
                cheapest == "bible",
                dearest_english == "moby-dick",
                scores[dearest].language == "fr",
            ),
        ),
        Claim(
            "Sleep is cheap",
            "One removes about 84% of traders, for about 0.1 bit a word",
            f"One removes {span(liquidated, '.0%')}, for {span(dearer, '.2f')} bit",
            verdict(
                abs(fmean(liquidated) / 0.84 - 1) < 0.1,
                abs(fmean(dearer) / 0.1 - 1) < 0.5,
            ),
        ),
        Claim(
            "The analyst is defunded",
            "Yes, though its neighbours make sense",
            f"Its stake of 0.1 ends at {span(stakes, '.3f')}, "
            f"and it saves {span(saved, '.3f')} bit a word",
            verdict(*(stake < 0.1 for stake in stakes)),
        ),
        Claim(
            "Only more data helps",
            "Better betting rules gain only about 0.1 bit a word",
            f"On the same data, the reformed rules gain {span(gains, '.1f')} bits",
            verdict(abs(fmean(gains) / 0.1 - 1) < 0.5),
        ),
    ]
