"""Pages as arrays, and the words that can be seen from each table."""

import zlib
from functools import lru_cache

import numpy as np

from agora.core.arrays import Indices, Keys, Mask, ranking, run_starts, spans
from agora.core.hash_table import blend
from agora.records import RECALLED
from agora.text.words import SENTENCE_ENDS

ENDINGS = 256  # a word's last two letters are hashed to 1…255; 0 is a page's edge
MARK, STOP, QUOTE = 1, 2, 4
ENDING_SHIFT = 3  # a shape is an ending followed by those three bits
ANY_WORD = "?"  # holds the place of a word that is yet to come


def is_mark(word: str) -> bool:
    return not word[:1].isalnum()


@lru_cache(maxsize=1 << 15)
def shape(word: str) -> int:
    """A word's ending, and whether it is punctuation, a stop or a quotation mark."""
    if not word:
        return MARK | STOP
    ending = 1 + zlib.crc32(word[-2:].encode()) % (ENDINGS - 1)
    flags = MARK * is_mark(word) | STOP * (word in SENTENCE_ENDS)
    return ending << ENDING_SHIFT | flags | QUOTE * (word in '"«»')


def suffix_keys(history: Indices) -> list[Keys]:
    """Keys for the last 1, 2, … symbols, given the symbols 1, 2, … places back."""
    keys: list[Keys] = []
    for older in history:
        keys.append(blend(keys[-1] if keys else 1, older))
    return keys


class Passage:
    """Some pages end to end, with a 0 at the top of each.

    A *symbol* is a word's number, which even an unread word has here. A *place* is an
    index into `symbols`. A *table* is a place whose word is to be priced.
    """

    def __init__(self, symbols: Indices, shapes: Indices, at: Indices) -> None:
        # By place
        self.symbols, self.shapes = symbols, shapes
        self.endings: Indices = shapes >> ENDING_SHIFT
        self.places = np.arange(len(symbols))
        self.tops: Indices = np.maximum.accumulate(self.places * (symbols == 0))
        # By table: its place, and that of the top of its page
        self.at, self.top = at, self.tops[at]
        # By distance and table: the places 1, 2, … back, stopping at the top
        steps = np.arange(1, RECALLED + 1)[:, None]
        self.back: Indices = np.maximum(at - steps, self.top)
        self.history: Indices = symbols[self.back]
        self._suffixes: list[Keys] = []
        self._phrases: list[Mentions] = []

    def __len__(self) -> int:
        return len(self.at)

    def has(self, flag: int) -> Mask:
        """The places whose words are a MARK, a STOP or a QUOTE."""
        flagged: Mask = self.shapes & flag != 0
        return flagged

    def latest(self, where: Mask) -> Indices:
        """For each table, the last place before it where this holds, or its top."""
        last = np.maximum.accumulate(self.places * where)[self.at - 1]
        return np.maximum(last, self.top)

    def suffix(self, words: int) -> Keys:
        """For each table, a key for this many words before it."""
        keys = self._suffixes
        while len(keys) < words:
            keys.append(blend(keys[-1] if keys else 1, self.history[len(keys)]))
        return keys[words - 1]

    def phrases(self, words: int) -> "Mentions":
        """Where each symbol stands, grouped by page and the `words` − 1 before it."""
        made = self._phrases
        while len(made) < words:
            groups = np.append(0, made[-1].firsts[:-1]) if made else self.tops
            made.append(Mentions(self.symbols, groups))
        return made[words - 1]

    def earlier(self) -> tuple[Indices, Indices]:
        """Every pair of a table and an earlier place on its page."""
        lengths = self.at - self.top - 1
        return np.repeat(np.arange(len(self)), lengths), spans(self.top + 1, lengths)


class Mentions:
    """An index that counts how often a thing has stood earlier in a group of places.

    Each place has a stamp made of its thing, its group and itself, and a binary search
    of the sorted stamps does the counting. A group is named by a place, such as the top
    of a page.

    >>> mentions = Mentions(np.array([7, 7, 3, 7, 7]), np.array([0, 0, 0, 0, 4]))
    >>> mentions.firsts.tolist(), mentions.repeats.tolist()
    ([0, 0, 2, 0, 4], [0, 1, 0, 2, 0])
    >>> mentions.before(np.array([3, 3, 3]), np.array([7, 3, 5])).tolist()
    [2, 1, 0]
    >>> mentions.before(np.array([3]), np.array([7]), within=2).tolist()
    [1]
    """

    def __init__(self, things: Indices, groups: Indices) -> None:
        self._bits = len(things).bit_length()
        self._things, self._groups, places = things, groups, np.arange(len(things))
        order = ranking(groups, len(things))
        order = order[ranking(things[order], int(things.max()) + 1)]
        self._stamps = self._stamp(order, things[order]) + order
        starts = run_starts(self._stamps >> self._bits)
        self._ranks, self.firsts = np.empty_like(order), np.empty_like(order)
        self._ranks[order], self.firsts[order] = places, order[starts]
        # By place: `firsts` is where its thing first stood in its group, and `repeats`
        # is how often it had stood there before.
        self.repeats: Indices = self._ranks - self._ranks[self.firsts]

    def before(
        self, at: Indices, things: Indices, within: int | None = None
    ) -> Indices:
        """How often each thing stands before a place, in that place's group.

        With `within`, only so many places before it are counted.
        """
        stamps, search = self._stamp(at, things), self._stamps.searchsorted
        # The thing asked about is usually the one at the place, which needs no search.
        (others,) = (things != self._things[at]).nonzero()
        ends, starts = self._ranks[at], self._ranks[self.firsts[at]]
        ends[others] = search(stamps[others] + at[others])
        starts[others] = search(stamps[others])
        if within:
            (far,) = (ends > starts).nonzero()
            starts[far] = search(stamps[far] + np.maximum(at[far] - within, 0))
        return ends - starts

    def _stamp(self, at: Indices, things: Indices) -> Keys:
        return (
            (things.astype(np.int64) << self._bits) + self._groups[at]
        ) << self._bits
