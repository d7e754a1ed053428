"""Where the reader's things are kept: texts in IndexedDB, and places in Web Storage.

Every name holds the site's path, so two copies on one host share nothing. Records that
were stored under names without a path are still read, and deleted on request.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import js
from pyodide.ffi import JsException

Record = dict[str, Any]
PREFIX, PATHLESS = f"{js.agora.site}:", "agora:"
PLACE, DRAFT, CODE = "place:", "draft", "code"
AREAS = ("sessionStorage", "localStorage")
NOTHING_KEPT = (
    "This browser will not let the page store anything. It works as usual, but "
    "nothing will be kept: a reload loses your texts and your place."
)


def _record(text: object) -> Record | None:
    """None if there is none, or it is damaged."""
    with suppress(TypeError, ValueError):
        if isinstance(text, str) and isinstance(record := json.loads(text), dict):
            return record
    return None


def _keys(area: Any, prefix: str) -> list[str]:
    return sorted(key for key in js.Object.keys(area) if key.startswith(prefix))


class Storage:
    """A tab's own places are in sessionStorage, and the latest in localStorage too."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self.working = True
        self._notify = notify
        self._reached: dict[tuple[str, object, object], Record] = {}  # latest last
        self._last_place = ""

    def places(self) -> list[tuple[str, Record]]:
        """Every place with its query. Of those that fit a link, the first is best."""
        found = [(key[0], place) for key, place in reversed(self._reached.items())]
        for name in AREAS:
            with self._guarded():
                area = getattr(js, name)
                for prefix in PREFIX + PLACE, PATHLESS + PLACE:
                    for key in _keys(area, prefix):
                        if place := _record(area.getItem(key)):
                            query = key.removeprefix(prefix).partition("#")[0]
                            found.append((query, place))
        return found

    def keep_place(self, query: str, place: Record) -> None:
        """Runs on the reader's books or markets may share a query.

        The place in the one that last had the query is then set aside.
        """
        key, text = PREFIX + PLACE + query, json.dumps(place)
        if key + text == self._last_place:
            return
        self._last_place, run = key + text, (place["book"], place["market"])
        self._reached.pop((query, *run), None)
        self._reached[query, *run] = place
        for name in AREAS:
            with self._guarded():
                area = getattr(js, name)
                area.removeItem(key + "#{}#{}".format(*run))
                old = _record(area.getItem(key)) or place
                if (other := (old.get("book"), old.get("market"))) != run:
                    area.setItem(key + "#{}#{}".format(*other), json.dumps(old))
                area.setItem(key, text)

    def draft(self) -> str:
        """What was in this tab's text box, not yet added."""
        with self._guarded():
            for prefix in PREFIX, PATHLESS:
                if isinstance(text := js.sessionStorage.getItem(prefix + DRAFT), str):
                    return text
        return ""

    def keep_draft(self, text: str) -> None:
        with self._guarded():
            js.sessionStorage.setItem(PREFIX + DRAFT, text)

    def code(self) -> str:
        """What was last in this tab's editor, or else in any tab's."""
        for name in AREAS:
            with self._guarded():
                if isinstance(text := getattr(js, name).getItem(PREFIX + CODE), str):
                    return text
        return ""

    def keep_code(self, text: str) -> None:
        for name in AREAS:
            with self._guarded():
                getattr(js, name).setItem(PREFIX + CODE, text)

    async def stored_items(self) -> list[Record]:
        texts = await js.agora.store.values()
        if not self._succeeded(texts is not False):
            return []
        return [record for text in texts if (record := _record(text))]

    async def write(self, records: dict[str, Record | None]) -> bool:
        """Store each record, or delete it if it is None. False if that failed."""
        store = js.agora.store
        writes = [
            store.set(key, json.dumps(record)) if record else store.remove(key)
            for key, record in records.items()
        ]
        return self._succeeded(all([await write for write in writes]))

    async def forget(self) -> None:
        self._reached.clear()
        self._last_place = ""
        for name in AREAS:
            with self._guarded():
                area = getattr(js, name)
                for prefix in PREFIX, PATHLESS:
                    drafts = prefix + DRAFT, prefix + CODE
                    for key in [*_keys(area, prefix + PLACE), *drafts]:
                        area.removeItem(key)
        self._succeeded(await js.agora.store.clear())

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """A browser that blocks storage throws when it is named, or gives null."""
        try:
            yield
        except (JsException, AttributeError):
            self._succeeded(False)

    def _succeeded(self, outcome: bool) -> bool:
        if self.working and not outcome:
            self.working = False
            self._notify(NOTHING_KEPT)
        return outcome
