"""Drives the tour without a browser."""

import asyncio
import json

from agora.exam import deflate_bits
from tour.tour import Tour


class MemoryStore(dict):
    """Stands in for the browser's store of snapshots."""

    busy = False

    async def names(self):
        return list(self)

    async def get(self, name):
        return [bytearray(part) for part in self[name]]

    def put(self, name, parts):
        self.pop(name, None)
        self[name] = [bytes(part) for part in parts]

    def keep_only(self, choose):
        for name in self.keys() - choose(list(self)):
            del self[name]


class Visit:
    """Plays the browser's part, with dicts for storage. Failures are raised."""

    def __init__(self, query="", places=(), stored=(), **options):
        measured = {"scores": {}, "bills": {}}
        self.tour = Tour(measured, self.deflate, self.load, **options)
        self.stored, self.places = dict(stored), dict(places)
        self.figures, self.for_browser, self.notices, self.loaded = {}, {}, [], []
        held = {"stored": [*self.stored.values()], "places": [*self.places.items()]}
        self.send({"open": {"query": query, **held}})

    async def deflate(self, data):
        return deflate_bits(data)

    async def load(self, group):
        self.loaded.append(group)

    def send(self, request, turns=10**6):
        """Make a request, and let the tour work until it rests or the turns run out."""
        asyncio.run(self._converse(request, turns))
        return self

    async def _converse(self, request, turns):
        for _ in range(turns):
            reply = await self.tour.respond(json.loads(json.dumps(request)))
            self.reply = reply = json.loads(json.dumps(reply))
            if "forget" in reply:
                self.stored, self.places = {}, {}
            self.stored = {k: v for k, v in (self.stored | reply["store"]).items() if v}
            self.figures |= reply["figures"]
            self.notices += reply["notices"]
            self.for_browser |= reply
            if reply["place"] and reply["live"]:
                self.places[reply["place_key"]] = reply["place"]
            request = {"visible": request.get("visible", [])}
            if reply["wait"] is None:
                break

    def do(self, action, value=""):
        places = [*self.places.items()]
        return self.send({"do": action, "value": value, "places": places})

    def finished(self):
        return self.do("controls.finish")

    def slept(self):
        self.session.sleep()
        return self.send({})

    def reloaded(self):
        return Visit(self.reply["query"], self.places, self.stored)

    @property
    def session(self):
        return self.tour.shared.session
