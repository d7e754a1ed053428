"""The trading floor: what a set of rules must provide for `Market` to run on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

from agora.arrays import Floats
from agora.records import Census, Context, Settlement, Sleep, Tree
from agora.roles import Roles
from agora.sheet import Sheet


@dataclass(frozen=True, eq=False)
class Seat:
    """One bettor's beliefs about the next word, by word number. Number 0 is any new word."""

    kind: str
    context: Context
    stake: float
    beliefs: Floats


@dataclass(frozen=True, eq=False)
class Quote:
    """The price of every possible next word, by word number, and the bettors who made them."""

    prices: Floats
    seats: Sequence[Seat]
    guests: Sequence[str] = ()  # words known only from the page so far, numbered after the vocabulary


class Ledger(Protocol):
    """Settlements in compact form, each written out when it is asked for."""

    def __len__(self) -> int: ...

    def __getitem__(self, at: int, /) -> Settlement: ...


class Floor(Protocol):
    """Words are numbers in the vocabulary that the floor shares with its market."""

    @property
    def roles(self) -> Roles | None:
        """The role vectors, if an analyst keeps them."""

    @property
    def analyst_stake(self) -> float | None:
        """A: what the analyst stakes for each unit in the pot, if there is one."""

    def settle(self, page: list[int], start: int, *, keep: bool) -> tuple[Floats, Ledger | None]:
        """Price and learn `page[start:]` word by word. Gives their costs, and their ledger if kept."""

    def turn_page(self, page: list[int]) -> None:
        """Do the work that waits for the end of a page."""

    def price(self, sheet: Sheet) -> Floats:
        """The cost in bits of each word of the sheet, learning nothing."""

    def explain(self, context: Sequence[str], word: str) -> Settlement:
        """How one word is priced after the page so far, learning nothing."""

    def quote(self, context: Sequence[str]) -> Quote:
        """Prices for the word after the page so far, learning nothing."""

    def tree(self, context: list[int], depth: int, width: int) -> Tree | None:
        """The trader with this context, and `depth` generations of its `width` busiest children."""

    def sleep(self) -> Sleep: ...

    def census(self) -> Census: ...

    def state(self) -> dict[str, NDArray[Any]]:
        """All that the floor has learned, as numeric arrays whose types are the same on every platform."""

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        """Take over a `state`, on a new floor whose vocabulary is already filled."""
