"""What an attribution found, and how far it can be trusted."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from agora.core.arrays import Floats
from agora.core.tables import Rows, Tabular

# In bits a word. Two markets that read the same author can differ by this much, through
# the luck of what each read, and resampling the questioned text does not show that.
SMALLEST_MARGIN = 0.05
MAY_BE_ABSENT = (
    "The cheapest author is only the nearest of those given: "
    "the true author may be absent."
)


@dataclass(frozen=True)
class TellingWord:
    """A word that tells the winner from the runner-up."""

    word: str
    count: int  # in the questioned text
    bits: float  # its part of the margin; below 0 if it speaks for the runner-up


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """Whose market paid least for one text."""

    name: str
    words: Sequence[str]
    costs: Mapping[str, Floats]  # each author's bits for each word, the cheapest first
    interval: tuple[float, float]  # of the margin: 95%, from resampling passages
    telling: Sequence[TellingWord]  # the weightiest for each side, the winner's first
    known_as: str | None = None  # the author whose known texts include this very text

    def __repr__(self) -> str:
        return f"<Verdict on {self.name:.40}: {self.summary()}>"

    @property
    def author(self) -> str:
        return next(iter(self.costs))

    @property
    def runner_up(self) -> str:
        return list(self.costs)[1]

    @property
    def bits(self) -> dict[str, float]:
        return {author: float(costs.sum()) for author, costs in self.costs.items()}

    @property
    def margin(self) -> float:
        """The runner-up's bits, less the winner's."""
        bits = self.bits
        return bits[self.runner_up] - bits[self.author]

    @property
    def margin_per_word(self) -> float:
        return self.margin / len(self.words)

    @property
    def too_close(self) -> bool:
        return self.interval[0] <= 0 or self.margin_per_word < SMALLEST_MARGIN

    def summary(self) -> str:
        doubt = ", too close to call" if self.too_close else ""
        return f"{self.author} by {self.margin:,.1f} bits{doubt}"

    def row(self) -> dict[str, Any]:
        """The verdict's single values, for a table."""
        return {
            "name": self.name,
            "words": len(self.words),
            "author": self.author,
            "runner_up": self.runner_up,
            "margin": self.margin,
            "margin_low": self.interval[0],
            "margin_high": self.interval[1],
            "margin_per_word": self.margin_per_word,
            "too_close": self.too_close,
            "known_as": self.known_as,
        }


@dataclass(frozen=True)
class Fold:
    """A known text, attributed by markets that had not read it."""

    author: str
    text: int  # its place among that author's texts, or parts
    attributed_to: str


@dataclass(frozen=True, repr=False)
class LeaveOneOut(Tabular):
    folds: Sequence[Fold]
    possible: int  # more than there are folds if only a sample was tried
    in_parts: Sequence[str]  # the authors whose texts had to be left out in parts

    def __repr__(self) -> str:
        return f"<LeaveOneOut: {self.right} right of {len(self.folds)}>"

    @property
    def right(self) -> int:
        return sum(fold.attributed_to == fold.author for fold in self.folds)

    @property
    def accuracy(self) -> float | None:
        return self.right / len(self.folds) if self.folds else None

    def by_author(self) -> dict[str, tuple[int, int]]:
        """For each author, how many texts came back right, and how many were tried."""
        scores: dict[str, tuple[int, int]] = {}
        for fold in self.folds:
            right, tried = scores.get(fold.author, (0, 0))
            scores[fold.author] = right + (fold.attributed_to == fold.author), tried + 1
        return scores

    def summary(self) -> str:
        if not self.folds:
            return "The known texts are too short to leave any out as a check."
        tried = len(self.folds)
        said = (
            f"Left out one at a time, {self.right} of {tried} known texts "
            f"({self.accuracy:.0%}) went to the right author."
        )
        if tried < self.possible:
            said += f" To save time, those are a sample of the {self.possible:,}."
        if self.in_parts:
            said += (
                f" For {', '.join(self.in_parts)}, no whole text could be spared, so "
                "parts were left out. That flatters: parts of a text share its subject."
            )
        return said

    def rows(self) -> Rows:
        return list(map(asdict, self.folds))


@dataclass(frozen=True, repr=False)
class Attribution(Tabular):
    verdicts: Sequence[Verdict]  # in the order of the texts
    known_words: Mapping[str, int]  # how much each author wrote
    words_read: int  # by each market
    check: LeaveOneOut | None

    def __repr__(self) -> str:
        count = len(self.verdicts)
        found = self.verdicts[0].summary() if count == 1 else f"{count:,} texts"
        return f"<Attribution among {len(self.known_words)} authors: {found}>"

    def rows(self) -> Rows:
        """A dict for each text, with a column `bits_NAME` for each author."""
        return [
            verdict.row() | {f"bits_{name}": bits[name] for name in self.known_words}
            for verdict in self.verdicts
            for bits in [verdict.bits]
        ]
