"""What happened at each word, kept as the arrays that settled it and written out on request."""

from dataclasses import dataclass

from agora.arrays import Floats, Indices
from agora.classic.analyst import Analysis
from agora.classic.rounds import Play
from agora.records import RECALLED, Bet, Context, Evidence, Settlement
from agora.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class ClassicLedger:
    vocabulary: Vocabulary
    maker_stake: float
    words: Indices  # the page so far, or its end; the last len(costs) were settled
    maker: tuple[Floats, ...]  # C, N, V and b₀
    play: Play
    analysis: Analysis | None
    prices: Floats
    spelling: Floats
    costs: Floats

    def __len__(self) -> int:
        return len(self.costs)

    def __getitem__(self, at: int) -> Settlement:
        at = range(len(self))[at]
        place, depth = len(self.words) - len(self) + at, int(self.play.depths[at])
        pot, staked = float(self.play.pot.stakes[at]), float(self.analysis.stakes[at]) if self.analysis else 0
        stakes = pot * (1 + staked)

        def last(count: int) -> Context:
            return self.vocabulary.spell(self.words[max(place - count, 0) : place].tolist())

        *evidence, base = (float(column[at]) for column in self.maker)
        bets = [Bet("maker", (), base, self.maker_stake, self.maker_stake / stakes, Evidence(*evidence))]
        for tables, _, *columns in self.play.rounds[:depth]:
            row = (tables == at).argmax()
            *evidence, belief, stake, before, after = (float(column[row]) for column in columns)
            context, share, parent = last(len(bets)), stake / stakes, bets[-1].belief
            bets.append(
                Bet("trader", context, belief, stake, share, Evidence(*evidence), before, after, parent)
            )
        if self.analysis and staked:
            like = self.vocabulary.spell(filter(None, self.analysis.analogues[at].tolist()))
            belief, after = float(self.analysis.beliefs[at]), float(self.analysis.stakes_after[at])
            stake, rival = staked * pot, float(self.play.pot.prices()[at])
            bets.append(Bet("analyst", like, belief, stake, stake / stakes, None, staked, after, rival))
        return Settlement(
            word=self.vocabulary.words[self.words[place]],
            context=last(RECALLED),
            bets=tuple(bets),
            price=float(self.prices[at]),
            spelling_bits=float(self.spelling[at]),
            cost=float(self.costs[at]),
            born=last(depth + 1) if self.play.born[at] else None,
        )
