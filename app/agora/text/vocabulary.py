"""The words that a market has read, numbered in the order that it met them."""

from collections.abc import Iterable, Sequence
from itertools import repeat

NO_WORD = 0  # the number of every word not yet read, and of the edge of a page


class Vocabulary:
    """A two-way map between words and their numbers, which start at 1."""

    def __init__(self) -> None:
        self.words = [""]  # by number; it only ever grows
        self._numbers: dict[str, int] = {}

    def __len__(self) -> int:
        """One more than the highest number, so an array this long fits them all."""
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self._numbers

    def find(self, words: Iterable[str]) -> list[int]:
        return list(map(self._numbers.get, words, repeat(NO_WORD)))

    def enrol(self, words: Sequence[str]) -> list[int]:
        """Like `find`, but new words get the next numbers."""
        known = self._numbers.get
        return [known(word) or self._add(word) for word in words]

    def _add(self, word: str) -> int:
        self._numbers[word] = number = len(self.words)
        self.words.append(word)
        return number

    def spell(self, numbers: Iterable[int]) -> tuple[str, ...]:
        return tuple(map(self.words.__getitem__, numbers))
