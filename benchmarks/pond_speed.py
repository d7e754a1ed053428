"""The pond's time and memory, and its reservoir's speed beside reservoirpy's."""

import json
import tempfile
from collections import deque
from functools import partial
from pathlib import Path

import numpy as np
from reservoirpy.nodes import Reservoir as PeerReservoir

from agora.pond import CLASSIC, FAST, Preset, finish, studying
from agora.pond.alphabet import Alphabet
from agora.pond.reservoir import Reservoir
from agora_cli.pond import split
from benchmarks.report import (
    AGORA,
    TARGET_COLUMNS,
    Report,
    Table,
    TimedCommand,
    median_job,
    median_seconds,
    target,
)
from builder.joined import joined
from builder.wikipedia import build_wikipedia, plain_words

FULL = (
    2_500_000  # characters: 2,000,000 to train on, and 250,000 each to tune and test on
)
SIZES = {"a short text": 10_000, "a corpus": 300_000, "ten corpora": 3_000_000}
PEER_CHARACTERS, OUR_CHARACTERS = 20_000, 250_000


def lengths(characters: int) -> tuple[int, int, int]:
    return characters * 8 // 10, characters // 10, characters // 10


def command(
    path: Path, characters: int, *options: str, repeats: int = 1
) -> TimedCommand:
    """The median run of `agora pond`."""
    parts = (
        f"--{part}={n}"
        for part, n in zip(("train", "valid", "test"), lengths(characters), strict=True)
    )
    return median_job(AGORA, "pond", path, "--json", *parts, *options, repeats=repeats)


def library_seconds(text: str, characters: int) -> float:
    train, valid, test = split(text, *lengths(characters))
    return median_seconds(
        lambda: finish(studying(train, test, valid=valid, longest_order=5)), 3
    )


def our_rate(text: str, preset: Preset) -> float:
    alphabet = Alphabet(text)
    reservoir, symbols = (
        Reservoir(preset, len(alphabet)),
        alphabet.encode(text[:OUR_CHARACTERS]),
    )
    return len(symbols) / median_seconds(
        lambda: deque(reservoir.read(symbols), maxlen=0), 3
    )


def peer_rate(text: str, connectivity: float) -> float:
    alphabet = Alphabet(text)
    inputs = np.eye(len(alphabet), dtype=np.float32)[
        alphabet.encode(text[:PEER_CHARACTERS])
    ]
    reservoir = PeerReservoir(
        CLASSIC.units,
        sr=CLASSIC.rho,
        rc_connectivity=connectivity,
        dtype=np.float32,
        seed=0,
    )
    reservoir.run(inputs[:10])  # this builds its weights
    return len(inputs) / median_seconds(partial(reservoir.run, inputs), 3)


def product_rate() -> float:
    """States a second if W x were all the work: the ceiling that BLAS sets."""
    weights = np.ones((CLASSIC.units, CLASSIC.units), np.float32)
    return CLASSIC.units / median_seconds(lambda: weights @ weights, 51)


def measure() -> Report:
    wikipedia = build_wikipedia()
    text = wikipedia.read_text("ascii")
    classic, fast = (
        command(wikipedia, FULL, "--preset=classic"),
        command(wikipedia, FULL, repeats=3),
    )
    learning = command(wikipedia, FULL, "--keep-learning")
    books = " ".join(plain_words(joined().read_text("utf-8")))
    with tempfile.TemporaryDirectory() as folder:

        def on_books(characters: int, repeats: int) -> TimedCommand:
            path = Path(folder, "books.txt")
            path.write_text(books[:characters], "ascii")
            return command(path, characters, repeats=repeats)

        two, twenty = on_books(FULL, 1), on_books(10 * FULL, 1)
        sized = {
            name: on_books(characters, 3 if characters < FULL else 1)
            for name, characters in SIZES.items()
        }
    ours, ring = our_rate(text, CLASSIC), our_rate(text, FAST)
    sparse, dense = peer_rate(text, 0.1), peer_rate(text, 1.0)

    speedup, growth = classic.seconds / fast.seconds, twenty.seconds / two.seconds
    added = lengths(10 * FULL)[0] - lengths(FULL)[0]
    each = 1e6 * (twenty.peak_megabytes - two.peak_megabytes) / added
    lead = ours / max(sparse, dense)
    headline = target(
        "A 1,000-unit reservoir, against reservoirpy",
        "4× as fast",
        f"{lead:.1f}×",
        lead >= 4,
    )
    jobs = {
        "classic, Wikipedia": classic,
        "fast, Wikipedia": fast,
        "fast with `--keep-learning`, Wikipedia": learning,
        "fast, books": two,
        "fast, books, ten times as much (20M to train on)": twenty,
    }
    targets = [
        (
            "classic: the whole job",
            "at most 45 s",
            f"{classic.seconds:.1f} s",
            classic.seconds <= 45,
        ),
        (
            "classic: memory",
            "at most 1,500 MB",
            f"{classic.peak_megabytes:,.0f} MB",
            classic.peak_megabytes <= 1500,
        ),
        ("fast: speed against classic", "at least 5×", f"{speedup:.1f}×", speedup >= 5),
        (
            "fast: memory",
            "at most 600 MB",
            f"{fast.peak_megabytes:,.0f} MB",
            fast.peak_megabytes <= 600,
        ),
        (
            "fast: memory for each training character",
            "at most 70 bytes",
            f"{each:.0f} bytes",
            each <= 70,
        ),
        (
            "fast: time for ten times the text",
            "at most 15×",
            f"{growth:.1f}×",
            growth <= 15,
        ),
    ]
    rates = {
        "the dense product W x alone": product_rate(),
        "classic: 1,000 units, dense": ours,
        "reservoirpy: 1,000 units, dense": dense,
        "reservoirpy: 1,000 units, 10% connected (its default)": sparse,
        "fast: a ring of 64 units": ring,
    }
    return Report(
        [
            Table(
                "Targets",
                "From the tables below. Two minutes were reported for the classic "
                "design's 500,000 searches alone; the whole job here includes as "
                "many. The memory for each character is the growth in the job's peak "
                "from 2 to 20 million, with the other two parts growing in step.",
                TARGET_COLUMNS,
                [target(*row) for row in targets],
            ),
            Table(
                "Whole jobs",
                "`agora pond` from start to exit, with 2,000,000 characters to train "
                "on and 250,000 each to tune and test on, 5-gram included. The books "
                "are the pinned packages' texts, joined with nothing repeated and "
                "reduced to a–z and space.",
                ["Job", "Seconds", "Peak MB", "Test bpc", "5-gram"],
                [
                    [name, f"{run.seconds:.1f}", f"{run.peak_megabytes:,.0f}"]
                    + [
                        f"{json.loads(run.output)[key]:.3f}"
                        for key in ("test_bpc", "fivegram_test_bpc")
                    ]
                    for name, run in jobs.items()
                ],
            ),
            Table(
                "Library and command line",
                "The fast preset on the start of the books, split 80 : 10 : 10. The "
                "command's time includes starting Python and reading the file.",
                [
                    "Text",
                    "Characters",
                    "Library, seconds",
                    "Command, seconds",
                    "Command, peak MB",
                ],
                [
                    [
                        name,
                        f"{SIZES[name]:,}",
                        f"{library_seconds(books, SIZES[name]):.2f}",
                        f"{run.seconds:.2f}",
                        f"{run.peak_megabytes:,.0f}",
                    ]
                    for name, run in sized.items()
                ],
                detail=True,
            ),
            Table(
                "Reservoir states",
                "On Wikipedia text, in single precision. Agora cuts the text into "
                "lanes and reads them side by side; reservoirpy reads it in one "
                "pass. The headline ratio is to its quicker rate.",
                ["Reservoir", "Characters a second"],
                [[name, f"{rate:,.0f}"] for name, rate in rates.items()],
                detail=True,
            ),
        ],
        {
            "classic_seconds": classic.seconds,
            "fast_seconds": fast.seconds,
            "classic_megabytes": classic.peak_megabytes,
            "fast_megabytes": fast.peak_megabytes,
        },
        [headline],
    )
