"""A bookmark: where a run stood in its book, so that a saved market can finish it."""

import hashlib
from collections import deque
from dataclasses import dataclass
from typing import Any

from agora.core.checks import MOST, require, typed
from agora.core.errors import AgoraError
from agora.run import PageReport, Run


@dataclass(frozen=True)
class Bookmark:
    book: str  # a digest of its pages and its exam
    unread: list[int]  # in their order on the shelf
    noise: list[int]
    chosen: list[float]  # the tastes that curiosity remembers
    curve: list[PageReport]
    tastes: list[tuple[int, float]]  # of pages, since the milestone `tasted_at`
    tasted_at: int

    @classmethod
    def of(cls, run: Run) -> "Bookmark":
        if run.reading or len(run.pages) > len(run.book.pages):
            raise AgoraError(
                "A bookmark goes between pages, in a book with none added or planted."
            )
        shelf = run.shelf
        unread, noise, chosen = (
            list(shelf.unread),
            sorted(shelf.noise),
            list(shelf.curiosity.chosen),
        )
        tasted = list(shelf.tastes.items()), shelf.tasted_at
        return cls(_digest(run), unread, noise, chosen, list(run.curve), *tasted)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Bookmark":
        unread, noise = (
            [typed(page, int) for page in fields[name]] for name in ("unread", "noise")
        )
        chosen = list(map(float, fields["chosen"]))
        tastes = [(typed(page, int), float(taste)) for page, taste in fields["tastes"]]
        bits = [*chosen, *(taste for _, taste in tastes)]
        require(all(0 <= taste < MOST for taste in bits), "tastes in bits")
        curve = [PageReport(**point) for point in fields["curve"]]
        values = (value for point in fields["curve"] for value in point.values())
        require(
            all(value in ("book", None) or abs(value) < MOST for value in values),
            "a curve of numbers",
        )
        book, tasted_at = typed(fields["book"], str), typed(fields["tasted_at"], int)
        return cls(book, unread, noise, chosen, curve, tastes, tasted_at)

    def resume(self, run: Run) -> bool:
        """Bring a new run to this place. Gives False if it is on another book."""
        if self.book != _digest(run) or not set(self.unread) <= set(run.shelf.unread):
            return False
        if self.curve and run.market.words_read < self.curve[-1].words_read:
            raise AgoraError(
                "This market has not read the pages before the bookmark. Make the run "
                "with the market that was saved with it."
            )
        run.shelf.unread, run.shelf.noise = deque(self.unread), set(self.noise)
        run.shelf.curiosity.chosen, run.curve = self.chosen[:], self.curve[:]
        run.shelf.tastes, run.shelf.tasted_at = dict(self.tastes), self.tasted_at
        return True


def _digest(run: Run) -> str:
    digest = hashlib.sha256()
    for page in [*run.book.pages, [], *run.book.exam]:
        digest.update(f"{' '.join(page)}\n".encode())
    return digest.hexdigest()
