"""Putting the guests into the house's records: settlements and quotes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from agora.betting.equations import Bets
from agora.betting.rules import Quote, Seat, SettlementLog
from agora.core.arrays import Floats
from agora.guests.equations import Offers, Outcomes, guest_belief, price_with_guests
from agora.guests.guests import Guests
from agora.records import Bet, Settlement, with_shares
from agora.text.arguments import Page


@dataclass(frozen=True, eq=False)
class LogWithGuests:
    """The house's log, and the guests' part at each of its tables."""

    house: SettlementLog | Sequence[Settlement]
    names: Sequence[str]
    offers: Offers
    stakes: Floats  # (guests, tables), and one column more if they were settled

    def __len__(self) -> int:
        return len(self.house)

    def __getitem__(self, at: int) -> Settlement:
        settlement, offers = self.house[at], self.offers.part(at, at + 1)
        outcomes = Outcomes(offers, np.array([settlement.cost]))
        if offers.shares.any():
            settlement = _spelled_out(settlement)
        house, settled = settlement.price, self.stakes.shape[1] > len(self)
        beliefs = guest_belief(offers.shares, offers.totals, house)
        stakes, pot = self.stakes[:, at : at + 1], sum(b.stake for b in settlement.bets)
        bets = [
            Bet(
                "guest",
                (),
                beliefs[row].item(),
                stakes[row].item() * pot,
                trust_before=stakes[row].item() if settled else None,
                trust_after=float(self.stakes[row, at + 1]) if settled else None,
                rival_belief=house if settled else None,
                name=name,
            )
            for row, name in enumerate(self.names)
            if outcomes.sitting[row, 0]
        ]
        seated = map(Bets, stakes * outcomes.sitting, beliefs)
        return replace(
            settlement,
            bets=with_shares([*settlement.bets, *bets]),
            price=price_with_guests(np.array([house]), seated).item(),
            cost=outcomes.costs(stakes).item(),
        )


def _spelled_out(settlement: Settlement) -> Settlement:
    """A guest backed this very word, so the house's beliefs must be in it too.

    For a new word they were beliefs in "some new word".
    """
    chance = 2.0**-settlement.spelling_bits
    bets = tuple(
        replace(
            bet,
            belief=bet.belief * chance,
            rival_belief=bet.rival_belief and bet.rival_belief * chance,
        )
        for bet in settlement.bets
    )
    price = settlement.price * chance
    return replace(settlement, bets=bets, price=price, spelling_bits=0.0)


def quote_with_guests(
    house: Quote, guests: Guests, page: Page, spelling_bits: Callable[[str], float]
) -> Quote:
    """The house's quote, with a seat for each guest who bets after this page.

    An unread word that a guest backs gets a place of its own. The house's belief in it,
    which is its belief in a new word times that of the spelling, moves there.
    """
    bets = guests.bets(page)
    if not bets:
        return house
    backed = dict.fromkeys(word for bet in bets.values() for word in bet)
    numbers = {word: at for at, word in enumerate(house.words) if word in backed}
    words = [*house.words, *(word for word in backed if word not in numbers)]
    numbers |= {word: at for at, word in enumerate(words) if at >= len(house.words)}

    from_new = np.zeros(len(words))  # each word's part of the belief in a new word
    for word, at in numbers.items():
        if at >= len(house.prices) or not house.prices[at]:
            from_new[at] = 2.0 ** -spelling_bits(word)
    from_new[0] = -from_new.sum()

    def widened(beliefs: Floats) -> Floats:
        wider: Floats = np.append(beliefs, np.zeros(len(words) - len(beliefs)))
        wider += beliefs[0] * from_new
        return wider

    prices, pot = widened(house.prices), sum(seat.stake for seat in house.seats)
    seats = [replace(seat, beliefs=widened(seat.beliefs)) for seat in house.seats]
    seated = []
    for guest, bet in bets.items():
        shares = np.zeros(len(words))
        shares[[numbers[word] for word in bet]] = list(bet.values())
        beliefs = guest_belief(shares, min(shares.sum(), 1.0), prices)
        seated.append(Bets(guest.stake, beliefs))
        seats.append(Seat("guest", (), guest.stake * pot, beliefs, guest.name))
    return Quote(price_with_guests(prices, seated), seats, words)
