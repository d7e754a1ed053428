"""A text as queries to the library, and the neighbours that are found for them."""

from dataclasses import dataclass

import numpy as np

from agora.core.arrays import Floats, Indices
from agora.core.progress import Work
from agora.pond.alphabet import Symbols
from agora.pond.library import Library, NearestStates
from agora.pond.nearest import StateKeys


@dataclass(frozen=True, eq=False)
class Queries:
    """A text as the pond has read it, with a row for each character."""

    text: Symbols
    keys: StateKeys
    readout: Floats  # the readout's price of the character
    drawers: Indices
    library: Library  # with this text filed too, if the pond keeps learning
    keep_learning: bool

    def retrieve(self, places: Indices) -> Work["Retrieval"]:
        """Search the library for the queries at some rising places."""
        first = len(self.library.text) - len(self.text)
        filed_at = (first + places).astype(np.int32) if self.keep_learning else None
        search = self.library.search(self.drawers[places], self.keys[places], filed_at)
        return Retrieval(self, places, (yield from search))


@dataclass(frozen=True, eq=False)
class Retrieval:
    """The nearest states to some of a text's queries."""

    queries: Queries
    places: Indices  # in the text
    neighbours: NearestStates

    def __getitem__(self, rows: slice | Indices) -> "Retrieval":
        return Retrieval(self.queries, self.places[rows], self.neighbours[rows])

    def at(self, places: Indices) -> "Retrieval":
        """The rows for some of the places, of a retrieval as `retrieve` gave it."""
        return self[self.places.searchsorted(places)]
