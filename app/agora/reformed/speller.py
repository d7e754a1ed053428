"""A speller that learns: a second, smaller market, which bets on the letters of new words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agora.arrays import Floats, Indices, Keys, Mask
from agora.board import END, LETTERS
from agora.reformed.analyst import Odds
from agora.reformed.books import Counts
from agora.reformed.constants import Constants
from agora.reformed.index import Index, blend
from agora.reformed.letters import LONGEST, Letters
from agora.reformed.passage import suffix_keys
from agora.reformed.pond import PondSeat
from agora.reformed.stakes import Stakes, kelly_gains, price_of, shares_of
from agora.reformed.traders import BASE, EVIDENCE, Seats, Traders
from agora.slots import NOBODY

ROLES, HASHED = 32, 509
# a–z and END have a role each, and share it only with the bytes of other alphabets.
_ROLE = np.append(np.where(np.arange(END) % ROLES, np.arange(END) % ROLES, ROLES - 1), 0)
_SOUND = np.array([2 if chr(letter) in "aeiouy" else int(letter != END) for letter in range(LETTERS)])
_PRIOR = np.array([1 if chr(letter) in "abcdefghijklmnopqrstuvwxyz" else 0.02 for letter in range(END)] + [1])
_ANALYST_CLUES = {"stem": 40, "sounds": 81} | dict.fromkeys(
    ["1 2", "depth 1", "after 1", "after stem"], HASHED
)


class Speller:
    """Its bettors are an analyst, a line of traders on the last letters, a trader on stems, and any pond."""

    def __init__(self, constants: Constants, *, pond: bool) -> None:
        self.depth = depth = constants.letter_depth
        self.traders = Traders(
            [*range(BASE, depth - 1), 0], [*range(1, depth), BASE, BASE], constants, escapes=True
        )
        self.analyst = Odds(_ANALYST_CLUES, ROLES, constants.odds_pace, constants.inertia)
        clues = {"stem": 40} | {f"trader {kind}": EVIDENCE for kind in range(2, depth + 1)}
        self.stakes = Stakes(clues, depth + 2 + pond, constants.stake_pace, constants.inertia)
        self.pond = PondSeat(ROLES, constants) if pond else None
        self.of_traders = slice(1, depth + 2)
        self.known = Index()  # the keys of the words that have been learned
        self.counts: Floats = _PRIOR.copy()

    def spell(self, words: Sequence[bytes], after: Indices) -> "Spelling":
        letters = Letters(words, after)
        desks = Desks(self, letters, letters.places)
        return Spelling(words, letters, desks, desks.bets(letters.letters))

    def next_letters(self, prefixes: Sequence[bytes], after: Indices) -> Floats:
        """The price of every letter after each prefix, (prefixes, LETTERS)."""
        letters = Letters(prefixes, after)
        return Desks(self, letters, letters.ends).all_prices()

    @property
    def bytes(self) -> int:
        accounts = [
            self.traders.terms,
            self.analyst,
            self.stakes,
            *([self.pond.readout] if self.pond else []),
        ]
        return (
            sum(each.bytes for each in accounts)
            + self.traders.books.bytes
            + self.known.keys.nbytes
            + self.counts.nbytes
        )

    def learn(self, spelling: "Spelling") -> None:
        words, letters, desks, bets = spelling
        self.stakes.settle(desks.rows, kelly_gains(desks.shares, bets.beliefs, bets.prices))
        self.traders.settle(
            desks.seats, bets.counts, bets.base, desks.shares[self.of_traders] * ~desks.whole / bets.prices
        )
        self.analyst.pay(desks.analyst_rows, desks.odds, _ROLE[letters.letters])
        if self.pond:
            self.pond.pay(desks.ripples, desks.pond_odds, _ROLE[letters.letters])
        self.traders.count(desks.keys, letters.letters)
        self.counts += np.bincount(letters.letters, minlength=LETTERS)
        self.known.add(letters.prefixes[letters.ends[[len(word) < LONGEST for word in words]]])


class LetterBets(NamedTuple):
    base: Floats
    counts: Counts
    beliefs: Floats
    prices: Floats


class Desks:
    """The speller's tables, at some places of some words."""

    def __init__(self, speller: Speller, letters: Letters, at: Indices) -> None:
        self._speller, self._traders = speller, speller.traders
        self._part = speller.counts / np.bincount(_ROLE, speller.counts)[_ROLE]
        (self._seen,) = (speller.counts > _PRIOR).nonzero()
        # A word cannot end where it would be empty or a known word. The longest such prefix is its stem.
        whole = (speller.known.find(letters.prefixes) != NOBODY) | (letters.depth == 0)
        stem = np.maximum.accumulate(letters.places * (whole & (letters.depth != 1) & (letters.depth != 2)))
        self.whole: Mask = whole[at]
        history, depth, after, past = (
            letters.history[:, at],
            letters.depth[at],
            letters.after[at],
            at - stem[at],
        )
        one, two = history[:2]

        bare = depth == past
        on_stem = blend(
            1 << 40, ((np.minimum(past, 5) * 2 + bare) * LETTERS + one) * LETTERS + two * (past > 1)
        )
        self.keys: Keys = np.array([*suffix_keys(history[: speller.depth]), on_stem])
        self.seats = speller.traders.seat(self.keys)
        clues = {
            "stem": np.minimum(past, 4) * 8 + np.minimum(depth - past, 7),
            "sounds": np.array([27, 9, 3, 1]) @ _SOUND[history[:4]],
            "1 2": (one * 37 + two) % HASHED,
            "depth 1": (np.minimum(depth, 6) * 131 + one) % HASHED,
            "after 1": (after * 263 + one) % HASHED,
            "after stem": (after * 2 + (past == 0) * ~bare) % HASHED,
        } | {f"trader {kind}": each for kind, each in enumerate(self.seats.evidence)}
        self.analyst_rows, self.rows = speller.analyst.rows(clues), speller.stakes.rows(clues)
        self.odds = speller.analyst.odds(self.analyst_rows)
        seated = [at >= 0, *(self.seats.total > 0)]
        if speller.pond:
            self.ripples = speller.pond.states(letters)[at]
            self.pond_odds = speller.pond.odds(self.ripples)
            seated.append(at >= 0)
        self.shares = shares_of(speller.stakes.stakes(self.rows), np.array(seated))

        # (13)  Where the word cannot end, β(END) = 0, and every other belief is divided by 1 − β(END).
        (barred,) = self.whole.nonzero()
        _, _, ends = self._beliefs(self.seats.at(barred), barred, np.full(len(barred), END, np.intp))
        self._left = np.ones(self.shares.shape)
        self._left[:, barred] = np.maximum(1 - ends, 1e-12)

    def bets(self, letters: Indices) -> LetterBets:
        """On the letter that is at each table."""
        base, counts, beliefs = self._beliefs(self.seats, np.arange(len(letters)), letters)
        beliefs /= self._left
        return LetterBets(base, counts, beliefs, price_of(self.shares, beliefs))

    def all_prices(self) -> Floats:
        """Of every letter at each table, (tables, LETTERS)."""
        shares = self.shares / self._left
        reach, on_base = self._traders.reach(self.seats, shares[self._speller.of_traders])
        on_roles = (shares[0] + on_base)[:, None] * self.odds
        if self._speller.pond:
            on_roles += shares[-1][:, None] * self.pond_odds
        prices: Floats = on_roles[:, _ROLE] * self._part
        seats = Seats(*(column[..., None] for column in self.seats))  # type: ignore[arg-type]
        counts = self._traders.books.count_of(seats.traders, self._seen)
        prices[:, self._seen] += (reach[..., None] * seats.own(counts)).sum(axis=0)
        prices[self.whole, END] = 0
        return prices

    def _beliefs(self, seats: Seats, tables: Indices, letters: Indices) -> tuple[Floats, Counts, Floats]:
        base = self.odds[tables, _ROLE[letters]] * self._part[letters]
        counts = self._traders.books.count_of(seats.traders, letters)
        beliefs = [base, self._traders.beliefs(seats, counts, base)]
        if self._speller.pond:
            beliefs.append(self.pond_odds[tables, _ROLE[letters]] * self._part[letters])
        return base, counts, np.vstack(beliefs)


class Spelling(NamedTuple):
    """Some new words, and the bets on their letters."""

    words: Sequence[bytes]
    letters: Letters
    desks: Desks
    bets: LetterBets

    def bits(self) -> Floats:
        costs = -np.log2(self.bets.prices)
        beyond = np.maximum(np.array(list(map(len, self.words))) + 1 - LONGEST, 0)
        costs[self.letters.ends[beyond > 0]] = 0
        bits: Floats = np.add.reduceat(costs, self.letters.starts) + beyond * math.log2(LETTERS)
        return bits
