"""Turns clicks, typing, files and scrolling into actions for the tour."""

import asyncio
import base64
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import js
from js import document
from pyodide.ffi import JsException, create_proxy
from pyscript.ffi import to_js

from tour.browser import exports
from tour.browser.address import Address
from tour.browser.storage import Storage

# In bytes, the most that a saved market may be. The worker holds texts to less.
FILE_LIMIT = 64_000_000
LONGEST_DRAFT = 200_000  # characters; a longer one is kept only once it is added
ARROWS = {
    "ArrowLeft": "back",
    "ArrowRight": "forward",
    "PageUp": "back",  # a presenter's remote control sends these two
    "PageDown": "forward",
}


class Events:
    def __init__(
        self, notify: Callable[[str], None], storage: Storage, address: Address
    ) -> None:
        self.about: dict[str, str] = {}  # the book and settings, for exports to name
        self._notify, self._storage, self._address = notify, storage, address
        self._draft = document.getElementById("own-text")
        self._draft.value = self._draft.value or storage.draft()
        self._actions: list[dict[str, Any]] = []
        self._arrived = asyncio.Event()
        self._visible: set[str] = set()
        self._tabs: Any = None
        with suppress(JsException):  # it counts as storage, and may be blocked too
            self._tabs = js.BroadcastChannel.new(js.agora.site)
            forget = create_proxy(lambda _: self.send("kept.forget", "here"))
            self._tabs.onmessage = forget
        handlers = {
            "click": self._click,
            "keydown": self._key,
            "input": self._input,
            "submit": self._submit,
            "dragover": self._drag,
            "drop": self._drop,
        }
        for kind, handler in handlers.items():
            document.addEventListener(kind, create_proxy(handler))
        # The form must not keep values that were typed into it and never applied.
        document.getElementById("settings-panel").addEventListener(
            "beforetoggle",
            create_proxy(lambda event: event.target.querySelector("form").reset()),
        )
        self._watch("[data-figure]", self._figures_moved, "150px")
        self._watch("main > section, header", self._sections_moved, "-35% 0px -64%")

    @property
    def draft(self) -> str:
        return str(self._draft.value)

    @property
    def waiting(self) -> bool:
        return bool(self._actions)

    def visible(self) -> list[str]:
        return sorted(self._visible)

    async def arrival(self) -> None:
        if not self._actions:
            await self._arrived.wait()

    def wake(self) -> None:
        self._arrived.set()

    def take(self) -> dict[str, Any]:
        self._arrived.clear()
        return self._actions.pop(0) if self._actions else {}

    def clear_draft(self) -> None:
        self._draft.value = ""
        self._storage.keep_draft("")

    def tell_other_tabs_to_forget(self) -> None:
        if self._tabs:
            self._tabs.postMessage("forget")

    def send(
        self,
        action: str,
        value: object,
        control: str | None = None,
        *,
        repeat: bool = False,
    ) -> None:
        """A newer value from the same control replaces one that has not gone yet."""
        if control and self._actions and self._actions[-1]["control"] == control:
            self._actions.pop()
        self._actions.append(
            {"do": action, "value": value, "control": control, "repeat": repeat}
        )
        if not repeat:
            js.agora.dismiss()  # a notice is about the action before this one
        document.body.dataset.settled = "false"
        self.wake()

    def _click(self, event: Any) -> None:
        target = event.target.closest("[data-do]:not(input, select, textarea, form)")
        if button := event.target.closest("[data-export]"):
            exports.save(button, self.about, self.send)
        elif target and not target.closest(":disabled"):
            action, value = (
                target.getAttribute("data-do"),
                target.getAttribute("data-value"),
            )
            if source := target.getAttribute("data-from"):
                value = document.getElementById(source).value
            if not target.closest("[data-figure]"):  # it is a link in the prose
                js.agora.unfold(document.getElementById(action.partition(".")[0]))
            self.send(action, value or "", repeat=event.detail > 1)

    def _key(self, event: Any) -> None:
        target, key = event.target, getattr(event, "key", "")
        modified = key and (event.altKey or event.ctrlKey or event.metaKey)
        if modified or target.matches("input, select, textarea, [contenteditable]"):
            return
        if key in ("Enter", " ") and target.matches("[data-do]:not(button)"):
            event.preventDefault()  # a mark in a picture is pressed as a button is
            self._click(event)
        elif key in ARROWS and (frame := document.querySelector("[data-alone]")):
            event.preventDefault()
            self.send(f"{frame.id}.arrow", ARROWS[key])

    def _input(self, event: Any) -> None:
        target = event.target
        if target.type == "file" and target.files.length:
            self._open(target.files.item(0))
            target.value = ""
        elif target.id == self._draft.id:
            self._storage.keep_draft(
                target.value if target.textLength <= LONGEST_DRAFT else ""
            )
        elif action := target.getAttribute("data-do"):
            prefix = target.getAttribute("data-prefix") or ""
            value = (
                ("on" if target.checked else "off")
                if target.type == "checkbox"
                else target.value
            )
            self.send(action, prefix + value, action + prefix)

    def _submit(self, event: Any) -> None:
        event.preventDefault()
        form = event.target
        fields = {each.name: each.value for each in form.elements if each.name}
        self.send(form.getAttribute("data-do"), fields)
        if panel := form.closest("[popover]"):
            panel.hidePopover()

    def _drag(self, event: Any) -> None:
        if event.dataTransfer.types.includes("Files"):
            event.preventDefault()

    def _drop(self, event: Any) -> None:
        if (files := event.dataTransfer.files).length:
            event.preventDefault()
            if files.length > 1:
                self._notify("Drop one file at a time.")
            else:
                self._open(files.item(0))

    def _open(self, file: Any) -> None:
        if file.size > FILE_LIMIT:
            size = f"{file.size / 1e6:,.0f} MB"
            self._notify(
                f"{file.name} is too large for the page, at {size}. The command line "
                "takes more."
            )
            return

        async def read() -> None:
            try:
                content = base64.b64encode(
                    (await file.arrayBuffer()).to_bytes()
                ).decode()
            except JsException:
                self._notify(f"{file.name} could not be read. Is it a folder?")
                self.wake()
            else:
                self.send("own.file", {"name": file.name, "content": content})

        document.body.dataset.settled = "false"
        self._opening = asyncio.ensure_future(read())

    def _watch(
        self, selector: str, moved: Callable[[Any, Any], None], margin: str
    ) -> None:
        observer = js.IntersectionObserver.new(
            create_proxy(moved), to_js({"rootMargin": margin})
        )
        for element in document.querySelectorAll(selector):
            observer.observe(element)

    def _figures_moved(self, entries: Any, _: Any) -> None:
        for entry in entries:
            (self._visible.add if entry.isIntersecting else self._visible.discard)(
                entry.target.id
            )
        document.body.dataset.settled = "false"  # a figure in sight may start work
        self.wake()

    def _sections_moved(self, entries: Any, _: Any) -> None:
        """The address follows the part that is being read."""
        for entry in entries:
            if entry.isIntersecting:
                self._address.show_part(entry.target.id)
