"""One guest: a user's bettor, the checks on what it says, and its stake."""

import json
import math
import traceback
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any, TypeVar

from agora.core.errors import AgoraError
from agora.guests.counting import CountingBettor
from agora.records import RECALLED
from agora.text.arguments import Page
from agora.text.words import join, words

Bettor = Callable[[list[str]], Mapping[str, float]]
Offer = tuple[float, float]  # a guest's share on the word that came, and on all words
Answer = TypeVar("Answer")
ROUNDING = 1e-9  # shares may add up to this much over 1


class BadBet(Exception):
    """A bettor broke its contract. The message says how."""


@dataclass(eq=False)
class Guest:
    """If a market is loaded without a guest's bettor, that guest sits out."""

    name: str
    stake: float  # A
    bettor: Any = None
    tables: int = 0  # how many it has sat at while the market learned
    stakes: list[tuple[int, float]] = field(default_factory=list)  # after each page
    saved_state: object = None  # what its bettor had learned, until that is seated

    def __deepcopy__(self, memo: dict[int, object]) -> "Guest":
        """Betting changes nothing, so a bettor that does not learn is shared."""
        bettor = self.bettor
        if self.learns:
            bettor = self._calling(lambda: deepcopy(self.bettor, memo), being="copied")
        return replace(self, bettor=bettor, stakes=list(self.stakes))

    @property
    def learns(self) -> bool:
        return hasattr(self.bettor, "learn")

    def bet(self, page: Page) -> dict[str, float]:
        """Its shares after the page so far. The bettor gets a list of its own."""
        if self.bettor is None:
            return {}
        # A counting bettor backs words just as the market read them.
        taken = dict if isinstance(self.bettor, CountingBettor) else _checked
        return self._calling(lambda: taken(self.bettor(list(page))), page)

    def offer(self, page: Page, word: str) -> Offer:
        """What it bets on the word that came, which the bettor itself is not shown."""
        return self._asker(page, len(page), word)()

    def offers_on(self, pages: Sequence[Page]) -> Callable[[], list[Offer]]:
        """A function that gives its present offers on some pages, with learning off.

        An exam is sat many times, so whatever learning cannot change is kept.
        """
        askers = (
            self._asker(page, at, word)
            for page in pages
            for at, word in enumerate(page)
        )
        if self.learns:
            kept = list(askers)
            return lambda: [ask() for ask in kept]
        fixed = [ask() for ask in askers]
        return lambda: fixed

    def tell(self, lesson: str, page: Page, word: str) -> None:
        """Call the bettor's `learn` or `unlearn`, if it has one."""
        if method := getattr(self.bettor, lesson, None):
            self._calling(lambda: method(list(page), word), page)

    def state(self) -> object:
        """What its bettor has learned, if that can be saved."""
        if not hasattr(self.bettor, "state"):
            return self.saved_state
        return self._calling(
            lambda: json.loads(json.dumps(self.bettor.state())), being="saved"
        )

    def seat(self, bettor: Any) -> None:
        """Give this guest its bettor, and the bettor whatever was saved for it."""
        if self.saved_state is not None and hasattr(bettor, "restore"):
            self._calling(lambda: bettor.restore(self.saved_state), being="restored")
        self.bettor = bettor

    def _asker(self, page: Page, at: int, word: str) -> Callable[[], Offer]:
        """A function that gives its present offer on `word`, after `page[:at]`."""
        if isinstance(counter := self.bettor, CountingBettor):
            before = page[:at]
            context = self._calling(lambda: counter.context(list(before)), before)
            return partial(counter.offer, context, word)
        return partial(self._offer_from_bet, page, at, word)

    def _offer_from_bet(self, page: Page, at: int, word: str) -> Offer:
        shares = self.bet(page[:at])
        return shares.get(word, 0.0), min(sum(shares.values()), 1.0)

    def _calling(
        self, call: Callable[[], Answer], page: Page = (), being: str = ""
    ) -> Answer:
        """Run some of the bettor's code, and blame the bettor for any exception.

        The message quotes the `page` so far, or says what it was `being`, as "saved".
        """
        try:
            return call()
        except (Exception, SystemExit) as error:
            problem = str(error) if isinstance(error, BadBet) else raised(error)
            when = f"while it was being {being}" if being else _after(page)
            failure = f"The bettor {self.name!r} failed {when}: it {problem}."
            raise AgoraError(failure) from error


def _after(page: Page) -> str:
    if page:
        return f"after {join(page[-RECALLED:])!r:.200}"
    return "at the top of a page, where the page so far is empty"


def raised(error: BaseException) -> str:
    """An exception in a user's code, with the line that they wrote, in a few words."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [
        line
        for frame, line in frames
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _NOT_THEIRS
    ]
    line = error.lineno if isinstance(error, SyntaxError) else next(iter(lines), None)
    message = error.msg if isinstance(error, SyntaxError) else str(error).rstrip(".")
    where = f" on line {line}" if line else ""
    return f"raised {type(error).__name__}{where} ({message:.200})"


_NOT_THEIRS = ("agora", "copy", "json", "runpy")


def _checked(bet: object) -> dict[str, float]:
    """A bettor's answer, with its words as a text would give them."""
    if not isinstance(bet, dict | Mapping):
        raise BadBet(
            f"must return a dict of shares, or {{}} to sit out, not {bet!r:.40}"
        )
    shares: dict[str, float] = {}
    for key, share in bet.items():
        try:
            is_share = math.isfinite(share) and share >= 0
        except (TypeError, OverflowError):
            is_share = False
        if not is_share:
            raise BadBet(
                f"put {share!r:.40} on {key!r:.40}, and a share is from 0 to 1"
            )
        word = _as_word(key)
        shares[word] = shares.get(word, 0.0) + float(share)
    if (total := sum(shares.values())) > 1 + ROUNDING:
        raise BadBet(f"gave shares that add up to {total:.6g}, which is more than 1")
    return shares


@lru_cache(maxsize=1 << 16)
def _as_word(key: object) -> str:
    """A key as a word, so that a bet on "King" is a bet on "king"."""
    if not isinstance(key, str) or key.split() != [key]:
        raise BadBet(f"bet on {key!r:.40}, which is not one word")
    found = words(key)
    return found[0] if len(found) == 1 else key
