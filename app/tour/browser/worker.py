"""The worker's side: the one long-lived tour, and the browser's own deflate."""

import json
import traceback
from collections.abc import Awaitable, Callable
from pathlib import Path

import js
from pyodide.ffi import to_js

from tour.browser.packages import load
from tour.browser.snapshot_cache import SnapshotCache
from tour.snapshots import Snapshots
from tour.tour import Tour


async def deflate(data: bytes) -> int:
    source = js.Response.new(to_js(data)).body
    packed = await js.Response.new(
        source.pipeThrough(js.CompressionStream.new("deflate-raw"))
    ).arrayBuffer()
    return 8 * int(packed.byteLength)


def report(error: Exception) -> None:
    js.console.error("".join(traceback.format_exception(error)))


def serve(site: str, build: str) -> Callable[[str], Awaitable[str]]:
    """The function that the page calls. Only strings cross, so no proxy is made.

    `site` names this copy of the site, and `build` the code that it is running.
    """
    measured = json.loads(Path("measured.json").read_bytes())
    tour = Tour(measured, deflate, load, report, Snapshots(SnapshotCache(site), build))

    async def respond(request: str) -> str:
        return json.dumps(await tour.respond(json.loads(request)))

    return respond
