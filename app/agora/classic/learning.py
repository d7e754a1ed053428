"""Learning: price some words, settle the bets, count the words and open new traders."""

import numpy as np

from agora.betting.equations import Bets, base_rate, cost, price
from agora.classic.analyst import Analyst
from agora.classic.crowd import Crowd
from agora.classic.equations import side_stakes
from agora.classic.evidence import Unsettled
from agora.classic.generations import Generations, Surprising, Trades
from agora.classic.log import AnalystBets, ClassicLog
from agora.classic.traders import Traders
from agora.core.arrays import Floats, Indices, Mask, gather, ranking
from agora.core.hash_table import NOBODY, pair
from agora.records import RECALLED


def settle(crowd: Crowd, page: list[int], start: int) -> ClassicLog:
    """Settle `page[start:]`, with exactly the result of doing so a word at a time."""
    settings, traders, size = crowd.settings, crowd.traders, len(page) - start
    recalled = page[max(start - RECALLED, 0) :]
    stream = np.zeros(RECALLED + size, np.intp)  # zeros lie above the page's top
    stream[-len(recalled) :] = np.fromiter(recalled, np.intp, len(recalled))
    words = stream[-size:]
    history = np.zeros((settings.depth + 1, size), np.intp)
    for k in range(settings.depth):
        history[k] = stream[RECALLED - 1 - k : -1 - k]

    evidence = crowd.maker.count(words)
    base, (new,) = base_rate(*evidence), (evidence[0] == 0).nonzero()
    spelling = np.zeros(size)
    new_words = crowd.vocabulary.spell(words[new].tolist())
    spelling[new] = list(map(crowd.speller, new_words))

    def surprising(prices: Floats, _: Indices) -> Mask:
        dear: Mask = cost(prices) + spelling > settings.theta
        return dear

    lines = traders.lines(history)
    depths = (lines != NOBODY).sum(axis=0)
    unsettled = Unsettled(words, base, history, lines, depths, len(crowd.vocabulary))
    traders.make_room(size, settings.birth_trust)
    if crowd.analyst:
        betting, side = _bet_with_analyst(crowd, crowd.analyst, unsettled, surprising)
        prices = price([Bets(1.0, betting.prices), Bets(side.stakes, side.beliefs)])
    else:
        betting, side = Generations(crowd, unsettled, surprising), None
        prices = betting.prices
    trades = betting.trades()
    _update(traders, betting, trades, unsettled)
    return ClassicLog(
        crowd.vocabulary,
        settings.maker_stake,
        words=stream[-len(recalled) :],
        maker=(*evidence, base),
        trades=trades,
        analyst=side,
        pot_prices=betting.prices,
        prices=prices,
        spelling=spelling,
        costs=cost(prices) + spelling,
        born=betting.born,
    )


def _bet_with_analyst(
    crowd: Crowd,
    analyst: Analyst,
    page: Unsettled,
    surprising: Surprising,
) -> tuple[Generations, AnalystBets]:
    """The analyst's stake sways births, and births sway its stake, so it is guessed.

    If the true stakes would have changed a birth, the betting is done again with those.
    Each try is right for at least one more table, and nearly always for all of them.
    """
    analyst.make_room(page.vocabulary)
    last = page.history[0]
    willing = analyst.bets(last, page.depths)  # unless a newborn deepens the table
    beliefs, guess = analyst.beliefs_in_turn(page, willing), analyst.stake * willing

    def with_analyst(prices: Floats, depths: Indices) -> Mask:
        side = Bets(guess * analyst.is_thin(depths), beliefs)
        return surprising(price([Bets(1.0, prices), side]), depths)

    while True:
        betting = Generations(crowd, page, with_analyst)
        pot, depths = betting.prices, betting.depths
        bets = willing & analyst.is_thin(depths)
        stakes = side_stakes(analyst.stake, beliefs, pot, bets, crowd.settings)
        guess = stakes[:-1] * willing
        if (with_analyst(pot, depths) == betting.surprises).all():
            analyst.stake = float(stakes[-1])
            analogues = gather(analyst.analogues, last)
            return betting, AnalystBets(beliefs, guess * bets, stakes[1:], analogues)


def _update(
    traders: Traders, betting: Generations, trades: Trades, page: Unsettled
) -> None:
    """Write the births, the trust and the counts into the traders' own arrays.

    New traders and counts are entered in the order of their tables, so that the arrays
    are the same however many words are settled at once.
    """
    elders, (births,) = traders.family.size, betting.born.nonzero()
    newborn = elders - 1 + betting.born.cumsum()  # the true numbers, by table of birth

    def renumbered(numbers: Indices) -> Indices:
        born_at = np.maximum(numbers - elders, 0)
        return np.where(numbers < elders, numbers, newborn[born_at])

    older = page.history[betting.depths[births], births]
    traders.family.append(pair(renumbered(betting.deepest[births]), older))

    seated = renumbered(trades.traders)
    (last_bets,) = (seated != np.append(seated[1:], NOBODY)).nonzero()
    traders.trust[seated[last_bets]] = trades.trust_after[last_bets]

    words, firsts, counts = page.words, trades.c == 0, traders.counts
    tables = np.concatenate([trades.tables[firsts], births])
    order = ranking(tables, len(words))
    owners = np.concatenate([seated[firsts], newborn[births]])[order]
    counts.add(owners, counts.enter_new(owners, words[tables[order]]))
    owners = seated[~firsts]
    counts.add(owners, counts.slots(owners, words[trades.tables[~firsts]]))
