"""A pond with its readout and library, which prices, predicts and writes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from agora.core.arrays import Floats, ranking
from agora.core.errors import AgoraError
from agora.core.progress import Progress, Work, finish, portion
from agora.core.showing import brief
from agora.pond.alphabet import STRANGER, Alphabet, Symbols
from agora.pond.equations import Singles, price, votes
from agora.pond.judge import Judge, voter_features
from agora.pond.library import Library, NearestStates
from agora.pond.nearest import StateKeys, as_keys
from agora.pond.queries import Queries, Retrieval
from agora.pond.readout import Readout
from agora.pond.records import CharacterPrice, Prediction, RetrievedPassage
from agora.pond.reservoir import WASHOUT, Reservoir
from agora.pond.suffixes import shared_suffixes
from agora.pond.vote import Voters

ROWS = 2048  # characters priced at a time
RETRIEVED = 2**15  # characters whose neighbours are held at a time


@dataclass(frozen=True, eq=False)
class Pond:
    alphabet: Alphabet
    reservoir: Reservoir
    readout: Readout
    projection: Singles  # (units, key size): from a state to its key
    library: Library
    judge: Judge | None = None
    sigma: float = 1.0
    w: float = 0.5

    def costs(self, text: str, *, keep_learning: bool = False) -> Floats:
        """Bits for each character.

        With `keep_learning`, a throwaway library files each once it is priced.
        """
        if not text:
            return np.zeros(0)
        queries = finish(self.read(self.alphabet.encode(text), keep_learning))
        return self.alphabet.spelling_bits(text) - np.log2(finish(self.prices(queries)))

    def predict(
        self, phrase: str, *, sigma: float | None = None, w: float | None = None
    ) -> Prediction:
        """What comes after a phrase, and why. σ and w default to the tuned ones."""
        sigma, w = self.knobs(sigma, w)
        text = self.alphabet.encode(phrase[-WASHOUT:])
        found, voters = self._ask(text, self.reservoir.trace(text)[-1:])
        cast, drawer = votes(voters.distances, sigma), int(found.drawers[0])
        places = found.places[0, np.isfinite(found.distances[0])]
        shared = shared_suffixes(
            found.text, places, text, np.full(len(places), len(text))
        )
        passages = map(
            RetrievedPassage,
            (self.alphabet.decode(found.text[at - WASHOUT : at]) for at in places),
            shared.tolist(),
            self.alphabet.decode(found.text[places]),
            found.distances[0].tolist(),
            cast[0].tolist(),
        )
        candidates = map(
            CharacterPrice,
            self.alphabet.characters,
            price(voters.readout, voters.distances, voters.backing, sigma)(1).tolist(),
            voters.readout.tolist(),
            voters.prices(sigma)(w).tolist(),
        )
        return Prediction(
            context=phrase[-WASHOUT:],
            label=phrase[len(phrase) - self.library.drawers.depths[drawer] :],
            drawer_size=len(self.library.contents(drawer)),
            passages=tuple(passages),
            drawer_vote=float(cast[0, -1]),
            sigma=sigma,
            w=w,
            library_share=float(voters.share(w)[0]),
            candidates=tuple(sorted(candidates, key=lambda each: -each.blend)),
        )

    def write(
        self,
        prompt: str,
        length: int,
        *,
        temperature: float = 1.0,
        seed: int = 0,
        sigma: float | None = None,
        w: float | None = None,
    ) -> Iterator[str]:
        """Go on from a prompt, drawing characters by p(c) ^ (1 / temperature)."""
        if not (0 <= temperature < np.inf and seed >= 0):
            raise AgoraError(
                "The temperature and the seed must be numbers, zero or more."
            )
        sigma, w = self.knobs(sigma, w)
        random = np.random.default_rng(seed)
        text = self.alphabet.encode(prompt[-WASHOUT:])
        state = self.reservoir.trace(text)[-1:]
        for _ in range(length):
            voters = self._ask(text, state)[1]
            scores = np.log(voters.prices(sigma)(w) + 1e-300)
            scores[STRANGER] = -np.inf
            symbol = np.argmax(scores + temperature * random.gumbel(size=len(scores)))
            text = np.append(text[-WASHOUT:], np.uint16(symbol))
            state = self.reservoir.step(state, text[-1:])
            yield self.alphabet.characters[symbol]

    def key(self, phrase: str) -> StateKeys:
        """The key of the state after a phrase, as the library would file it."""
        states = self.reservoir.trace(self.alphabet.encode(phrase[-WASHOUT:]))
        return as_keys(states[-1:], self.projection).ravel()

    def knobs(self, sigma: float | None, w: float | None) -> tuple[float, float]:
        """σ and w: those given, or else the tuned ones."""
        sigma, w = self.sigma if sigma is None else sigma, self.w if w is None else w
        if not (1e-6 <= sigma <= 1e6 and 0 <= w <= 1):
            raise AgoraError(
                "σ must be between a millionth and a million, and w between 0 and 1."
            )
        return float(sigma), float(w)

    def read(self, text: Symbols, keep_learning: bool) -> Work[Queries]:
        """Find the key and the drawer of every place in a text."""
        keys = np.empty((len(text), self.projection.shape[1]), np.int16)
        read, readout = 0, np.empty(len(text))
        for places, states in self.reservoir.read(text):
            keys[places] = as_keys(states, self.projection)
            readout[places] = self.readout.price(states, text[places])
            read += len(places)
            yield Progress("Reading", read / len(text))
        library = self.library
        drawers = library.drawers.find(text, np.arange(len(text)))
        if keep_learning:
            library = library.extended(text, keys, drawers)
            keys = library.later_keys[-len(text) :]
        return Queries(text, keys, readout, drawers, library, keep_learning)

    def prices(
        self,
        queries: Queries,
        known: Retrieval | None = None,
        watch: Callable[[Retrieval], object] = lambda _: None,
    ) -> Work[Floats]:
        """The price of each character. The `known` neighbours are not sought again.

        Neighbours take much memory, so they are found for a few drawers at a time,
        shown to `watch`, and dropped.
        """
        prices, done = np.full(len(queries.text), np.nan), 0.0
        if known:
            done = len(known.places) / len(prices) / 2
            prices[known.places] = yield from portion(0, done, self._prices(known))
        (left,) = np.isnan(prices).nonzero()
        left = left[ranking(queries.drawers[left], len(queries.library.drawers))]
        for first in range(0, len(left), RETRIEVED):
            places = np.sort(left[first : first + RETRIEVED])
            start, done = done, done + (1 - done) * len(places) / (len(left) - first)
            middle = (start + done) / 2
            found = yield from portion(start, middle, queries.retrieve(places))
            prices[places] = yield from portion(middle, done, self._prices(found))
            watch(found)
        return prices

    def voters(self, retrieval: Retrieval) -> Voters:
        queries, places = retrieval.queries, retrieval.places
        asked = queries.text[places], queries.readout[places]
        return self._voters(queries.library, retrieval.neighbours, *asked)

    def _prices(self, retrieval: Retrieval) -> Work[Floats]:
        prices = np.empty(len(retrieval.places))
        for first in range(0, len(prices), ROWS):
            voters = self.voters(retrieval[first : first + ROWS])
            prices[first : first + ROWS] = voters.prices(self.sigma)(self.w)
            yield Progress("Counting votes", first / len(prices))
        return prices

    def _voters(
        self, library: Library, found: NearestStates, asked: Symbols, readout: Floats
    ) -> Voters:
        """The voters on one character for each query, or on many for one query."""
        backing = np.empty((len(asked), found.places.shape[1] + 1), np.float32)
        backing[:, :-1] = found.nexts == asked[:, None]
        backing[:, -1] = library.tally(found.drawers, asked)
        if self.judge:
            return Voters(*self.judge.weigh(voter_features(found)), backing, readout)
        distances = np.pad(found.distances, ((0, 0), (0, 1)), constant_values=np.inf)
        return Voters(
            distances, np.isfinite(distances[:, 0]).astype(float), backing, readout
        )

    def _ask(self, text: Symbols, state: Singles) -> tuple[NearestStates, Voters]:
        """The voters on the whole alphabet, for the state at the end of a text."""
        drawer = self.library.drawers.find(text, np.array([len(text)]))
        found = finish(self.library.search(drawer, as_keys(state, self.projection)))
        everything = np.arange(len(self.alphabet), dtype=np.uint16)
        return found, self._voters(
            self.library, found, everything, self.readout.price(state, everything)
        )

    def __repr__(self) -> str:
        units = f"{len(self.projection):,} units"
        return brief(self, f"{units}, sigma {self.sigma:.3g}, w {self.w:.3g}")
