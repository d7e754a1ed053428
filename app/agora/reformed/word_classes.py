"""Word classes: words that keep the same company are given the same role."""

from functools import cached_property

import numpy as np

from agora.core.arrays import Floats, Indices, grown
from agora.core.checks import MOST, State, checked, require
from agora.core.mixer import Weights
from agora.reformed.equations import role_score
from agora.reformed.passage import ENDINGS

NEW = 0  # the role of any new word, and of the edge of a page
SINGLES = 19  # the commonest words have a role each
SHARED = 28  # roles for the other words; the total, with NEW, must be even
GROWTH = 0.15  # words are sorted afresh when the text has grown by this fraction
ROUNDS = 2  # of moving every word to its best role
ENDING_WEIGHT = 0.7  # λ: a word's ending counts as this many neighbours
SMOOTHING = 37.0  # neighbours that each role borrows from the average role
DOUBT = (
    0.7  # for its memberships, a word's scores are divided by its count to this power
)
PACE = 0.3  # each round moves the memberships this far towards what the scores say
REMEMBERED = 1_000_000  # a sorting looks at no more than this many of the latest words
EXAMPLES = 3  # words kept to show what a role is
# Logarithms are rounded to 64ths, and memberships to 1024ths. Their sums are then
# exact, on every platform.
GRAIN, WHOLE = 64, 1024


def _on_grid(fractions: Floats | Weights) -> Weights:
    return (np.rint(WHOLE * fractions) / WHOLE).astype(np.float32)


def _shares(amounts: Floats) -> Floats:
    shares: Floats = amounts / amounts.sum(axis=1, keepdims=True)
    return shares


def _log(odds: Floats) -> Floats:
    rounded: Floats = np.rint(GRAIN * np.log(odds))
    return rounded


class WordClasses:
    """The roles are NEW, then one for each of the commonest words, then shared ones.

    A word has one likeliest role, and a degree of membership in each. An unread word
    goes by its ending.
    """

    def __init__(self, *, sort: bool, endings: bool) -> None:
        """Unless it is to `sort` words, they all share one role."""
        self._sorting, self._ending_weight = sort, ENDING_WEIGHT * endings
        self.first_shared, shared = (1 + SINGLES, SHARED) if sort else (1, 1)
        self.size = self.first_shared + shared
        self._due = 0  # the length of text at which the next sorting falls
        # Each role's commonest words
        self.examples: Indices = np.zeros((self.size, EXAMPLES), np.intp)
        # By ending, and after those by word number. Row 0 is for any new word.
        self._roles: Indices = self.first_shared + np.arange(ENDINGS + 1) % shared
        self._roles[[0, ENDINGS]] = NEW
        self._memberships: Weights = np.zeros((ENDINGS + 1, self.size), np.float32)
        self._memberships[1:ENDINGS, self.first_shared :] = _on_grid(
            np.ones(1) / shared
        )
        self.weigh(np.zeros(1))

    @property
    def roles(self) -> Indices:
        return self._roles[ENDINGS:]

    @property
    def memberships(self) -> Weights:
        return self._memberships[ENDINGS:]

    def roles_of(self, numbers: Indices, endings: Indices) -> Indices:
        return self._roles[np.where(numbers > 0, ENDINGS + numbers, endings)]

    def memberships_of(self, numbers: Indices, endings: Indices) -> Weights:
        rows = np.where(numbers > 0, ENDINGS + numbers, endings)
        return self._memberships.take(rows, axis=0)

    def weigh(self, counts: Floats) -> None:
        """Set the counts that parts go by. A role with no members means a new word."""
        self.counts: Weights = np.append(1, counts[1:]).astype(np.float32)
        totals = self.counts[1:] @ self.memberships[1 : len(counts)]
        self._memberships[[0, ENDINGS]] = totals == 0
        self.per_count: Weights = np.reciprocal(np.where(totals > 0, totals, 1))
        self.__dict__.pop("all_parts", None)

    def parts(self, memberships: Weights, counts: Weights) -> Weights:
        """part(w, r) of equation (10), (words, roles)."""
        parts = memberships * self.per_count
        parts *= counts[:, None]
        return parts

    @cached_property
    def all_parts(self) -> list[tuple[slice, Indices | slice, Weights]]:
        """Every part, in blocks of (roles, words), each with its roles and its words.

        Only a few words have a part in the unshared roles, so that block is narrow.
        """
        parts = self.parts(self.memberships[: len(self.counts)], self.counts).T
        single, shared = slice(self.first_shared), slice(self.first_shared, None)
        few = np.flatnonzero(parts[single].any(axis=0))
        return [
            (single, few, parts[single, few]),
            (shared, slice(None), parts[shared].copy()),
        ]

    def learn(self, text: Indices, counts: Floats, endings: Indices) -> None:
        """Take in any new words, and sort all of them if that is due."""
        fresh = slice(len(self.counts), len(counts))
        self._roles = grown(self._roles, ENDINGS + len(counts))
        self._memberships = grown(self._memberships, ENDINGS + len(counts))
        self._endings = endings
        self._go_by_ending(fresh)
        if self._sorting and len(text) >= self._due:
            self._due = int(len(text) * (1 + GROWTH))
            self._sort(text[-REMEMBERED:], counts)

    def _go_by_ending(self, words: Indices | slice) -> None:
        self.roles[words] = self._roles[self._endings[words]]
        self.memberships[words] = self._memberships[self._endings[words]]

    def _sort(self, text: Indices, counts: Floats) -> None:
        commonest = np.argsort(-counts[1:], kind="stable") + 1
        self._single_out(commonest[:SINGLES])
        present = np.bincount(text, minlength=len(counts)) > 0
        words = np.flatnonzero(
            present & (self.roles[: len(counts)] >= self.first_shared)
        )
        for _ in range(ROUNDS if len(words) else 0):
            self._move(words, text)
        roles, self.examples = self.roles[commonest], np.zeros_like(self.examples)
        for role, examples in enumerate(self.examples):
            best = commonest[roles == role][:EXAMPLES]
            examples[: len(best)] = best

    def _single_out(self, commonest: Indices) -> None:
        """A word keeps a role of its own for as long as it is among the commonest."""
        fallen = (self.roles > NEW) & (self.roles < self.first_shared)
        fallen[commonest] = False
        self._go_by_ending(np.flatnonzero(fallen))
        risen = commonest[self.roles[commonest] >= self.first_shared]
        taken = set(self.roles[commonest].tolist())
        vacant = [role for role in range(1, self.first_shared) if role not in taken]
        self.roles[risen] = vacant[: len(risen)]
        self.memberships[risen] = np.eye(self.size)[self.roles[risen]]

    def _move(self, words: Indices, text: Indices) -> None:
        """Move each word to the shared role with the best score (11)."""
        # A neighbour is a side and a role. `word` has had `neighbour` so many `times`.
        sides, count = 2 * self.size, len(words)
        row = np.full(len(self.roles), count, np.intp)
        row[words] = np.arange(count)
        cells, roles = row[text] * sides, self.roles[text]
        cells = np.append(cells[1:] + roles[:-1], cells[:-1] + self.size + roles[1:])
        company = np.bincount(cells, minlength=(count + 1) * sides)[:-sides]
        (held,) = company.nonzero()
        (word, neighbour), times = np.divmod(held, sides), company[held]
        role, endings = self.roles[words] - self.first_shared, self._endings[words]

        # The neighbours and the endings of each role's members
        usual = np.bincount(neighbour, times, sides) + 1
        kept = np.bincount(role[word] * sides + neighbour, times, SHARED * sides)
        kept = kept.reshape(SHARED, sides)
        total = kept.sum(axis=1) + SMOOTHING
        kept = kept + SMOOTHING * usual / usual.sum()
        members = np.bincount(role, minlength=SHARED) + 1
        ended = np.bincount(endings * SHARED + role, minlength=ENDINGS * SHARED)
        ended = ended.reshape(ENDINGS, SHARED) + 3 * members / members.sum()

        fits = _log(kept / total[:, None]).T.astype(np.float32, order="C")
        fits = fits.take(neighbour, axis=0) * times.astype(np.float32)[:, None]
        scores = role_score(
            np.add.reduceat(fits, word.searchsorted(np.arange(count))),
            _log(ended**self._ending_weight).astype(np.float32)[endings],
        )
        # A word's own role is judged without it, or a rare word would never leave.
        rest = total[role] - np.bincount(word, times)
        own = _log((kept[role[word], neighbour] - times) / rest[word])
        scores[row[words], role] = role_score(
            np.bincount(word, times * own),
            _log((ended[endings, role] - 1) ** self._ending_weight),
        )
        self.roles[words] = self.first_shared + scores.argmax(axis=1)

        doubt = GRAIN * (np.bincount(word, times) / 2) ** DOUBT
        odds = np.exp((scores - scores.max(axis=1, keepdims=True)) / doubt[:, None])
        shared = slice(self.first_shared, None)
        moved = (1 - PACE) * self.memberships[words, shared] + PACE * _shares(odds)
        self.memberships[words, shared] = _on_grid(moved)
        if self._ending_weight:
            self._roles[1:ENDINGS] = self.first_shared + ended[1:].argmax(axis=1)
            self._memberships[1:ENDINGS, shared] = _on_grid(_shares(ended[1:]))

    def state(self) -> State:
        rows = ENDINGS + len(self.counts)
        return {
            "roles": self._roles[:rows].astype(np.int32),
            "memberships": (WHOLE * self._memberships[:rows]).astype(np.uint16),
            "examples": self.examples.astype(np.int32),
            "due": np.array(self._due, np.int64),
        }

    def restore(self, state: State, words: int) -> None:
        shape = ENDINGS + words, self.size
        self._roles = checked(state, "roles", np.intp, shape[:1], 0, self.size - 1)
        saved = checked(state, "memberships", np.float32, shape, 0, WHOLE)
        self._memberships = saved / np.float32(WHOLE)
        require(saved.any(axis=1).all(), "a role for every word")
        require((self._roles[1:ENDINGS] >= self.first_shared).all(), "shared roles")
        for rows in np.flatnonzero(self._roles == NEW), np.flatnonzero(saved[:, NEW]):
            require(np.array_equal(rows, [0, ENDINGS]), "only new words to be NEW")
        self.examples = checked(
            state, "examples", np.intp, self.examples.shape, 0, words - 1
        )
        self._due = int(checked(state, "due", np.int64, (), 0, MOST))
