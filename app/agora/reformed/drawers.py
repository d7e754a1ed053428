"""The library's drawers: a short key for each context read, beside the word that came.

Similar keys share a drawer, so a search looks in only one. In the field's words, this
is an inverted file index, with centres found by k-means.
"""

from collections.abc import Iterator

import numpy as np

from agora.core.arrays import Indices, ranking
from agora.core.checks import State, checked, require
from agora.core.mixer import Weights
from agora.reformed.knowledge import Knowledge
from agora.reformed.passage import Passage
from agora.reformed.word_vectors import FEATURES, SIZE, unit_rows

KEY = 48  # numbers in a key
DRAWERS = 256
ROUNDS = 4  # of k-means
DRAWER_SIZE = 4096  # a drawer keeps only this many of its latest keys
SECTION = 16_384  # the text is filed this many words at a time
REMEMBERED = 64  # sections that are filed again when the word vectors are renewed
# The library closes for good at this many sections. By then it could hold only half of
# the text, and it would take half of the market's time.
CLOSING = 2 * REMEMBERED
AT_ONCE = 4096  # searches, which bounds the memory if all go to one drawer
LAST_WORD = 0.5  # the weight in a key of the last word's own vector
WHITENING = 0.3  # a key's axes are divided by their variances to this power


class WordDrawers:
    """Everything here follows from the text, the vectors, and four saved arrays."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        # A key is (features − mean) @ axes, scaled to a length of 1.
        self._mean: Weights = np.zeros(FEATURES, np.float32)
        self._axes: Weights = np.zeros((FEATURES, KEY), np.float32)
        self._centres: Weights = np.zeros((0, KEY), np.float32)
        self._first = self._filed = 0  # the range of sections in the drawers
        self._keys: list[Weights] = []
        self._words: list[Indices] = []

    @property
    def in_use(self) -> bool:
        return len(self._centres) > 0

    @property
    def _sections(self) -> int:
        """How many whole ones the text has."""
        return len(self._knowledge.text) // SECTION

    def nearest(self, features: Weights, count: int) -> tuple[Indices, Weights]:
        """The words that followed each table's nearest keys, and those keys' cosines.

        Where a drawer has too few, the rest are word 0 at a cosine of −1.
        """
        self._file()
        keys = self._keys_of(features)
        words = np.zeros((len(keys), count), np.intp)
        cosines = np.full((len(keys), count), -1, np.float32)
        for first in range(0, len(keys), AT_ONCE):
            for drawer, rows in self._by_drawer(keys[first : first + AT_ONCE]):
                near = keys[tables := first + rows] @ self._keys[drawer].T
                if kept := min(count, near.shape[1]):
                    best = near.argpartition(-kept)[:, -kept:]
                    words[tables, :kept] = self._words[drawer][best]
                    cosines[tables, :kept] = np.take_along_axis(near, best, axis=1)
        return words, cosines

    def keep_up(self) -> None:
        """Start afresh if the vectors have just been renewed, or close."""
        knowledge, sections = self._knowledge, self._sections
        renewed = knowledge.vectors.made_at == len(knowledge.text)
        if sections >= CLOSING:
            self._centres = self._centres[:0]
            self._empty()
        elif renewed and sections and knowledge.readout.any():
            self._first = max(sections - REMEMBERED, 0)
            spread = np.linspace(self._first, sections - 1, 3).astype(int).tolist()
            self._choose_keys(np.vstack([self._section(each)[0] for each in spread]))
            self._empty()

    def _choose_keys(self, sample: Weights) -> None:
        """Keep the main directions of what the readout makes of some features."""
        self._mean = sample.mean(axis=0)
        centred, readout = sample - self._mean, self._knowledge.readout
        covariance = centred.T @ centred / len(sample)
        size = np.sqrt(np.trace(readout.T @ covariance @ readout)) + 1e-9
        weights = np.hstack([readout / size, LAST_WORD * np.eye(FEATURES, SIZE)])
        variances, axes = np.linalg.eigh(weights.T @ covariance @ weights)
        scales = np.maximum(variances[-KEY:], 1e-9) ** -WHITENING
        self._axes = (weights @ axes[:, -KEY:] * scales).astype(np.float32)
        keys = self._keys_of(sample)
        self._centres = keys[np.arange(DRAWERS) * len(keys) // DRAWERS]
        for _ in range(ROUNDS):
            sums = [keys[rows].sum(axis=0) for _, rows in self._by_drawer(keys)]
            self._centres = unit_rows(np.array(sums))

    def _empty(self) -> None:
        self._keys = [np.zeros((0, KEY), np.float32) for _ in self._centres]
        self._words = [np.zeros(0, np.intp) for _ in self._centres]
        self._filed = self._first

    def _file(self) -> None:
        """Put in every whole section that is not yet there."""
        due = range(self._filed, self._sections)
        if not due:
            return
        keys, words = [[each] for each in self._keys], [[each] for each in self._words]
        for section in due:
            features, came = self._section(section)
            fresh = self._keys_of(features)
            for drawer, rows in self._by_drawer(fresh):
                keys[drawer].append(fresh[rows])
                words[drawer].append(came[rows])
        for drawer in range(len(self._centres)):
            self._keys[drawer] = np.vstack(keys.pop(0))[-DRAWER_SIZE:].copy()
            self._words[drawer] = np.hstack(words.pop(0))[-DRAWER_SIZE:].copy()
        self._filed = due.stop

    def _section(self, number: int) -> tuple[Weights, Indices]:
        """The features before each word of a section, and the words."""
        knowledge = self._knowledge
        words = np.append(0, knowledge.text[number * SECTION :][:SECTION])
        passage = Passage(words, knowledge.shapes[words], np.flatnonzero(words))
        return knowledge.vectors.features(passage, words), words[passage.at]

    def _keys_of(self, features: Weights) -> Weights:
        return unit_rows(features @ self._axes - self._mean @ self._axes)

    def _by_drawer(self, keys: Weights) -> Iterator[tuple[int, Indices]]:
        """Each drawer that some keys belong in, with their rows."""
        drawers = (keys @ self._centres.T).argmax(axis=1)
        order = ranking(drawers, DRAWERS)
        (starts,) = np.diff(drawers[order], prepend=-1).nonzero()
        return zip(drawers[order[starts]], np.split(order, starts[1:]), strict=True)

    @property
    def bytes(self) -> int:
        """A context is a key and a word. They are counted even before being filed."""
        filed = (self._sections - self._first) * SECTION
        return (4 * KEY + 4) * min(filed, len(self._centres) * DRAWER_SIZE)

    def state(self) -> State:
        if not self.in_use:
            return {}
        first = np.array(self._first, np.int64)
        keys = {"mean": self._mean, "axes": self._axes, "centres": self._centres}
        return keys | {"first": first}

    def restore(self, state: State) -> None:
        if not state:
            return
        self._mean = checked(state, "mean", np.float32, (FEATURES,), -1e6, 1e6)
        self._axes = checked(state, "axes", np.float32, (FEATURES, KEY), -1e15, 1e15)
        self._centres = checked(state, "centres", np.float32, (None, KEY), -1, 1)
        require(len(self._centres) <= DRAWERS, "no more drawers than there can be")
        self._first = int(checked(state, "first", np.int64, (), 0, self._sections))
        self._empty()
