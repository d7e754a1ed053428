"""Word vectors, found by counting: a truncated SVD of what each word is seen beside."""

import numpy as np

from agora.core.arrays import Floats, Indices, grown, largest
from agora.core.checks import MOST, State, checked, require_once
from agora.core.mixer import Weights
from agora.reformed.passage import Passage

SIZE = 64  # of each of a word's two vectors
FEATURES = 6 * SIZE + 1  # of a table
WAIT = 200_000  # words that must be read before there are any vectors
GROWTH = 0.3  # they are renewed when the text has grown by this fraction
MOST_WORDS = 12_000  # that have vectors
LEAST_COUNT = 2  # for a word to be given them
NEIGHBOURS = 400  # the commonest words count as neighbours; others, by their roles
REMEMBERED = 1_000_000  # vectors are made from no more than this many latest words
SECTION = 500  # words; shorter pages are joined up to about this length


class WordVectors:
    """A word has a row in `usage`, for its neighbours, and in `topic`, for its pages.

    It keeps its row for good. Row 0 is all zeros, and serves the words that have none.
    """

    def __init__(self) -> None:
        self.words: Indices = np.zeros(1, np.intp)  # by row
        self.usage: Weights = np.zeros((1, SIZE), np.float32)
        self.topic: Weights = np.zeros((1, SIZE), np.float32)
        # How much a word says about the topic of its page, from 0 to 1
        self.telling: Weights = np.zeros(1, np.float32)
        self.made_at = 0  # the length of the text when they were last renewed
        self._rows: Indices = np.zeros(1, np.intp)

    def rows(self, known: int) -> Indices:
        """By word number."""
        self._rows = grown(self._rows, known)
        return self._rows[:known]

    def features(self, passage: Passage, numbers: Indices) -> Weights:
        """How the last words are used, and the topics of the page and the last line.

        `numbers` has the word at each place. This gives a row for each table.
        """
        rows, at, top = self.rows(numbers.max() + 1)[numbers], passage.at, passage.top
        usage, topic = self.usage[rows], self.topic[rows] * self.telling[rows, None]
        usages, topics = (np.cumsum(each, 0, dtype=float) for each in (usage, topic))

        def total(sums: Floats, nearest: int, furthest: int) -> Floats:
            """Over the words that stand so many places back."""
            last = np.maximum(at - nearest, top)
            return sums[last] - sums[np.maximum(at - furthest - 1, top)]

        page = total(topics, 1, 200) + 0.3 * total(topics, 1, len(rows))
        page /= np.linalg.norm(page, axis=1, keepdims=True) + 2
        further, line = 0.3 * total(usages, 3, 10), 0.4 * total(topics, 1, 20)
        always = np.full((len(passage), 1), 0.5)
        columns = [*usage[passage.back[:3]], further, page, line, always]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def learn(self, text: Indices, counts: Floats, roles: Indices) -> None:
        """Renew the vectors, if that is due."""
        if len(text) >= max(WAIT, self.made_at * (1 + GROWTH)):
            self.made_at = len(text)
            self.renew(text, counts, roles)

    def renew(self, text: Indices, counts: Floats, roles: Indices) -> None:
        commonest = largest(counts, len(counts))
        due = (self.rows(len(counts)) == 0) & (counts >= LEAST_COUNT)
        self.words = np.append(self.words, commonest[due[commonest]])[:MOST_WORDS]
        self._rows[self.words] = np.arange(len(self.words))
        text, size = text[-REMEMBERED:], len(self.words)
        rows, counts = self.rows(len(counts))[text], counts[self.words]
        weights = (counts**0.25).astype(np.float32)

        kinds = NEIGHBOURS + roles
        kinds[commonest[:NEIGHBOURS]] = np.arange(len(commonest[:NEIGHBOURS]))
        beside = [
            _association(_tally(np.roll(rows, step), kinds[text], size)) / abs(step)
            for step in (1, -1, 2, -2)
        ]
        self.usage = _reduced(np.hstack(beside), weights, self.usage)
        del beside

        tops = np.maximum.accumulate(np.arange(len(text)) * (text == 0))
        on_pages = _tally(rows, tops // SECTION, size)
        found_on = np.count_nonzero(on_pages, axis=1)
        rarity = np.log(on_pages.shape[1] / (1 + found_on)).clip(0, 4) / 4
        self.telling = (rarity * counts / (counts + 5)).astype(np.float32)
        weights *= rarity
        self.topic = _reduced(_association(on_pages, 2), weights, self.topic)

    def state(self) -> State:
        return {
            "words": self.words.astype(np.int32),
            "usage": self.usage,
            "topic": self.topic,
            "telling": self.telling,
            "made_at": np.array(self.made_at, np.int64),
        }

    def restore(self, state: State, known: int) -> None:
        self.words = checked(state, "words", np.intp, (None,), 0, known - 1)
        require_once(self.words, "one row for a word")
        shape = len(self.words), SIZE
        self.usage = checked(state, "usage", np.float32, shape, -1, 1)
        self.topic = checked(state, "topic", np.float32, shape, -1, 1)
        self.telling = checked(state, "telling", np.float32, shape[:1], 0, 1)
        self.made_at = int(checked(state, "made_at", np.int64, (), 0, MOST))
        self.rows(known)[self.words] = np.arange(len(self.words))


def _tally(rows: Indices, columns: Indices, size: int) -> Weights:
    counts = np.zeros((size, columns.max() + 1), np.float32)
    np.add.at(counts.ravel(), rows * counts.shape[1] + columns, np.float32(1))
    return counts


def _association(counts: Weights, doubt: float = 1) -> Weights:
    """log(1 + observed / expected / doubt), in place: a smooth cousin of PPMI."""
    by_row, by_column = counts.sum(axis=1, keepdims=True) + 1, counts.sum(axis=0) + 1
    counts *= by_column.sum() / by_column / doubt
    counts /= by_row
    return np.log1p(counts, out=counts)


def _reduced(profiles: Weights, weights: Weights, before: Weights) -> Weights:
    """Unit vectors along the main directions of some rows, by subspace iteration.

    It starts from the vectors as they were `before`, and never rotates them needlessly,
    so that what was learned about the old ones holds for the new.
    """
    profiles /= _lengths(profiles) + 1e-3
    profiles -= weights @ profiles / (weights.sum() + 1e-9)
    # A little noise gives a start where there is none.
    noise = np.random.default_rng(0).standard_normal((len(profiles), SIZE), np.float32)
    noise /= 100
    vectors: Weights = grown(before, len(profiles))[: len(profiles)] + noise
    for _ in range(2):
        axes = profiles.T @ (vectors * weights[:, None])
        np.matmul(profiles, axes @ _evener(axes, 0.5), out=vectors)
    vectors = unit_rows(vectors @ _evener(vectors * weights[:, None], 0.25))
    vectors[0] = 0
    return vectors


def _evener(rows: Weights, power: float) -> Weights:
    """The symmetric matrix that makes the columns orthogonal, at a `power` of ½."""
    spreads, axes = np.linalg.eigh((rows.T @ rows).astype(float))
    spreads = np.maximum(spreads / (spreads.mean() + 1e-30), 1e-4)
    evener: Weights = (axes * spreads**-power @ axes.T).astype(np.float32)
    return evener


def unit_rows(rows: Weights) -> Weights:
    """Each row at a length of 1, unless it is all zeros."""
    return rows / (_lengths(rows) + 1e-6)


def _lengths(rows: Weights) -> Weights:
    lengths: Weights = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return lengths
