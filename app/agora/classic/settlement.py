"""Settlement: price a word, pay the bettors, count the word, and open a trader if it was a surprise."""

from array import array
from typing import TYPE_CHECKING

import numpy as np

from agora.arrays import Floats
from agora.classic.equations import belief, blended, cost, settled
from agora.classic.ledger import ClassicLedger
from agora.classic.maker import base_rate
from agora.classic.traders import view
from agora.records import RECALLED
from agora.slots import STRIDE
from agora.vocabulary import NO_WORD

if TYPE_CHECKING:
    from agora.classic.floor import ClassicFloor

_SAT_OUT = 0.0, 0.0, 0.0


def settle(
    floor: "ClassicFloor", page: list[int], start: int, *, keep: bool
) -> tuple[Floats, ClassicLedger | None]:
    """Settle `page[start:]`. Each word depends on the one before, so this is the one plain loop."""
    settings, traders, analyst = floor.settings, floor.traders, floor.analyst
    words = page[start:]
    padded = [NO_WORD] * RECALLED + page
    lookback = [padded[RECALLED + start - k : -k] for k in range(1, settings.depth + 1)]
    contexts = zip(*lookback, strict=True) if lookback else [()] * len(words)  # newest word first

    # The maker depends on nobody, so its part is done for all the words at once.
    numbers = np.array(words, np.intp)
    maker_evidence = floor.maker.count(numbers)
    bases, spelling = base_rate(*maker_evidence), np.zeros(len(words))
    new = np.flatnonzero(maker_evidence[0] == 0).tolist()
    spelling[new] = [floor.speller(floor.vocabulary.words[words[at]]) for at in new]
    surprising = np.exp2(np.minimum(spelling - settings.theta, 1))  # a price under this costs more than θ

    analogues, opinions = None, [0.0] * len(words)  # the analyst's belief at each table, or 0 if it has none
    if analyst:
        analyst.make_room(len(floor.vocabulary))
        last = np.array(padded[RECALLED + start - 1 : -1], np.intp)
        analogues = analyst.analogues[last]
        opinions = (analyst.beliefs(last, numbers, bases, in_turn=True) * analyst.has_advisers[last]).tolist()

    # Local names are quicker than attributes.
    family, followers = traders.family.slot_of, traders.followers.slot_of
    child_of, slot_of, last_trader, last_slot = family.get, followers.get, len(family), len(followers)
    trust, trades, distinct, counts = traders.trust, traders.trades, traders.distinct, traders.counts
    eta, min_trust, max_trust = settings.eta, settings.min_trust, settings.max_trust
    maker_stake, thin_depth = settings.maker_stake, settings.thin_depth
    staked = analyst.stake if analyst else 0.0
    min_stake, max_stake = settings.min_analyst_stake, settings.max_analyst_stake
    prices: list[float] = []
    jotted_tables: list[float] = []
    jotted_trades: list[float] = []
    tables = zip(words, contexts, bases.tolist(), opinions, surprising.tolist(), strict=True)

    with traders.room_for(len(words), len(words) * (settings.depth + 1), settings.birth_trust):
        for word, context, base, opinion, surprise in tables:
            row = depth = vacancy = 0  # a trader's keys, for children and counts alike, are its row + a word
            backing, pot = maker_stake * base, maker_stake
            stake, parent_belief = 1.0, base
            for older in context:
                if not (trader := child_of(key := row + older)):
                    vacancy = older and key  # there is none at the edge of the page
                    break
                depth += 1
                row = trader * STRIDE
                n, u, tau = trades[trader], distinct[trader], trust[trader]
                trades[trader] = n + 1.0
                if slot := slot_of(key := row + word):
                    c = counts[slot]
                    counts[slot] = c + 1.0
                else:
                    c = 0.0
                    followers[key] = last_slot = last_slot + 1
                    distinct[trader] = u + 1.0
                beta = belief(c, n, u, base)
                stake *= tau
                backing += stake * beta
                pot += stake
                trust[trader] = settled(tau, beta, parent_belief, eta, min_trust, max_trust)
                parent_belief = beta
                if keep:
                    jotted_trades += c, n, u, beta, stake, tau, trust[trader]
            price = pot_price = backing / pot  # (2)

            analysis = _SAT_OUT
            if opinion and depth <= thin_depth:
                price = blended(pot_price, opinion, staked)
                analysis = opinion, staked, settled(staked, opinion, pot_price, eta, min_stake, max_stake)
                staked = analysis[2]

            if born := vacancy and price < surprise:
                family[vacancy] = last_trader = last_trader + 1
                followers[last_trader * STRIDE + word] = last_slot = last_slot + 1
            prices.append(price)
            if keep:
                jotted_tables += depth, pot_price, pot, price, born
                jotted_tables += analysis

    if analyst:
        analyst.stake = staked
    costs: Floats = cost(np.array(prices)) + spelling
    if not keep:
        return costs, None
    return costs, ClassicLedger(
        floor.vocabulary,
        maker_stake,
        words=floor.vocabulary.spell(page[max(start - RECALLED, 0) :]),
        costs=costs,
        spelling=spelling,
        maker=np.column_stack([*maker_evidence, bases]),
        tables=view(array("d", jotted_tables)).reshape(-1, 8),
        trades=view(array("d", jotted_trades)).reshape(-1, 7),
        analogues=analogues,
    )
