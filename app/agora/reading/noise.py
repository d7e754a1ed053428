"""Telling noise from text, by a page's own letters.

A high price does not make a page noise: a new book or a new language is dear too. Noise
is what cannot be learned, because one part of it makes the rest no cheaper. In any
language, runs of letters come back far more often than chance would bring them back.
This test asks nothing of the market, so it holds from the first page on.
"""

import math
import random
import string
from collections.abc import Iterator, Sequence

import numpy as np

from agora.core.arrays import ranking, run_starts
from agora.core.hash_table import pair

FEWEST_LETTERS = 500  # a shorter page has too little to judge by, so it is read
MOST_LETTERS = 4000  # the test looks no further
LONGEST_RUN = 4  # letters in a row
SIGNIFICANT = 5.0  # standard deviations
# In a script of thousands of characters even pairs may not come back within a page, but
# a few characters are then much commoner than the rest. This many times is enough.
UNEVEN = 3.0


def is_noise(page: Sequence[str]) -> bool:
    """Whether a page's letters follow each other as they would by chance.

    >>> is_noise(noise_page(seed=0, words=600)), is_noise(["to", "be", "or"] * 200)
    (True, False)
    """
    text = "".join(page)
    # The opening is nearly always enough to show that a page is text.
    parts = text[:FEWEST_LETTERS], text[:MOST_LETTERS]
    return len(text) >= FEWEST_LETTERS and all(map(_looks_random, parts))


def _looks_random(text: str) -> bool:
    matches = _matches(text)
    same_letter = next(matches) / math.comb(len(text), 2)
    if same_letter * len(set(text)) > UNEVEN or same_letter == 1:
        return False
    for length, found in enumerate(matches, 2):
        by_chance = math.comb(len(text) - length + 1, 2) * same_letter**length
        if found > 1.2 * by_chance + SIGNIFICANT * math.sqrt(by_chance) + 1:
            return False
    return True


def _matches(text: str) -> Iterator[int]:
    """How many pairs of equal runs there are: of one letter, of two, and so on.

    >>> list(_matches("banana"))
    [4, 2, 1, 0]
    """
    letters = np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.intp)
    runs = np.zeros(len(text), np.intp)  # equal runs have equal numbers
    for shift in range(LONGEST_RUN):
        runs, more = runs[: len(text) - shift], letters[shift:]
        order = ranking(runs, len(text))
        order = order[ranking(more[order], int(letters.max()) + 1)]
        runs[order] = firsts = run_starts(pair(runs, more)[order])
        yield int((np.arange(len(runs)) - firsts).sum())


def noise_page(seed: int, words: int, letters: tuple[int, int] = (3, 9)) -> list[str]:
    """A page of random words, each with a number of letters in the given range."""
    draw = random.Random(seed).random  # only random() is the same in every Python
    fewest, most = letters
    lengths = [fewest + int(draw() * (most - fewest + 1)) for _ in range(words)]
    return [
        "".join(string.ascii_lowercase[int(draw() * 26)] for _ in range(length))
        for length in lengths
    ]
