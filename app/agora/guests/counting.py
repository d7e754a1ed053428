"""A ready-made guest who counts what has followed a context of the user's choosing."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from agora.core.checks import MOST, require, typed

DISCOUNT = 0.5  # taken from each count, and left to the house


class CountingBettor:
    """It bets (c(w) − ½) / n on each word that has followed the present key.

    That is a trader's belief, except that what is left over goes at the house's prices
    and not at the base rates. Make one with `agora.counting`.
    """

    def __init__(self, key: Callable[[list[str]], object], name: str) -> None:
        self._key, self.name = key, name
        self._counts: dict[str, Counter[str]] = {}
        self._totals: Counter[str] = Counter()

    def __call__(self, page: list[str]) -> dict[str, float]:
        context = self.context(page)
        counts, total = self._counts.get(context, Counter()), self._totals[context]
        return {word: (count - DISCOUNT) / total for word, count in counts.items()}

    def context(self, page: list[str]) -> str:
        """The page's key, as JSON so that it can be saved."""
        return json.dumps(self._key(page))

    def offer(self, context: str, word: str) -> tuple[float, float]:
        """Its share on one word, and on all words, without listing them all."""
        if not (total := self._totals.get(context)):
            return 0.0, 0.0
        counts = self._counts[context]
        share = (count - DISCOUNT) / total if (count := counts.get(word)) else 0.0
        return share, 1 - DISCOUNT * len(counts) / total

    def learn(self, page: list[str], word: str) -> None:
        if (context := self.context(page)) != "null":  # a key of None sits out
            self._counts.setdefault(context, Counter())[word] += 1
            self._totals[context] += 1

    def unlearn(self, page: list[str], word: str) -> None:
        """Take back one `learn`, because the call that it was part of has failed."""
        if (context := self.context(page)) != "null":
            self._counts[context] -= Counter([word])
            self._totals[context] -= 1

    def state(self) -> dict[str, dict[str, int]]:
        return {key: dict(counts) for key, counts in self._counts.items() if counts}

    def restore(self, state: Any) -> None:
        rows: Sequence[tuple[str, Any]] = list(typed(state, dict).items())
        for _, counts in rows:
            numbers = typed(counts, dict).values()
            require(all(0 < typed(each, int) < MOST for each in numbers), "counts")
        self._counts = {key: Counter(counts) for key, counts in rows}
        self._totals = Counter({key: sum(counts.values()) for key, counts in rows})
