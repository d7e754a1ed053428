"""What every bettor may consult: the text so far, and each word's counts and role."""

from collections.abc import Sequence

import numpy as np

from agora.betting.equations import base_rate
from agora.core.arrays import Floats, Indices, Mask, distinct, grown
from agora.core.checks import State, checked, require
from agora.core.mixer import Weights
from agora.core.settings import Settings
from agora.reformed.passage import ENDING_SHIFT, Passage, shape
from agora.reformed.word_classes import WordClasses
from agora.reformed.word_vectors import FEATURES, WordVectors

# The first so many words to be read so often are clues in themselves.
FAMILIAR, FAMILIAR_FROM = 256, 6
RARE_DISCOUNT = 0.25  # taken from each word's count when a role is shared out


class Knowledge:
    """It changes only when a page turns. Its arrays are by word number.

    Number 0 stands for any new word, and has a role to itself.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.classes = WordClasses(sort=settings.analyst, endings=settings.endings)
        self.vectors = WordVectors()
        # The readout leaves its weights here, to tell the library what matters.
        self.readout: Weights = np.zeros((FEATURES, 0), np.float32)
        self.known = 1  # words numbered below this have been learned
        self.counts: Floats = np.zeros(1)
        # C(w): the counts, less the repeats that a one-word trader had seen before
        self.firsts: Floats = np.zeros(1)
        # A small number for each familiar word, and 0 for the rest
        self.familiar: Indices = np.zeros(1, np.intp)
        self.shapes: Indices = np.array([shape("")], np.intp)
        self._text: Indices = np.zeros(1, np.intp)
        # For each page: where its top is in the text, and `known` before it was read
        self._pages: list[tuple[int, int]] = []
        self._length = 1
        self._renew_rates()

    @property
    def text(self) -> Indices:
        """All the words learned, by number, with a 0 before and after each page."""
        return self._text[: self._length]

    @property
    def pages(self) -> int:
        return len(self._pages)

    def page(self, number: int) -> tuple[Indices, Mask]:
        """A page with the 0 at its top, and which of its words were new then."""
        (top, known), *later = self._pages[number : number + 2]
        symbols = self._text[top : later[0][0] if later else self._length - 1]
        highest = np.maximum.accumulate(np.maximum(symbols, known - 1))
        return symbols, highest[1:] > highest[:-1]

    def learn(self, page: Passage, firsts: Mask) -> None:
        """Keep a page, and count its words."""
        words, top = page.symbols[page.at], self._length - 1
        self._pages.append((top, self.known))
        self._length += len(words) + 1
        self._text = grown(self._text, self._length)
        self._text[top + 1 : self._length - 1] = words
        if more := max(int(words.max()) + 1 - self.known, 0):
            self.known += more
            self.counts = np.append(self.counts, np.zeros(more))
            self.firsts = np.append(self.firsts, np.zeros(more))
            self.familiar = np.append(self.familiar, np.zeros(more, np.intp))
            self.shapes = np.append(self.shapes, np.zeros(more, np.intp))
            self.shapes[words] = page.shapes[page.at]
        np.add.at(self.counts, words, 1.0)
        np.add.at(self.firsts, words[firsts], 1.0)
        if (issued := int(self.familiar.max()) + 1) < FAMILIAR:
            due = (self.counts[words] >= FAMILIAR_FROM) & (self.familiar[words] == 0)
            chosen = distinct(words[due])[: FAMILIAR - issued]
            self.familiar[chosen] = issued + np.arange(len(chosen))
        self.classes.learn(self.text, self.counts, self.shapes >> ENDING_SHIFT)
        self._renew_rates()
        if self.settings.readout and self.settings.analyst:
            self.vectors.learn(self.text, self.counts, self.roles)

    def _renew_rates(self) -> None:
        self.roles = self.classes.roles[: self.known]
        self.base = base_rate(self.firsts, self.firsts.sum(), self.known - 1)
        self.classes.weigh(self.firsts - RARE_DISCOUNT)

    @property
    def bytes(self) -> int:
        """The text, four numbers for each different word, and its memberships."""
        return 4 * self._length + (16 + 2 * self.classes.size) * self.known

    def state(self) -> State:
        return {
            "firsts": self.firsts[1:],
            "familiar": self.familiar.astype(np.int32),
            **self.classes.state(),
        }

    def restore(self, state: State, text: Indices, words: Sequence[str]) -> None:
        self._text, self._length = text, len(text)
        tops = np.flatnonzero(text == 0)[:-1]
        known = np.maximum.accumulate(text)[tops] + 1
        self._pages = list(zip(tops.tolist(), known.tolist(), strict=True))
        self.counts = np.bincount(text).astype(float)
        self.counts[0], self.known = 0, len(self.counts)
        firsts = checked(state, "firsts", np.float64, (self.known - 1,), 1, len(text))
        self.firsts = np.insert(firsts, 0, 0)
        self.shapes = np.fromiter(map(shape, words[: self.known]), np.intp)
        self.familiar = checked(
            state, "familiar", np.intp, (self.known,), 0, FAMILIAR - 1
        )
        self.classes.restore(state, self.known)
        self._renew_rates()


def checked_text(state: State, words: int) -> Indices:
    """The text of a saved market whose vocabulary has this many numbers."""
    text = checked(state, "text", np.intp, (None,), 0, words - 1)
    require(text[0] == text[-1] == 0, "whole pages")
    require((text[1:] + text[:-1]).all(), "words on every page")
    require((np.diff(np.maximum.accumulate(text)) <= 1).all(), "words in order")
    return text
