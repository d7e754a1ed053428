"""Filling a pond from a training text, and tuning it on a validation text."""

from dataclasses import replace

import numpy as np

from agora.core.arrays import Indices, distinct
from agora.core.progress import Progress, Work, portion
from agora.pond.alphabet import Alphabet, Symbols
from agora.pond.axes import principal_axes
from agora.pond.judge import Judge, voter_features
from agora.pond.library import blank_library
from agora.pond.nearest import as_keys
from agora.pond.pond import Pond
from agora.pond.presets import Preset
from agora.pond.queries import Queries, Retrieval
from agora.pond.readout import Readout
from agora.pond.reservoir import WASHOUT, Reservoir
from agora.pond.vote import tune

SAMPLE = 8192  # validation characters behind σ, w and the blend curve
JUDGE_LESSONS, JUDGE_BATCH = 100_000, 512  # the most characters that it learns from


def even_sample(length: int, most: int = SAMPLE) -> Indices:
    return np.linspace(0, length - 1, min(length, most)).astype(np.intp)


def fill(alphabet: Alphabet, text: Symbols, preset: Preset) -> Work[Pond]:
    """Read the training text once, to teach the readout and file every state."""
    library = yield from portion(0, 0.1, blank_library(text, len(alphabet), preset))
    reservoir = Reservoir(preset, len(alphabet))
    axes = yield from portion(0.1, 0.15, principal_axes(reservoir, text))
    readout = Readout(axes, alphabet.counts)
    projection = axes.directions[:, : preset.key_size].astype(np.float32, order="C")
    read, stride = 0, max(round(len(text) / (preset.lessons or len(text))), 1)
    for batch, (places, states) in enumerate(reservoir.read(text, WASHOUT)):
        library.keys[places] = as_keys(states, projection)
        if batch % stride == 0:
            readout.learn(states, text[places], read / len(text))
        read += len(places)
        yield Progress("Filing states", 0.15 + 0.85 * read / len(text))
    return Pond(alphabet, reservoir, readout, projection, library)


def tuned(pond: Pond, queries: Queries) -> Work[tuple[Pond, Retrieval]]:
    """Fit the judge, σ and w to a validation text. Also gives the neighbours found."""
    pond = replace(pond, library=queries.library, judge=None)
    judged, length = pond.library.preset.judged, len(queries.text)
    shuffled = np.argsort(np.random.default_rng(0).random(length))
    # A short text is gone over twice.
    lessons = np.tile(shuffled[:JUDGE_LESSONS], 2)[:JUDGE_LESSONS]
    sample = even_sample(length)
    places = distinct(np.append(lessons, sample)) if judged else sample
    found = yield from portion(0, 0.4, queries.retrieve(places))
    if judged:
        judge = yield from portion(0.4, 0.7, _judge(pond, found, lessons))
        pond = replace(pond, judge=judge)
    sigma, w = yield from portion(0.7, 1, tune(pond.voters(found.at(sample))))
    return replace(pond, sigma=sigma, w=w), found


def _judge(pond: Pond, found: Retrieval, lessons: Indices) -> Work[Judge]:
    judge = Judge()
    for first in range(0, len(lessons), JUDGE_BATCH):
        batch = found.at(lessons[first : first + JUDGE_BATCH])
        voters = pond.voters(batch)
        beliefs = np.column_stack((voters.backing, voters.readout)).astype(np.float32)
        judge.learn(voter_features(batch.neighbours), beliefs)
        yield Progress("Tuning the vote", first / len(lessons))
    judge.calibrate(voter_features(found.at(lessons[: 4 * JUDGE_BATCH]).neighbours))
    return judge
