"""The whole job: fill a pond, tune it, and score it beside the n-grams."""

from dataclasses import dataclass

import numpy as np

from agora.core.arrays import Floats
from agora.core.errors import AgoraError
from agora.core.progress import Work, portion
from agora.core.showing import brief, counted
from agora.core.tables import Rows, Tabular
from agora.pond.alphabet import Alphabet, Symbols
from agora.pond.ngrams import kneser_ney
from agora.pond.pond import Pond
from agora.pond.presets import FAST, Preset
from agora.pond.records import BlendCurve, PricedCharacter, SharedSuffixes, TotalCosts
from agora.pond.reservoir import WASHOUT
from agora.pond.suffixes import Survey
from agora.pond.training import even_sample, fill, tuned
from agora.pond.vote import Voters, bits

LEAST_TRAINING, LEAST_VALIDATION = 500, 50
MOST_CHARACTERS = 50_000_000
# In drawers of unlimited size this is minutes of work, and ten times the benchmark's.
MOST_COMPARISONS = 10**11
HELD_OUT = 0.08  # of the training text, when no validation text is given
SURVEYED = 4096  # test characters behind the shared suffixes
FILING, TUNING, TEST = "Filing states", "Tuning the vote", "Sitting the test"
CURVE = (*(step / 40 for step in range(40)), 0.985, 0.992, 0.996, 0.999)


@dataclass(frozen=True, eq=False)
class CharacterCosts:
    """Bits for each character of one text."""

    pond: Floats
    readout: Floats
    fivegram: Floats
    best_ngram: Floats

    @property
    def score(self) -> TotalCosts:
        each = self.pond, self.readout, self.fivegram, self.best_ngram
        return TotalCosts(len(self.pond), *(float(costs.sum()) for costs in each))

    def __repr__(self) -> str:
        means = f"pond {self.pond.mean():.3f}, 5-gram {self.fivegram.mean():.3f}"
        return brief(self, f"{counted(len(self.pond), 'character')}, {means} bits each")


@dataclass(frozen=True, eq=False)
class Study(Tabular):
    pond: Pond
    trained: int  # characters
    valid: CharacterCosts
    test: CharacterCosts
    best_order: int
    shared_suffixes: SharedSuffixes
    test_text: str
    _sample: Voters  # of the validation text
    _sample_spelling: float  # bits a character

    def blend_curve(
        self, *, sigma: float | None = None, w: float | None = None
    ) -> BlendCurve:
        sigma, w = self.pond.knobs(sigma, w)
        prices, w = self._sample.prices(sigma), min(w, CURVE[-1])
        *curve, at_w = (
            bits(prices(each)) + self._sample_spelling for each in (*CURVE, w)
        )
        fivegram = self.valid.fivegram[even_sample(len(self.valid.fivegram))]
        return BlendCurve(sigma, CURVE, tuple(curve), w, at_w, float(fivegram.mean()))

    def step(
        self, place: int, *, sigma: float | None = None, w: float | None = None
    ) -> PricedCharacter:
        """The prediction for a test character, with none of the test text filed."""
        if not 0 <= place < len(self.test_text):
            raise AgoraError(
                f"The test text has {len(self.test_text):,} characters, "
                f"so none is number {place:,}."
            )
        sigma, w = self.pond.knobs(sigma, w)
        before = self.test_text[max(place - WASHOUT, 0) : place]
        prediction = self.pond.predict(before, sigma=sigma, w=min(w, CURVE[-1]))
        character, alphabet = self.test_text[place], self.pond.alphabet
        known_as = alphabet.decode(alphabet.encode(character))
        came = next(
            each for each in prediction.candidates if each.character == known_as
        )
        blend, readout = (
            alphabet.spelling_bits(character) - np.log2([came.blend, came.readout])
        ).tolist()
        return PricedCharacter(prediction, character, blend, readout)

    def rows(self) -> Rows:
        """A row for each character of the test text, with the bits that each paid."""
        costs = {name: bits.tolist() for name, bits in vars(self.test).items()}
        return [
            {"character": character} | {name: costs[name][at] for name in costs}
            for at, character in enumerate(self.test_text)
        ]

    def __repr__(self) -> str:
        pond = f"{self.test.pond.mean():.3f} bits a character"
        fivegram = f"5-gram {self.test.fivegram.mean():.3f}"
        return brief(self, f"{pond} ({fivegram}), after {self.trained:,} characters")


def studying(
    train: str,
    test: str,
    *,
    valid: str | None = None,
    preset: Preset = FAST,
    keep_learning: bool = False,
    longest_order: int = 9,
) -> Work[Study]:
    """The whole job, in slices. Without `valid`, the end of `train` is held out."""
    if valid is None:
        kept = len(train) - max(round(HELD_OUT * len(train)), LEAST_VALIDATION)
        train, valid = train[: max(kept, 0)], train[max(kept, 0) :]
    _check(len(train), len(valid), len(test))
    alphabet = Alphabet(train)
    text = alphabet.encode(train + valid + test)
    texts = np.split(text, [len(train), len(train) + len(valid)])
    if not preset.largest_drawer:
        _check_crowding(texts, len(alphabet), keep_learning)

    counting = kneser_ney(text, len(train), len(alphabet), max(longest_order, 5))
    best_order, fivegram, best_ngram = yield from portion(
        0, 0.2, _fivegram_and_best(counting, len(valid))
    )
    pond = yield from portion(0.2, 0.55, fill(alphabet, texts[0], preset), FILING)

    queries = yield from portion(0.55, 0.58, pond.read(texts[1], keep_learning), TUNING)
    pond, found = yield from portion(0.58, 0.72, tuned(pond, queries), TUNING)
    sampled = even_sample(len(valid))
    sample = pond.voters(found.at(sampled))
    prices = yield from portion(0.72, 0.78, pond.prices(queries, found), TUNING)
    on_valid = prices, queries.readout, fivegram[: len(valid)], best_ngram[: len(valid)]
    del queries, found  # they take much memory

    queries = yield from portion(0.78, 0.82, pond.read(texts[2], keep_learning), TEST)
    survey = Survey(even_sample(len(test), SURVEYED))
    prices = yield from portion(0.82, 1, pond.prices(queries, watch=survey.add), TEST)
    on_test = prices, queries.readout, fivegram[len(valid) :], best_ngram[len(valid) :]
    del queries

    spelling = alphabet.spelling_bits(valid)
    return Study(
        pond,
        len(train),
        _costs(on_valid, spelling),
        _costs(on_test, alphabet.spelling_bits(test)),
        best_order,
        survey.result(),
        test,
        sample,
        float(spelling[sampled].mean()),
    )


def _fivegram_and_best(
    counting: Work[dict[int, Floats]], valid: int
) -> Work[tuple[int, Floats, Floats]]:
    """The best order on the first `valid` prices, the 5-gram's prices, and its own."""
    prices = yield from counting
    best = min(prices, key=lambda order: bits(prices[order][:valid]))
    return best, prices[5], prices[best]


def _costs(prices: tuple[Floats, ...], spelling: Floats) -> CharacterCosts:
    return CharacterCosts(*(spelling - np.log2(each) for each in prices))


def _check(train: int, valid: int, test: int) -> None:
    if train < LEAST_TRAINING or valid < LEAST_VALIDATION or test < 1:
        raise AgoraError(
            f"The pond needs at least {LEAST_TRAINING} characters to train on, "
            f"{LEAST_VALIDATION} to tune on and one to test on. "
            f"It was given {train:,}, {valid:,} and {test:,}."
        )
    if train + valid + test > MOST_CHARACTERS:
        raise AgoraError(
            f"The pond takes at most {MOST_CHARACTERS:,} characters, "
            f"not {train + valid + test:,}."
        )


def _check_crowding(texts: list[Symbols], symbols: int, keep_learning: bool) -> None:
    """The time to search whole drawers grows as the square of a text's length."""
    filed, asked = (
        np.bincount(
            text[:-1].astype(np.intp) * symbols + text[1:], minlength=symbols**2
        ).astype(float)
        for text in (texts[0], np.append(texts[1], texts[2]))
    )
    if (filed + keep_learning * asked / 2) @ asked > MOST_COMPARISONS:
        raise AgoraError(
            "This text crowds the classic drawers too much. "
            "Use less of it, or the fast preset."
        )
