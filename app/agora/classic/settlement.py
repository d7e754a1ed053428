"""Settlement: price a word, pay the bettors, count the word, and open a trader if it was a surprise."""

from typing import TYPE_CHECKING

import numpy as np

from agora.arrays import Floats
from agora.classic.equations import belief, cost, settled, stake_in
from agora.classic.ledger import ClassicLedger
from agora.classic.maker import base_rate
from agora.records import RECALLED
from agora.slots import NOBODY, STRIDE
from agora.vocabulary import NO_WORD

if TYPE_CHECKING:
    from agora.classic.floor import ClassicFloor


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
    maker_evidence = floor.maker.count(np.array(words, np.intp))
    bases, spelling = base_rate(*maker_evidence), np.zeros(len(words))
    new = np.flatnonzero(maker_evidence[0] == 0).tolist()
    spelling[new] = [floor.speller(floor.vocabulary.words[words[at]]) for at in new]
    surprising = np.exp2(np.minimum(spelling - settings.theta, 1))  # a price under this costs more than θ

    analogues = None
    if analyst:
        analyst.make_room(len(floor.vocabulary))
        last = np.array(padded[RECALLED + start - 1 : -1], np.intp)
        analogues, advised = analyst.analogues[last], analyst.has_advisers[last].tolist()
        advisers, weights = analyst.advisers[last].tolist(), analyst.weights[last].tolist()
        analyst_bounds = settings.min_analyst_stake, settings.max_analyst_stake

    # Local names are quicker than attributes.
    child_of, slot_of = traders.family.slot_of.get, traders.followers.slot_of.get
    trust, trades, distinct, counts = traders.trust, traders.trades, traders.distinct, traders.counts
    eta, min_trust, max_trust = settings.eta, settings.min_trust, settings.max_trust
    maker_stake, birth_trust, thin_depth = settings.maker_stake, settings.birth_trust, settings.thin_depth
    prices: list[float] = []
    jotted_tables: list[float] = []
    jotted_trades: list[float] = []

    for word, context, base, surprise in zip(
        words, contexts, bases.tolist(), surprising.tolist(), strict=True
    ):
        trader, depth, vacancy = NOBODY, 0, 0
        price, pot, stake, parent_belief = base, maker_stake, 1.0, base
        for older in context:
            key = trader * STRIDE + older
            trader = child_of(key, NOBODY)
            if not trader:
                vacancy = older and key  # there is none at the edge of the page
                break
            depth += 1
            key = trader * STRIDE + word
            slot = slot_of(key, NOBODY)
            c, n, u, tau = counts[slot], trades[trader], distinct[trader], trust[trader]
            beta = belief(c, n, u, base)
            stake *= tau
            price, pot = stake_in(price, pot, beta, stake)
            trust[trader] = settled(tau, beta, parent_belief, eta, min_trust, max_trust)
            parent_belief = beta
            trades[trader] = n + 1.0
            if slot:
                counts[slot] = c + 1.0
            else:
                traders.followers.add(key)
                counts.append(1.0)
                distinct[trader] = u + 1.0
            if keep:
                jotted_trades += c, n, u, beta, stake, tau, trust[trader]

        pot_price, analysis = price, (0.0, 0.0, 0.0)
        if analyst and depth <= thin_depth and advised[at := len(prices)]:
            advice, staked = 0.0, analyst.stake
            for adviser, weight in zip(advisers[at], weights[at], strict=False):
                c = counts[slot_of(adviser * STRIDE + word, NOBODY)]
                advice += weight * belief(c, trades[adviser], distinct[adviser], base)
            beta = analyst.belief(advice, base)
            price, _ = stake_in(price, pot, beta, staked * pot)
            analyst.stake = settled(staked, beta, pot_price, eta, *analyst_bounds)
            analysis = beta, staked, analyst.stake

        if born := vacancy and price < surprise:
            traders.open(vacancy, word, birth_trust)
        prices.append(price)
        if keep:
            jotted_tables += depth, pot_price, pot, price, born, *analysis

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
        tables=np.array(jotted_tables, float).reshape(-1, 8),
        trades=np.array(jotted_trades, float).reshape(-1, 7),
        analogues=analogues,
    )
