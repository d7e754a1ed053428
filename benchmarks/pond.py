"""The pond's scores on the Wikipedia text, and every claim reported for its design."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from agora.core.arrays import Floats, Indices
from agora.pond import CLASSIC, FAST, Preset, Study, finish, studying
from agora.pond.reservoir import WASHOUT
from agora.pond.training import tuned
from agora_cli.pond import split
from benchmarks.pond_tables import claims, tables
from benchmarks.report import Report
from builder.ppmd import ppmd_bits
from builder.wikipedia import build_wikipedia

Parts = tuple[str, str, str]
RHOS, SEEDS = (0.6, 0.8, CLASSIC.rho), (0, 1, 2)
LONGEST_ORDER = 12
RARITY_CONTEXT = 4  # characters: what the 5-gram goes by
RARITY_BINS = {
    "0": 0,
    "1–9": 1,
    "10–99": 10,
    "100–999": 100,
    "1,000+": 1000,
}  # each one's least count


def study(parts: Parts, preset: Preset, keep_learning: bool = False) -> Study:
    train, valid, test = parts
    order = (
        LONGEST_ORDER if preset == FAST and not keep_learning else 5
    )  # the best order is needed once
    return finish(
        studying(
            train,
            test,
            valid=valid,
            preset=preset,
            keep_learning=keep_learning,
            longest_order=order,
        )
    )


def scores(study: Study) -> dict[str, float]:
    return {
        "valid": study.valid.pond.mean(),
        "test": study.test.pond.mean(),
        "readout": study.test.readout.mean(),
        "sigma": study.pond.sigma,
        "w": study.pond.w,
    }


def shuffled_keys(parts: Parts, study: Study) -> float:
    """Test bpc when keys are shuffled within each drawer, and the vote tuned afresh."""
    pond, library = study.pond, study.pond.library
    places = np.arange(WASHOUT, len(library.text))
    drawers, keys = library.drawers.find(library.text, places), library.keys.copy()
    dealt = np.lexsort((np.random.default_rng(0).random(len(places)), drawers))
    keys[places[np.argsort(drawers)]] = library.keys[places[dealt]]
    pond = replace(pond, library=replace(library, keys=keys))
    valid = finish(pond.read(pond.alphabet.encode(parts[1]), keep_learning=False))
    pond, _ = finish(tuned(pond, valid))
    return float(pond.costs(parts[2]).mean())


def context_counts(parts: Parts) -> Indices:
    """For each test character, how often the characters before it came in training."""
    text = np.frombuffer("".join(parts).encode("ascii"), np.uint8)
    contexts = np.zeros(len(text), np.int64)
    for back in range(1, RARITY_CONTEXT + 1):
        contexts[back:] = contexts[back:] * 128 + text[:-back]
    trained, asked = np.sort(contexts[: len(parts[0])]), contexts[-len(parts[2]) :]
    return trained.searchsorted(asked, "right") - trained.searchsorted(asked, "left")


def rarity(parts: Parts, classic: Study, fast: Study) -> list[dict[str, Any]]:
    bins = np.digitize(context_counts(parts), list(RARITY_BINS.values())) - 1
    costs: dict[str, Floats] = {
        "readout": classic.test.readout,
        "classic": classic.test.pond,
        "gain": classic.test.readout - classic.test.pond,
        "fivegram": classic.test.fivegram,
        "fast": fast.test.pond,
    }
    return [
        {"bin": name, "share": np.mean(bins == at)}
        | {who: each[bins == at].mean() for who, each in costs.items()}
        for at, name in enumerate(RARITY_BINS)
    ]


def blend(study: Study) -> dict[str, Any]:
    curve = study.blend_curve()
    falling = int(np.argmin(curve.bpc))
    crossing = None
    if curve.bpc[falling] < curve.fivegram_bpc:
        crossing = np.interp(
            curve.fivegram_bpc, curve.bpc[falling::-1], curve.ws[falling::-1]
        )
    return asdict(curve) | {"crossing": crossing}


def measure() -> Report:
    train, valid, test = parts = split(
        build_wikipedia().read_text("ascii"), 2_000_000, 250_000, 250_000
    )
    classic, fast = study(parts, CLASSIC), study(parts, FAST)
    learning = study(parts, FAST, keep_learning=True)

    def variant(**changes: Any) -> dict[str, float]:
        preset = replace(CLASSIC, **changes)
        return changes | scores(classic if preset == CLASSIC else study(parts, preset))

    def ppmd(read: str, exam: str) -> float:
        return ppmd_bits(read.encode(), exam.encode()) / len(exam)

    def rung(
        key: str, name: str, kind: str, study: Study, costs: str
    ) -> dict[str, Any]:
        valid, test = (
            getattr(part, costs).mean() for part in (study.valid, study.test)
        )
        return {"key": key, "name": name, "kind": kind, "valid": valid, "bpc": test}

    ladder = [
        rung("readout", "classic readout alone", "pond", classic, "readout"),
        rung("fivegram", "Kneser-Ney 5-gram", "ngram", fast, "fivegram"),
        rung("classic", "classic pond", "pond", classic, "pond"),
        rung(
            "best_ngram",
            f"Kneser-Ney, best order ({fast.best_order})",
            "ngram",
            fast,
            "best_ngram",
        ),
        rung("fast", "fast pond", "pond", fast, "pond"),
        {"key": "ppmd", "name": "PPMd, still learning", "kind": "ppmd"}
        | {"valid": ppmd(train, valid), "bpc": ppmd(train + valid, test)},
        rung("learning", "fast pond, still learning", "pond", learning, "pond"),
    ]
    suffixes = classic.shared_suffixes
    data: dict[str, Any] = {
        "setup": f"Wikipedia text in a–z and space: {len(train):,} characters to "
        f"train on, the next {len(valid):,} to tune on, and the next {len(test):,} to "
        "test on.",
        "ladder": ladder,
        "suffixes": {"all": suffixes.histogram, "nearest": suffixes.histogram_nearest},
        "shuffled_keys": shuffled_keys(parts, fast),
        "rho": [variant(rho=rho) for rho in RHOS],
        "seeds": [variant(seed=seed) for seed in SEEDS],
        "blend": {"classic": blend(classic), "fast": blend(fast)},
        "shared_suffixes": {
            "classic": asdict(classic.shared_suffixes),
            "fast": asdict(fast.shared_suffixes),
        },
        "rarity": rarity(parts, classic, fast),
        "state_gigabytes": len(train) * CLASSIC.units * 4 / 1e9,
        "key_gigabytes": classic.pond.library.keys.nbytes / 1e9,
    }
    data["claims"] = claims(data)
    return Report(tables(data), data)
