"""How far each run had got, as the browser stores it. docs/page.md has the format."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tour.link import Link, parse

VERSION = 2
Record = dict[str, Any]


@dataclass(frozen=True)
class Place:
    """A run is deterministic, so getting back to a place is reading that far again."""

    link: Link  # how the run starts
    book: str | None = None  # the keys of the reader's book and market, if it has them
    market: str | None = None
    words_read: int = 0
    done: bool = False
    # What the reader did: the words read by then, the event, and the text's key if any.
    journal: tuple[tuple[int, str, str], ...] = ()
    came_from: str | None = None  # the link that was open before the market was

    @property
    def events(self) -> tuple[tuple[int, str], ...]:
        """The journal as a link tells it."""
        return tuple((words_read, event) for words_read, event, _ in self.journal)

    @property
    def keys(self) -> set[str]:
        """Those of the reader's texts that the run holds."""
        added = (key for *_, key in self.journal)
        return {key for key in (self.book, self.market, *added) if key}

    def leads_to(self, later: "Place") -> bool:
        """Whether a run passes through this place on its way to another."""
        starts = {(each.link.query(), each.book, each.market) for each in (self, later)}
        if len(starts) > 1 or later.journal[: len(self.journal)] != self.journal:
            return False
        if ahead := later.journal[len(self.journal) :]:
            return self.words_read <= ahead[0][0]
        return (self.words_read, self.done) <= (later.words_read, later.done)

    def record(self) -> Record:
        """What is stored. The link is its key, and so is left out."""
        parts = {name: value for name, value in vars(self).items() if name != "link"}
        return {"version": VERSION, **parts}


def from_newer_release(record: Record) -> bool:
    return record.get("version") not in range(1, VERSION + 1)


def read_places(stored: Iterable[tuple[str, Record]]) -> list[Place]:
    """The places that can be used, in the order given. Each comes with its query."""
    places = []
    for query, record in stored:
        if not from_newer_release(record):
            try:
                places.append(_read(parse(query)[0].start, record))
            except (KeyError, TypeError, ValueError):
                continue  # it is damaged, and the run starts afresh
    return places


def _read(link: Link, record: Record) -> Place:
    """Version 1 had no `came_from`. Its `pin` is left to `pins.adopt_pins`."""
    book, market, came_from = (
        None if value is None else str(value)
        for value in (record["book"], record["market"], record.get("came_from"))
    )
    journal = tuple((int(at), str(did), str(key)) for at, did, key in record["journal"])
    return Place(
        link,
        book,
        market,
        int(record["words_read"]),
        bool(record["done"]),
        journal,
        came_from,
    )
