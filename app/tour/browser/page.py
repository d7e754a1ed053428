"""The main thread's side: it sends actions to the worker, and shows its replies."""

import asyncio
import base64
import json
from contextlib import suppress
from typing import Any

import js
from js import document

from tour.browser import exports
from tour.browser.address import Address
from tour.browser.editor import Editor
from tour.browser.events import Events
from tour.browser.storage import NOTHING_KEPT, Storage

ANNOUNCEMENTS = {
    "reading": "Reading.",
    "paused": "Paused.",
    "done": "The market has finished reading.",
}
MAY_OPEN_A_RUN = ("controls.corpus", "own.", "kept.")  # how such actions' names begin


class Page:
    def __init__(self) -> None:
        self._storage, self._address = Storage(notify), Address()
        self._events = Events(notify, self._storage, self._address)
        self._editor = Editor(self._storage, self._events.send)
        self._writes: set[asyncio.Future[None]] = set()
        self._idle = False

    async def run(self) -> None:
        opening = {
            "query": js.location.search.removeprefix("?"),
            "stored": await self._storage.stored_items(),
            "places": self._storage.places(),
        }
        worker, bar = await js.agora.worker, document.getElementById("bar").classList

        def ask(request: dict[str, Any]) -> Any:
            bar.toggle("asking", "do" in request)
            if request.get("do", "").startswith(MAY_OPEN_A_RUN):
                request["places"] = self._storage.places()
            self._idle &= "do" not in request
            request["visible"] = self._events.visible()
            request["storing"] = self._storage.working
            return worker.respond(json.dumps(request))

        answer = ask({"open": opening})
        while True:
            reply = json.loads(await answer)
            bar.remove("asking")
            behind = self._events.waiting
            # The worker goes on at once. An action waits, as it may need this place.
            if at_once := reply["wait"] == 0 and not behind:
                answer = ask(self._events.take())
            self._carry_out(reply)
            self._show(reply, behind=behind)
            if not at_once:
                if not self._events.waiting:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._events.arrival(), reply["wait"])
                answer = ask(self._events.take())

    def _carry_out(self, reply: dict[str, Any]) -> None:
        self._events.about = reply["about"]
        self._address.show_run(reply["query"])
        if reply["store"] or reply.keys() & {"forget", "clear"}:
            # Storage may be slow or never answer, so the page does not wait for it.
            writing = asyncio.ensure_future(self._write(reply))
            self._writes.add(writing)
            writing.add_done_callback(self._written)
        if reply["place"] and reply["live"] and "forget" not in reply:
            self._storage.keep_place(reply["place_key"], reply["place"])
        if file := reply.get("download"):
            content = base64.b64decode(file["content"])
            exports.download(file["name"], content, "application/octet-stream")
        if link := reply.get("link"):
            js.agora.offerLink(link["essay"], link["alone"])
        if instruction := reply.get("bettor"):
            self._editor.carry_out(instruction)
        if "forget" in reply:
            self._editor.forget()

    async def _write(self, reply: dict[str, Any]) -> None:
        draft = self._events.draft
        if where := reply.get("forget"):
            await self._storage.forget()
            self._events.clear_draft()
            if where == "everywhere":
                self._events.tell_other_tabs_to_forget()
        if not await self._storage.write(reply["store"]):
            notify(NOTHING_KEPT)
        elif reply.get("clear") and self._events.draft == draft:
            self._events.clear_draft()

    def _written(self, writing: asyncio.Future[None]) -> None:
        self._writes.discard(writing)
        if self._storage.working:
            self._mark_settled()
        else:
            self._events.wake()  # the tour has to be told

    def _show(self, reply: dict[str, Any], *, behind: bool) -> None:
        """A reply that is `behind` the reader's typing leaves their field alone."""
        for name, view in reply["figures"].items():
            js.agora.morph(document.getElementById(name), view, behind)
        if "beat" in reply["figures"]:
            self._editor.refresh()
        for notice in reply["notices"]:
            notify(notice)
        js.agora.enable()
        facts = document.body.dataset
        if facts.state != reply["state"]:
            facts.state = reply["state"]
            announcement = ANNOUNCEMENTS.get(reply["state"], "")
            document.getElementById("announcer").textContent = announcement
        self._idle = reply["wait"] is None and not behind
        self._mark_settled()

    def _mark_settled(self) -> None:
        settled = self._idle and not (self._writes or self._events.waiting)
        document.body.dataset.settled = str(settled).lower()


def notify(message: str) -> None:
    js.agora.notify(message)


async def start() -> None:
    try:
        await Page().run()
    except Exception as error:
        js.agora.fail(str(error))
        raise
