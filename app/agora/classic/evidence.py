"""The words that wait to be settled, and the evidence that each will be priced on."""

from dataclasses import dataclass

import numpy as np

from agora.core.arrays import Floats, Indices, Mask, ranking, run_starts, so_far
from agora.core.hash_table import pair

EvidenceColumns = tuple[Floats, Floats, Floats]  # c(w), n and u


@dataclass(frozen=True, eq=False)
class Unsettled:
    """Some words in a row, each at a table of its own."""

    words: Indices
    base: Floats  # b₀ at each table
    # [k] has the word k + 1 places before each table. That is 0 above the top of the
    # page, and further back than any trader may look.
    history: Indices
    # [k] has the traders of depth k + 1 who were born before these words.
    lines: Indices
    depths: Indices  # how many of them sit at each table
    vocabulary: int  # every word's number is under this

    def count_ahead(
        self,
        traders: Indices,
        words: Indices,
        evidence: EvidenceColumns,
        counted: Mask | None = None,
    ) -> None:
        """Raise c(w), n and u in each row to what they will be when its turn comes.

        A trader counts every word that it bets on, so this adds its earlier rows. Its
        rows must lie together, in the order of their tables. If some rows are only
        questions put to a trader, `counted` marks the others.
        """
        c, n, u = evidence
        same_trader, by_word = run_starts(traders), ranking(words, self.vocabulary)
        same_word = run_starts(pair(traders, words)[by_word])
        if counted is None:
            rows = np.arange(len(traders))
            c[by_word] += rows - same_word
            n += rows - same_trader
            u += so_far(c == 0, same_trader)
        else:
            c[by_word] += so_far(counted[by_word], same_word)
            n += so_far(counted, same_trader)
            u += so_far(counted & (c == 0), same_trader)
