"""New words as arrays of letters. A letter is a UTF-8 byte, or the end of the word."""

import hashlib
from collections.abc import Sequence

import numpy as np

from agora.arrays import Indices, Keys
from agora.board import END

LONGEST = 40  # bytes of a word that the speller bets on; after that, all letters cost the same
RECALLED_LETTERS = 6
# What a letter is worth at each place, in a prefix's key. Any pattern in these would make keys collide.
_WORTH = np.frombuffer(hashlib.shake_128(b"letters").digest(8 * (LONGEST + 1)), "<i8")


class Letters:
    """Each word's first bytes and its END, end to end. Every letter is a table."""

    def __init__(self, words: Sequence[bytes], after: Indices) -> None:
        """`after` holds the number of the word that each one follows."""
        heads = [word[:LONGEST] for word in words]
        lengths = np.array([len(head) + 1 for head in heads], np.intp)
        self.ends: Indices = np.cumsum(lengths) - 1
        self.starts: Indices = self.ends + 1 - lengths
        self.letters: Indices = np.frombuffer(b" ".join([*heads, b""]), np.uint8).astype(np.intp)
        self.letters[self.ends] = END
        self.after: Indices = np.repeat(after, lengths)
        self.places = np.arange(len(self.letters))
        first = np.repeat(self.starts, lengths)
        self.depth: Indices = self.places - first  # letters before this one
        # The letters 1, 2, … places back. Before a word stands the END of another.
        back = np.maximum(self.places - np.arange(1, RECALLED_LETTERS + 1)[:, None], first - 1)
        self.history: Indices = self.letters[back]
        worth = (self.letters + 1) * _WORTH[self.depth]
        sums = np.cumsum(worth) - worth
        self.prefixes: Keys = sums - sums[first] + 1  # a key for the letters before each table
