"""A cache of hash-table lookups, for a batch that is priced again and again.

The exam is priced after every page, and most of that time would go on finding the same
traders and counts as before. So they are remembered, and a failed lookup is tried again
only if something with its *fingerprint* has since been added. No price depends on this
module's shortcuts: two keys with one fingerprint cost only a needless lookup.

Words here go by the batch's own numbers, which stay the same while the market meets new
words. Everything holds good until a sleep, which renumbers the traders.
"""

import numpy as np

from agora.classic.analyst import Analyst
from agora.classic.traders import Traders
from agora.core.arrays import Indices, Mask, gather, grown, uniques
from agora.core.hash_table import NOBODY, HashTable, unpair
from agora.text.batch import Batch

_FINGERPRINTS = 1 << 17
_FOUND = _FINGERPRINTS  # takes the place of a fingerprint once its lookup has succeeded
_SLACK = 1.1  # advisers' rows are pruned when there are this many for each thin table


def _fingerprints(traders: Indices, words: Indices) -> Indices:
    return (traders * 4099 + words) & (_FINGERPRINTS - 1)


class TraderLookups:
    """Who sits at each table, and the slot of each one's count of that table's word.

    A *seat* is one trader at one table. Seats are numbered in the order they are found.
    """

    def __init__(self, traders: Traders, batch: Batch, depth: int) -> None:
        self._traders, self._batch = traders, batch
        self.words, self.last = batch.stream[batch.at], batch.stream[batch.at - 1]
        self.numbers = batch.spellings.numbers()  # the market's, by the batch's
        # By seat. `_no_count` is the fingerprint of a count that has not been found.
        by_seat = np.zeros((4, 0), np.intp)
        self.tables, self.traders, self.slots, self._no_count = by_seat
        # For each depth from 2 on, its seats and their parents' seats.
        self.generations = [np.zeros((2, 0), np.intp) for _ in range(1, depth)]
        # By table: the deepest trader, its depth and seat, and its missing child.
        by_table = np.zeros((4, len(batch.at)), np.intp)
        self._deepest, self.depths, self._deepest_seat, self._no_child = by_table
        self._no_child[:] = _fingerprints(self._deepest, self.last)

        self._sizes = traders.family.size, traders.counts.pairs.size
        self.new_counts: Mask = np.zeros(_FINGERPRINTS + 1, bool)  # by fingerprint
        self._look(new_traders=np.ones_like(self.new_counts))  # all are new to it

    def catch_up(self) -> None:
        """Take in the traders and counts that have been added since the last look."""
        self.numbers = self._batch.spellings.numbers()
        tables = self._traders.family, self._traders.counts.pairs
        new_traders, self.new_counts = map(self._added, tables, self._sizes)
        self._sizes = tables[0].size, tables[1].size
        self._look(new_traders)

    def find(self, traders: Indices, words: Indices) -> tuple[Indices, Indices]:
        """The slots of some counts, and the fingerprints of those that are missing."""
        slots = self._traders.counts.slots(traders, self.numbers[words])
        return slots, np.where(slots, _FOUND, _fingerprints(traders, words))

    def _added(self, table: HashTable, old_size: int) -> Mask:
        """The fingerprints of the keys that a hash table has gained."""
        traders, words = unpair(table.keys[old_size - 1 :])
        added = np.zeros(_FINGERPRINTS + 1, bool)
        added[_fingerprints(traders, self._batch.spellings.own_numbers()[words])] = True
        return added

    def _look(self, new_traders: Mask) -> None:
        """Look for the deeper traders, and then the counts, that may now exist."""
        (seats,) = gather(self.new_counts, self._no_count).nonzero()
        self._descend(new_traders)
        new = np.arange(len(self.slots), len(self.tables))
        self.slots = np.concatenate([self.slots, new])
        self._no_count = np.concatenate([self._no_count, new])
        seats = np.concatenate([seats, new])
        found = self.find(self.traders[seats], self.words[self.tables[seats]])
        self.slots[seats], self._no_count[seats] = found

    def _descend(self, new_traders: Mask) -> None:
        """Go on down the family lines, as far as there are new children."""
        (tables,), found = gather(new_traders, self._no_child).nonzero(), []
        seat = len(self.tables)
        while len(tables):
            older = self.numbers[self._older(tables)]
            children = self._traders.children(self._deepest[tables], older)
            (exist,) = (children != NOBODY).nonzero()
            tables, children = tables[exist], children[exist]
            depths = self.depths[tables] + 1
            found.append([tables, children, depths, self._deepest_seat[tables]])
            self._deepest[tables], self.depths[tables] = children, depths
            self._deepest_seat[tables] = np.arange(seat, seat + len(tables))
            seat += len(tables)
            self._no_child[tables] = _fingerprints(children, self._older(tables))
            tables = tables[new_traders[self._no_child[tables]]]
        if found:
            self._seat(*np.concatenate(found, axis=1))

    def _older(self, tables: Indices) -> Indices:
        """The word that a child of the deepest trader would add to its context."""
        batch = self._batch
        return gather(batch.stream, batch.at[tables] - 1 - self.depths[tables])

    def _seat(
        self, tables: Indices, traders: Indices, depths: Indices, parents: Indices
    ) -> None:
        """Give these traders the next seats. `parents` are their parents' seats."""
        seats = np.array([len(self.tables) + np.arange(len(tables)), parents])
        self.generations = [
            np.concatenate([generation, seats.compress(depths == depth, 1)], axis=1)
            for depth, generation in enumerate(self.generations, 2)
        ]
        self.tables = np.concatenate([self.tables, tables])
        self.traders = np.concatenate([self.traders, traders])


class AdviserLookups:
    """A row for each thin table, with the slots of its advisers' counts of its word.

    Row r is for `tables[r]`, whose last word is `lasts[after[r]]`.
    """

    def __init__(self, analyst: Analyst, seats: TraderLookups) -> None:
        self._analyst, self._seats = analyst, seats
        (self.tables,) = analyst.is_thin(seats.depths).nonzero()
        shape = len(self.tables), analyst.advisers.shape[1]
        self.slots, self._no_count = np.zeros(shape, np.intp), np.full(shape, _FOUND)
        self.asked: Mask = np.ones(1, bool)  # by slot: whether any row has held it
        self._renewed_at = np.zeros(len(seats.numbers))  # by word, at the last look
        self._keep(np.arange(len(self.tables)))

    def catch_up(self) -> None:
        """Look again where the advisers have changed, or may have met the word."""
        analyst, seats = self._analyst, self._seats
        # Traders only get deeper, so a table that is no longer thin can be forgotten.
        thin = analyst.is_thin(seats.depths)
        if len(self.tables) > _SLACK * np.count_nonzero(thin):
            self._keep(thin[self.tables].nonzero()[0])

        (counted,) = gather(seats.new_counts, self._no_count).ravel().nonzero()
        cells = rows, places = np.divmod(counted, self.slots.shape[1])
        lasts, words = self._words(rows)
        self._find(cells, analyst.advisers[lasts, places], words)

        before, self._renewed_at = self._renewed_at, analyst.renewed_at[seats.numbers]
        (rows,) = gather((before != self._renewed_at)[self.lasts], self.after).nonzero()
        lasts, words = self._words(rows)
        self._find(rows, gather(analyst.advisers, lasts), words[:, None])

    def _find(
        self,
        cells: Indices | tuple[Indices, Indices],
        advisers: Indices,
        words: Indices,
    ) -> None:
        """Fill some cells, or whole rows, with the slots of these advisers' counts."""
        slots, self._no_count[cells] = self._seats.find(advisers, words)
        self.asked = grown(self.asked, slots.max(initial=0) + 1)
        self.slots[cells], self.asked[slots] = slots, True

    def _words(self, rows: Indices) -> tuple[Indices, Indices]:
        """The market's number for each row's last word, and the batch's for its own."""
        seats, tables = self._seats, self.tables[rows]
        return seats.numbers[seats.last[tables]], seats.words[tables]

    def _keep(self, rows: Indices) -> None:
        self.tables, self.slots = self.tables[rows], gather(self.slots, rows)
        self._no_count = gather(self._no_count, rows)
        last = self._seats.last[self.tables]
        examples, self.after = uniques(last, len(self._renewed_at))
        self.lasts = last[examples]
