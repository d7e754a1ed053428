"""Snapshots of long runs, so that going back to a place need not read it all again.

A snapshot only saves time. If there is none, or it cannot be used, the page rereads.
"""

import json
from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import suppress
from typing import Protocol

from tour.pickling import pickled, restore
from tour.places import Place, read_places
from tour.session import Session
from tour.stored import StoredItems

MOST_KEPT = 3
LARGEST = 200_000_000  # bytes
WORTH_KEEPING = 2.0  # seconds of reading; a shorter run is simply read again
# A new snapshot is due once this share of the reading time has come since the last.
UNSAVED_AT_REST, UNSAVED_WHILE_READING = 0.05, 0.25
LEAST_INTERVAL = 5.0  # seconds between snapshots, while reading


class SnapshotStore(Protocol):
    """Named lists of bytes. Changes are made in order, later, and may fail silently."""

    @property
    def busy(self) -> bool:
        """Whether some change has yet to be made."""

    async def names(self) -> list[str]: ...

    async def get(self, name: str) -> list[bytearray]:
        """Gives an empty list if it cannot be read."""

    def put(self, name: str, parts: Sequence[memoryview]) -> None:
        """The parts are copied at once."""

    def keep_only(self, choose: Callable[[list[str]], Collection[str]]) -> None:
        """`choose` is given every name, the oldest first."""


class Snapshots:
    """A snapshot's name says which build made it, and of what place."""

    def __init__(self, store: SnapshotStore, build: str) -> None:
        self.store, self._build = store, build
        self.restart()

    def restart(self) -> None:
        """Forget whatever belonged to the last run."""
        self._latest = ""  # the name of this run's snapshot, which the next replaces
        self._saved_seconds, self._looked = 0.0, False
        self._pickling: Generator[None, None, list[memoryview]] | None = None

    async def skip_ahead(self, session: Session) -> None:
        """Bring a new session to the furthest snapshot on the way to its place."""
        if self._looked or not (destination := session.destination):
            return
        self._looked = True
        on_the_way = {
            name: (place.words_read, len(place.journal))
            for name in await self.store.names()
            if (place := self._place(name))
            and place.leads_to(destination)
            and all(key in session.stored_items for key in place.keys)
        }
        if not on_the_way:
            return
        furthest = max(on_the_way, key=on_the_way.__getitem__)
        try:
            restore(session, await self.store.get(furthest))
        except Exception:  # a damaged pickle can raise anything
            self.store.keep_only(lambda names: set(names) - {furthest})
        else:
            self._latest, self._saved_seconds = furthest, session.reading_seconds

    def advance(self, session: Session, *, at_rest: bool) -> bool:
        """Do a little of a snapshot, if one is due. Gives whether it did."""
        if not self._pickling and self._is_due(session.reading_seconds, at_rest):
            self._pickling = pickled(session)
        if not self._pickling:
            return False
        try:
            next(self._pickling)
            return True
        except StopIteration as finished:
            self._store(session.place(), finished.value)
        except MemoryError:
            pass
        self._pickling, self._saved_seconds = None, session.reading_seconds
        return True

    def discard_unusable(self, stored_items: StoredItems) -> None:
        """Delete those of other builds, and those that hold a text that is gone."""
        self._keep_if(lambda keys: all(key in stored_items for key in keys))

    def discard_holding(self, key: str) -> None:
        self._keep_if(lambda keys: key not in keys)

    def discard_all(self) -> None:
        self.store.keep_only(lambda _: ())

    def _is_due(self, seconds: float, at_rest: bool) -> bool:
        unsaved = seconds - self._saved_seconds
        if at_rest:
            return seconds >= WORTH_KEEPING and unsaved >= UNSAVED_AT_REST * seconds
        return unsaved >= max(LEAST_INTERVAL, UNSAVED_WHILE_READING * seconds)

    def _store(self, place: Place, parts: list[memoryview]) -> None:
        if sum(part.nbytes for part in parts) > LARGEST:
            return
        replaced = self._latest
        self._latest = json.dumps([self._build, place.link.query(), place.record()])
        # The old ones go last, so that a reload meanwhile still finds one.
        self.store.put(self._latest, parts)
        if replaced != self._latest:
            self.store.keep_only(
                lambda names: [name for name in names if name != replaced][-MOST_KEPT:]
            )

    def _keep_if(self, wanted: Callable[[set[str]], bool]) -> None:
        """`wanted` is given the keys of the reader's texts that a snapshot holds."""
        self.store.keep_only(
            lambda names: [
                name
                for name in names
                if (place := self._place(name)) and wanted(place.keys)
            ]
        )

    def _place(self, name: str) -> Place | None:
        """None if the snapshot is not this build's."""
        with suppress(TypeError, ValueError):
            build, query, record = json.loads(name)
            if build == self._build:
                return next(iter(read_places([(query, record)])), None)
        return None
