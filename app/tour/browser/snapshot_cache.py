"""The worker's store of snapshots, in Cache Storage, which lists the oldest first."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import Any
from urllib.parse import quote, unquote

import js
from pyodide.ffi import JsException, to_js

PATIENCE = 15  # seconds
# A browser may refuse, be full or never answer. Without HTTPS it has no `caches`.
FAILURES = (JsException, AttributeError, TimeoutError)


class SnapshotCache:
    """See `tour.snapshots.SnapshotStore`.

    An entry's address ends in its name. Its body is the parts end to end, and the
    header `Sizes` has their lengths.
    """

    def __init__(self, site: str) -> None:
        self._cache, self._prefix = f"{site}:snapshots", f"{js.location.origin}/?"
        self._changes: set[asyncio.Future[None]] = set()
        self._in_turn = asyncio.Lock()

    @property
    def busy(self) -> bool:
        return bool(self._changes)

    async def names(self) -> list[str]:
        with suppress(*FAILURES):
            async with asyncio.timeout(PATIENCE), self._in_turn:
                return await self._names()
        return []

    async def get(self, name: str) -> list[bytearray]:
        with suppress(*FAILURES):
            async with asyncio.timeout(PATIENCE):
                cache = await js.caches.open(self._cache)
                response = await cache.match(self._address(name))
                sizes = json.loads(response.headers.get("Sizes"))
                body = js.Uint8Array.new(await response.arrayBuffer())
                parts = [bytearray(size) for size in sizes]
                spans = pairwise(accumulate(sizes, initial=0))
                for part, span in zip(parts, spans, strict=True):
                    body.subarray(*span).assign_to(part)
                return parts
        return []

    def put(self, name: str, parts: Sequence[memoryview]) -> None:
        copies = [to_js(part) for part in parts]
        sizes = [part.nbytes for part in parts]

        async def write() -> None:
            # The reader's texts share the quota, and must never be crowded out.
            room = await js.navigator.storage.estimate()
            if room.usage + sum(sizes) < room.quota / 2:
                response = js.Response.new(await _joined(copies))
                response.headers.set("Sizes", json.dumps(sizes))
                cache = await js.caches.open(self._cache)
                await cache.put(self._address(name), response)

        self._later(write)

    def keep_only(self, choose: Callable[[list[str]], Collection[str]]) -> None:
        async def delete() -> None:
            names = await self._names()
            if not (kept := choose(names)):
                await js.caches.delete(self._cache)
                return
            cache = await js.caches.open(self._cache)
            for name in set(names).difference(kept):
                await cache.delete(self._address(name))

        self._later(delete)

    async def _names(self) -> list[str]:
        if not await js.caches.has(self._cache):
            return []
        requests = await (await js.caches.open(self._cache)).keys()
        return [unquote(each.url.removeprefix(self._prefix)) for each in requests]

    def _address(self, name: str) -> str:
        return self._prefix + quote(name)

    def _later(self, change: Callable[[], Awaitable[None]]) -> None:
        async def in_turn() -> None:
            with suppress(*FAILURES):
                async with self._in_turn, asyncio.timeout(PATIENCE):
                    await change()

        self._changes.add(task := asyncio.ensure_future(in_turn()))
        task.add_done_callback(self._changes.discard)


async def _joined(arrays: Sequence[Any]) -> Any:
    """One Blob. Making it copies the arrays, so the tour has a turn after each."""
    blobs = js.Array.new()
    for array in arrays:
        blobs.push(js.Blob.new(js.Array.of(array)))
        if array.length > 1_000_000:
            await asyncio.sleep(0)
    return js.Blob.new(blobs)
