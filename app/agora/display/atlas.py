"""Looking into role vectors: a flat map of them, and the word order that they hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from agora.betting.roles import identities, rotate
from agora.core.arrays import Floats, Indices
from agora.core.errors import AgoraError
from agora.core.progress import finish
from agora.display.embedding import tsne
from agora.market import Market

ISLAND_COSINE = 0.58  # groups of words join while their mean cosine is at least this
COLD_STEPS, WARM_STEPS = 300, 80


@dataclass(frozen=True, eq=False)
class RoleMap:
    """Words with their places on a plane, and the true cosines of their roles."""

    words: list[str]
    places: Floats  # (words, 2)
    cosines: Floats  # (words, words)
    islands: Indices  # for each word, the number of the first word in its group


def role_map(
    market: Market, words: Sequence[str], earlier: RoleMap | None = None
) -> RoleMap:
    """Map those of the words that have roles. An earlier map is moved, not replaced."""
    size, numbers = market.roles().size, market.vocabulary.find(words)
    met = [w for w, number in zip(words, numbers, strict=True) if 0 < number < size]
    if not met:
        raise AgoraError("The analyst has not finished a page yet.")
    directions = _unit_roles(market, met)
    cosines = np.einsum("ik,jk->ij", directions, directions)
    start = _earlier_places(met, cosines, earlier) if earlier else None
    steps = COLD_STEPS if start is None else WARM_STEPS
    places = finish(tsne(directions, start=start, steps=steps))
    return RoleMap(met, places, cosines, islands(cosines, ISLAND_COSINE))


def most_alike(market: Market, word: str, others: Sequence[str]) -> int:
    """The place in `others` of the one whose role is most like this word's."""
    directions = _unit_roles(market, [word, *others])
    return int(np.einsum("ik,k->i", directions[1:], directions[0]).argmax())


def best_connected(market: Market, words: Sequence[str], mapped: Sequence[str]) -> str:
    """The word that has the most of its eight nearest on a map."""
    numbers = np.array(market.vocabulary.find(words), np.intp)
    nearest, _ = market.roles().nearest(numbers, min(8, market.roles().size))
    on_map = np.isin(nearest, market.vocabulary.find(mapped)).sum(axis=1)
    return words[int(on_map.argmax())]


def islands(cosines: Floats, least: float) -> Indices:
    """Group by average linkage: join the two most alike groups, again and again.

    >>> islands(np.array([[1, 0.1, 0.9], [0.1, 1, 0.7], [0.9, 0.7, 1]]), 0.5).tolist()
    [0, 1, 0]
    """
    alike, groups = cosines.astype(float), np.arange(len(cosines))
    sizes = np.ones(len(cosines))
    np.fill_diagonal(alike, -np.inf)
    while alike.max() >= least:
        kept, joining = sorted(divmod(int(alike.argmax()), len(alike)))
        both = [kept, joining]
        mean = (sizes[both, None] * alike[both]).sum(axis=0) / sizes[both].sum()
        alike[kept] = alike[:, kept] = mean
        alike[joining] = alike[:, joining] = -np.inf
        sizes[kept] += sizes[joining]
        groups[groups == joining] = kept
    return groups


def order_traces(market: Market, word: str, other: str) -> dict[int, float]:
    """The cosine of a word's role with `other`'s identity, rotated to each offset.

    It is high at an offset where `other` has often stood. It is not a count: all the
    word's other neighbours leak in, giving a cosine of about ±1/√dimensions by chance.
    """
    roles = market.roles()
    (number,) = market.vocabulary.find([word])
    if not 0 < number < roles.size:
        raise AgoraError(f"The market has not met {word!r:.40} on a finished page.")
    role = roles.vectors[number].astype(float)
    identity = identities([other], roles.dimensions)[0]
    lengths = max(float(np.linalg.norm(role)), 1) * roles.dimensions**0.5
    return {
        offset: float(role @ rotate(identity, offset)) / lengths
        for offset in range(-roles.window, roles.window + 1)
        if offset
    }


def _unit_roles(market: Market, words: Sequence[str]) -> Floats:
    numbers = np.array(market.vocabulary.find(words), np.intp)
    directions = market.roles().directions(numbers).astype(float)
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1)
    return directions


def _earlier_places(
    words: list[str], cosines: Floats, earlier: RoleMap
) -> Floats | None:
    """Each word's old place. A newcomer starts beside the old word most like it."""
    old = {word: at for at, word in enumerate(earlier.words)}
    staying = [at for at, word in enumerate(words) if word in old]
    if len(staying) < 3:
        return None
    hosts = cosines[:, staying].argmax(axis=1).tolist()
    rows = [
        old.get(word, old[words[staying[host]]])
        for word, host in zip(words, hosts, strict=True)
    ]
    turns = np.arange(len(words))
    nudges: Floats = 0.01 * np.stack([np.cos(turns), np.sin(turns)], axis=1)
    return earlier.places[rows] + nudges
