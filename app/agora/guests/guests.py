"""All of a market's guests: seating them, asking them and settling their stakes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from typing import Any

import numpy as np

from agora.classic.equations import side_stakes
from agora.core.arrays import Floats
from agora.core.errors import AgoraError
from agora.core.settings import Settings
from agora.guests.equations import Offers, Outcomes
from agora.guests.guest import Bettor, Guest, Offer
from agora.text.arguments import Page

Bettors = Iterable[Bettor] | Mapping[str, Bettor]  # a mapping gives their names


class Guests:
    """A market's guests, in the order in which they were seated."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.members: list[Guest] = []

    def __iter__(self) -> Iterator[Guest]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    @property
    def stakes(self) -> Floats:
        """Each guest's A, as a column."""
        return np.array([guest.stake for guest in self]).reshape(-1, 1)

    def seat(self, bettors: Bettors) -> None:
        """Seat some bettors. One with the name of a missing guest takes that seat."""
        named, present = _named(bettors), {guest.name: guest for guest in self}
        for name, bettor in named.items():
            if name in present and present[name].bettor not in (None, bettor):
                raise AgoraError(f"A bettor called {name!r} is seated already.")
        for name, bettor in named.items():
            if name not in present:
                self.members.append(Guest(name, self._settings.analyst_stake, bettor))
            elif present[name].bettor is None:
                present[name].seat(bettor)

    def bets(self, page: Page) -> dict[Guest, dict[str, float]]:
        """The shares of each guest who does not sit out, after the page so far."""
        return {guest: bet for guest in self if any((bet := guest.bet(page)).values())}

    def hear(self, pages: Sequence[Page], start: int = 0) -> Offers:
        """Ask for their bets on some pages, telling them each word after they have bet.

        The first `start` words are context only. This comes before the house learns
        anything, so that a bettor's fault leaves the market as it was.
        """
        offers: list[list[Offer]] = [[] for _ in self]
        told: list[tuple[Guest, Page, int]] = []
        try:
            for guest, own in zip(self, offers, strict=True):
                for page, at in _tables(pages, start):
                    before = page[:at]
                    own.append(guest.offer(before, page[at]))
                    if guest.learns:
                        guest.tell("learn", before, page[at])
                        told.append((guest, page, at))
        except BaseException:
            for guest, page, at in reversed(told):
                guest.tell("unlearn", page[:at], page[at])
            raise
        return _stacked(offers)

    def take_back(self, pages: Sequence[Page], kept: int) -> None:
        """Have them unlearn all but the first `kept` words of some pages they heard."""
        for guest in self:
            if guest.learns:
                for page, at in reversed(list(_tables(pages, kept))):
                    guest.tell("unlearn", page[:at], page[at])

    def settle(self, offers: Offers, house_costs: Floats) -> tuple[Floats, Floats]:
        """Move the stakes. Gives the costs, and A before each table and at the end."""
        outcomes, stakes = Outcomes(offers, house_costs), []
        rows = zip(self, outcomes.beliefs, outcomes.sitting, strict=True)
        for guest, beliefs, sitting in rows:
            stakes.append(
                side_stakes(
                    guest.stake, beliefs, outcomes.house, sitting, self._settings
                )
            )
            guest.stake = float(stakes[-1][-1])
            guest.tables += int(sitting.sum())
        return outcomes.costs(np.array(stakes)[:, :-1]), np.array(stakes)

    def turn_page(self, words_read: int) -> None:
        for guest in self:
            if guest.bettor is not None:
                guest.stakes.append((words_read, guest.stake))


class FrozenOffers:
    """The guests' offers on some pages that may be priced again and again."""

    def __init__(self, guests: Guests, pages: Sequence[Page]) -> None:
        self._guests, self._pages = guests, pages
        self._askers: dict[tuple[Guest, int], Callable[[], list[Offer]]] = {}

    def offers(self) -> Offers:
        rows = []
        for guest in self._guests:
            if (key := (guest, id(guest.bettor))) not in self._askers:
                self._askers[key] = guest.offers_on(self._pages)
            rows.append(self._askers[key]())
        return _stacked(rows)

    def costs(self, house_costs: Floats) -> Floats:
        """What the words cost with the guests, given what they cost without."""
        if not self._guests:
            return house_costs
        return Outcomes(self.offers(), house_costs).costs(self._guests.stakes)


def _tables(pages: Sequence[Page], start: int) -> Iterator[tuple[Page, int]]:
    """Each word's page and place in it, after the first `start` words."""
    tables = ((page, at) for page in pages for at in range(len(page)))
    return islice(tables, start, None)


def _stacked(offers: list[list[Offer]]) -> Offers:
    tables = len(offers[0]) if offers else 0
    return Offers(*np.array(offers).reshape(len(offers), tables, 2).transpose(2, 0, 1))


def _named(bettors: Any) -> dict[str, Bettor]:
    """Bettors by name. Those that would share one are numbered."""
    if not isinstance(bettors, Iterable) or isinstance(bettors, str):
        raise AgoraError("bettors must be a list of functions, as in bettors=[bet].")
    named: dict[str, Bettor] = {}
    pairs = (
        bettors.items() if isinstance(bettors, Mapping) else zip(repeat(""), bettors)
    )
    for given, bettor in pairs:
        if isinstance(bettor, type):
            raise AgoraError(f"Seat an instance of the class: {bettor.__name__}().")
        if not callable(bettor):
            raise AgoraError(f"A bettor must be a function, not {bettor!r:.40}.")
        own = getattr(bettor, "__name__", type(bettor).__name__).strip("<>")
        name = stem = str(given or getattr(bettor, "name", own))
        for number in range(2, len(named) + 2):
            name = f"{stem} {number}" if name in named else name
        named[name] = bettor
    return named
