"""Bettors whose only memory is the page so far. They can bet on a word that the market has never read."""

from typing import NamedTuple

import numpy as np

from agora.arrays import Floats, Indices, Keys, Mask
from agora.reformed.index import blend
from agora.reformed.passage import Passage


class Tally(NamedTuple):
    """What the page so far says of a word. Each array is (2, tables)."""

    said: Indices  # the word itself: on the whole page, and lately
    kin: Indices  # words of its role, likewise
    echoed: Indices  # the word after this same last word, and after these same last two


def earlier_within(keys: Keys, reaches: list[int | None]) -> list[Indices]:
    """How often each key occurs in the `reach` places before its own (None: all). Keys must be scattered.

    >>> [each.tolist() for each in earlier_within(blend(1, np.array([7, 7, 3, 7])), [None, 2])]
    [[0, 1, 0, 2], [0, 1, 0, 1]]
    """
    places, width = np.arange(len(keys)), 2 << len(keys).bit_length()
    stamps = np.sort(keys & -width | places)  # by key, and then by place
    order = (stamps & width - 1).astype(np.intp)
    runs, counts = stamps - order, []
    for reach in reaches:
        if reach is None:
            firsts = np.maximum.accumulate(places * np.append(False, runs[1:] != runs[:-1]))
        else:
            firsts = stamps.searchsorted(np.maximum(stamps - reach, runs))
        counts.append(np.empty(len(keys), np.intp))
        counts[-1][order] = places - firsts
    return counts


class Recent:
    """Two bettors share out the odds of each role among its words, favouring those said on the page:

    (12)  β(w) = odds(role of w) · (said(w) + part(w)) / (kin(w) + 1)

    Two more echo what followed the last word, and the last two, earlier on the page: β(w) = c(w) / n.
    """

    def __init__(self, passage: Passage, roles: Indices, lately: int) -> None:
        self._passage, self._roles, self._lately = passage, roles, lately
        self._page = blend(1, passage.tops)
        after_one = blend(self._page, np.roll(passage.symbols, 1))
        after_two = blend(after_one, passage.symbols[np.maximum(passage.places - 2, passage.tops)])
        self._contexts = np.array([after_one, after_two])
        self._contexts[:, passage.symbols == 0] = 0  # the top of a page follows nothing

    def heard(self) -> Indices:
        """n for the two echoes."""
        return np.array([earlier_within(keys, [None])[0][self._passage.at] for keys in self._contexts])

    def tally(self) -> Tally:
        """For the word that is at each table."""
        symbols, at, reaches = self._passage.symbols, self._passage.at, [None, self._lately]
        said = earlier_within(blend(self._page, symbols), reaches)
        kin = earlier_within(blend(self._page, self._roles), reaches)
        echoed = [earlier_within(blend(keys, symbols), [None])[0] for keys in self._contexts]
        return Tally(*(np.array(each)[:, at] for each in (said, kin, echoed)))

    def witnesses(self) -> tuple[Indices, Indices, Mask]:
        """For pages with one table each, at their ends: the table and the place of every earlier word,
        and which of the four bettors remember it.
        """
        passage = self._passage
        earlier = passage.symbols != 0
        earlier[passage.at] = False
        (places,) = earlier.nonzero()
        tables = passage.at.searchsorted(places)
        at = passage.at[tables]
        same = self._contexts[:, places] == self._contexts[:, at]
        return tables, places, np.array([places < at, places >= at - self._lately, *same])

    def tally_all(self, roles: Indices) -> Tally:
        """For every symbol at one table, given each symbol's role."""
        _, places, remembered = self.witnesses()
        words = [self._passage.symbols[places[each]] for each in remembered]
        said = np.array([np.bincount(each, minlength=len(roles)) for each in words])
        kin = np.array([np.bincount(roles[each], minlength=roles.max() + 1)[roles] for each in words[:2]])
        return Tally(said[:2], kin, said[2:])


def recent_beliefs(tally: Tally, heard: Indices, odds: Floats, part: Floats, new: Mask) -> Floats:
    """(4, tables). A new word is a role by itself."""
    by_role = odds * np.where(new, 1, (tally.said + part) / (tally.kin + 1))
    return np.vstack([by_role, tally.echoed / np.maximum(heard, 1)])
