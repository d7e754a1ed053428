"""Where the reader's things are kept: texts in IndexedDB, and places in Web Storage."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import js
from pyodide.ffi import JsException

PREFIX, DRAFT = "agora:place:", "agora:draft"


class Storage:
    """A tab's own place is in sessionStorage. The latest from any tab is in localStorage, to outlive a crash."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._last_place = ""
        self._warned = False

    def place(self, query: str) -> Any:
        try:
            return json.loads(
                js.sessionStorage.getItem(PREFIX + query) or js.localStorage.getItem(PREFIX + query) or "null"
            )
        except (JsException, ValueError):
            return None

    def keep_place(self, query: str, place: dict[str, Any]) -> None:
        text = json.dumps(place)
        if query + text == self._last_place:
            return
        self._last_place = query + text
        try:
            js.sessionStorage.setItem(PREFIX + query, text)
            js.localStorage.setItem(PREFIX + query, text)
        except JsException:
            self._warn()

    def draft(self) -> str:
        """What was in this tab's text box, not yet added."""
        try:
            return str(js.sessionStorage.getItem(DRAFT) or "")
        except JsException:
            return ""

    def keep_draft(self, text: str) -> None:
        with suppress(JsException):
            js.sessionStorage.setItem(DRAFT, text)

    async def keepsakes(self) -> list[Any]:
        try:
            return [json.loads(text) for text in await js.agora.store.values()]
        except JsException:
            return []

    async def write(self, records: dict[str, Any]) -> bool:
        """Store each record, or delete it if it is None. False if the browser would not."""
        try:
            for key, record in records.items():
                await (js.agora.store.set(key, json.dumps(record)) if record else js.agora.store.remove(key))
        except JsException:
            self._warned = False
            self._warn()
            return False
        return True

    async def forget(self) -> None:
        try:
            await js.agora.store.clear()
            for storage in js.sessionStorage, js.localStorage:
                for key in list(js.Object.keys(storage)):
                    if key.startswith(PREFIX):
                        storage.removeItem(key)
        except JsException:
            self._warn()

    def _warn(self) -> None:
        if not self._warned:
            self._notify(
                "This browser will not let the page store anything, so a reload would lose your text and place."
            )
        self._warned = True
