"""What happened at each word, jotted down as numbers while settling and written out on request."""

from collections.abc import Sequence
from dataclasses import dataclass

from agora.arrays import Floats, Indices
from agora.records import RECALLED, Bet, Context, Evidence, Settlement
from agora.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class ClassicLedger:
    vocabulary: Vocabulary
    maker_stake: float
    words: Sequence[str]  # the page so far, or its end; the last len(costs) were settled
    costs: Floats
    spelling: Floats
    maker: Floats  # a row a word: C, N, V, b₀
    tables: Floats  # a row a word: traders, the pot's price, pot, price, whether born, β_A, A before, A after
    trades: Floats  # a row a trader's bet: c, n, u, β, S, τ before, τ after
    analogues: Indices | None

    def __len__(self) -> int:
        return len(self.costs)

    def __getitem__(self, at: int) -> Settlement:
        at = range(len(self))[at]
        place = len(self.words) - len(self) + at
        depth, pot_price, pot, price, born, advice, staked, restaked = self.tables[at].tolist()
        *evidence, base = self.maker[at].tolist()
        stakes = pot * (1 + staked)

        def last(count: int) -> Context:
            return tuple(self.words[max(place - count, 0) : place])

        bets = [Bet("maker", (), base, self.maker_stake, self.maker_stake / stakes, Evidence(*evidence))]
        first = int(self.tables[:at, 0].sum())
        for *evidence, belief, stake, before, after in self.trades[first : first + int(depth)].tolist():
            context, share, parent = last(len(bets)), stake / stakes, bets[-1].belief
            bets.append(
                Bet("trader", context, belief, stake, share, Evidence(*evidence), before, after, parent)
            )
        if staked and self.analogues is not None:
            like, stake = self.vocabulary.spell(filter(None, self.analogues[at].tolist())), staked * pot
            bets.append(
                Bet("analyst", like, advice, stake, stake / stakes, None, staked, restaked, pot_price)
            )
        return Settlement(
            word=self.words[place],
            context=last(RECALLED),
            bets=tuple(bets),
            price=price,
            spelling_bits=float(self.spelling[at]),
            cost=float(self.costs[at]),
            born=last(int(depth) + 1) if born else None,
        )
