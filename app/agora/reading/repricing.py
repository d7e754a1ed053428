"""What is priced again and again during a run: the exam, and the pages on offer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Protocol

import numpy as np

from agora.core.arrays import Floats, in_groups
from agora.core.progress import Progress, Work, finish
from agora.core.settings import Settings
from agora.text.arguments import Page
from agora.text.batch import Batch

SPARE = 28  # pages that may be tasted ahead of being on offer
SLICE_WORDS = 2400  # that are priced between two chances to pause


class Pricer(Protocol):
    """The part of a market that this module uses."""

    settings: Settings

    @property
    def revision(self) -> object:
        """Something that changes whenever a price might have."""

    @property
    def caches_batches(self) -> bool:
        """Whether pricing a batch again is much quicker than pricing a new one."""

    def batch(self, pages: Sequence[Page]) -> Batch: ...

    def price_batch(self, batch: Batch) -> Floats: ...


class Repricer(ABC):
    """Keeps the exam and the tops of the book's pages laid out as arrays.

    Nothing is priced twice for one revision of the market.
    """

    at_milestones = False  # whether it is to be asked only then, and not at every page

    def __init__(
        self, market: Pricer, exam: Sequence[Page], pages: Sequence[Page]
    ) -> None:
        """`pages` may grow."""
        self._market, self._exam, self._pages = market, exam, pages
        self._whole = market.batch(exam)  # and later the top of every page, after it

    @abstractmethod
    def exam_costs(self) -> Floats:
        """The cost in bits of each word of the exam."""

    @abstractmethod
    def tastes(
        self, offered: Sequence[int], next_up: Iterable[int] = ()
    ) -> dict[int, float]:
        """Bits per word at the top of each page on offer. `next_up` may follow them."""

    def sitting(self) -> Work[None]:
        """Do in slices what would make `exam_costs` slow."""
        yield from ()

    def tasting(self, offered: Sequence[int]) -> Work[None]:
        """Do in slices what would make `tastes` slow."""
        yield from ()

    def _rows(self, pages: Sequence[int]) -> list[int]:
        """Where the tops of some pages are in the whole batch."""
        rows = [len(self._exam) + page for page in pages]
        if len(self._whole.lengths) <= max(rows, default=0):
            tops = (page[: self._market.settings.taste_words] for page in self._pages)
            self._whole = self._market.batch([*self._exam, *tops])
        return rows


class CachedRepricer(Repricer):
    """For a market that caches batches. The exam and the tastes share one batch, which
    is seldom made anew.
    """

    def __init__(
        self, market: Pricer, exam: Sequence[Page], pages: Sequence[Page]
    ) -> None:
        super().__init__(market, exam, pages)
        self._batch, self._exam_words = self._whole, len(self._whole.at)
        self._tasted: list[int] = []  # the pages whose tops are in that batch
        self._priced: tuple[object, Floats] | None = None

    def exam_costs(self) -> Floats:
        return self._costs()[: self._exam_words]

    def tastes(
        self, offered: Sequence[int], next_up: Iterable[int] = ()
    ) -> dict[int, float]:
        too_many = len(self._tasted) > len(offered) + SPARE
        if too_many or not set(self._tasted).issuperset(offered):
            self._tasted, self._priced = [*offered, *islice(next_up, SPARE)], None
            rows = [*range(len(self._exam)), *self._rows(self._tasted)]
            self._batch = self._whole.pick(rows)
        means = self._batch.page_means(self._costs())[-len(self._tasted) :]
        tastes = dict(zip(self._tasted, means.tolist(), strict=True))
        return {page: tastes[page] for page in offered}

    def _costs(self) -> Floats:
        revision = self._market.revision
        if not (self._priced and self._priced[0] == revision):
            self._priced = revision, self._market.price_batch(self._batch)
        return self._priced[1]


class SlicedRepricer(Repricer):
    """For any other market. It prices a few pages at a time, and keeps their costs."""

    def __init__(
        self, market: Pricer, exam: Sequence[Page], pages: Sequence[Page]
    ) -> None:
        super().__init__(market, exam, pages)
        self.at_milestones = market.settings.milestones
        self._revision = market.revision
        self._costs: dict[int, Floats] = {}  # by row of the whole batch

    def exam_costs(self) -> Floats:
        finish(self.sitting())
        return np.concatenate([self._costs[row] for row in range(len(self._exam))])

    def tastes(
        self, offered: Sequence[int], next_up: Iterable[int] = ()
    ) -> dict[int, float]:
        finish(self.tasting(offered))
        tastes = (float(self._costs[row].mean()) for row in self._rows(offered))
        return dict(zip(offered, tastes, strict=True))

    def sitting(self) -> Work[None]:
        return self._pricing("Sitting the exam", range(len(self._exam)))

    def tasting(self, offered: Sequence[int]) -> Work[None]:
        return self._pricing("Tasting", self._rows(offered))

    def _pricing(self, stage: str, rows: Sequence[int]) -> Work[None]:
        if self._revision != self._market.revision:
            self._revision, self._costs = self._market.revision, {}
        due = [row for row in rows if row not in self._costs]
        groups = list(in_groups(due, self._whole.lengths[due].tolist(), SLICE_WORDS))
        for done, group in enumerate(groups, 1):
            batch = self._whole.pick(group)
            costs = np.split(self._market.price_batch(batch), batch.starts[1:])
            self._costs.update(zip(group, costs, strict=True))
            yield Progress(stage, done / len(groups))


def repricer(market: Pricer, exam: Sequence[Page], pages: Sequence[Page]) -> Repricer:
    """The kind of repricer that suits a market."""
    kind = CachedRepricer if market.caches_batches else SlicedRepricer
    return kind(market, exam, pages)
