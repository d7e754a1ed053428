"""The readout: one layer of weights from word vectors to the next word.

It corrects the analyst's odds of each role, and then each word's part in its role.
Vectors need much text, so it takes its seat only once the market has read that much.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from agora.core.arrays import Floats, Indices
from agora.core.checks import State
from agora.core.mixer import AdaGrad, Weights
from agora.reformed.bettor import BettorKind, FormulaBettor
from agora.reformed.choices import TRAITS, Choices
from agora.reformed.equations import readout_odds
from agora.reformed.knowledge import Knowledge
from agora.reformed.mixing import INERTIA, winnings
from agora.reformed.saving import joined, part_of
from agora.reformed.tables import PageOutcome, PriceSpread, Question, WordTables
from agora.reformed.word_vectors import FEATURES

ROLE_RATE, VECTOR_RATE = 0.1, 0.1  # AdaGrad's, for its two shared matrices
LEANED_ON = 0.8  # its share in what traders fall back on; the rest is the analyst's


@dataclass(eq=False)
class Features:
    """What the readout sees at some tables. Each array has a row for each."""

    features: Weights
    wanted: Weights  # the traits that the features call for
    odds: Weights  # of each role
    # For learning: the tables, choices and odds of each role that was last asked about
    asked: list[tuple[Indices, slice, Weights]] = field(default_factory=list)


class VectorReadout(FormulaBettor[Features | None]):
    """It believes by (15): β(w) = odds(role of w) · odds(w among its role)."""

    kind, switch = "readout", "readout"
    label = BettorKind(
        "Readout",
        "Goes by the meanings of the last words, and by the topic of the page.",
        "pond",
    )

    @classmethod
    def for_market(cls, knowledge: Knowledge) -> list[Self]:
        return super().for_market(knowledge) if knowledge.settings.analyst else []

    def __init__(self, knowledge: Knowledge, looks: tuple[int, ...]) -> None:
        super().__init__(knowledge, looks)
        self._vectors = knowledge.vectors
        self._weights: dict[str, AdaGrad] = {}  # empty until it sits
        self.choices = Choices(knowledge)

    def _take_seat(self) -> None:
        self._weights = {
            "roles": AdaGrad(FEATURES, self.knowledge.classes.size, ROLE_RATE, INERTIA),
            "traits": AdaGrad(FEATURES, TRAITS, VECTOR_RATE, INERTIA),
        }

    def look(self, tables: WordTables) -> Features | None:
        if not self._weights:
            return None
        features = tables.features
        to_roles, to_traits = (each.values for each in self._weights.values())
        logs = np.log2(tables.odds, dtype=np.float32)
        tables.odds = odds = readout_odds(logs, features @ to_roles)
        return Features(features, features @ to_traits, odds)

    def seated(self, view: Features | None) -> bool:
        return view is not None

    def beliefs(self, view: Features | None, question: Question) -> Floats:
        if not view:
            return np.zeros(len(question.symbols))
        choices, view.asked = self.choices, []
        tables, chosen = (
            np.arange(len(view.odds))[question.tables],
            choices.of[question.numbers],
        )
        roles = choices.roles[chosen]
        beliefs = view.odds[tables, roles] * question.rate(choices.share)
        for role, among in choices.contests():
            (asked,) = (roles == role).nonzero()
            at, which = np.unique(tables[asked], return_inverse=True)
            odds = choices.odds(view.features[at], view.wanted[at], among)
            beliefs[asked] *= odds[which, chosen[asked] - among.start]
            view.asked.append((at, among, odds))
        new = question.symbols == 0
        beliefs[new] = view.odds[tables[new]][:, choices.empty].sum(axis=1)
        question.fallback = LEANED_ON * beliefs + (1 - LEANED_ON) * question.fallback
        return beliefs

    def spread(
        self, view: Features | None, shares: Floats, prices: PriceSpread
    ) -> None:
        if not view:
            return
        choices = self.choices
        odds = (shares + LEANED_ON * prices.on_fallback)[:, None] * view.odds
        prices.on_fallback *= 1 - LEANED_ON
        by_choice = odds[:, choices.roles]
        for _, among in choices.contests():
            by_choice[:, among] *= choices.odds(view.features, view.wanted, among)
        prices.learned[:, 1:] += by_choice[:, choices.of[1:]] * choices.share[1:]
        prices.learned[:, 0] += odds[:, choices.empty].sum(axis=1)

    def learn(
        self, view: Features | None, shares: Floats, outcome: PageOutcome
    ) -> None:
        if view:
            # A word matters less where the traders knew better than their fallback.
            question = outcome.question
            matters = np.sqrt(np.minimum(question.fallback / outcome.prices, 1))
            self._settle(view, question, matters.astype(np.float32)[:, None])

    def _settle(self, view: Features, question: Question, matters: Weights) -> None:
        """Pay the roles, and then the choices within the role that came, by (8)."""
        choices, chosen = self.choices, self.choices.of[question.numbers]
        gains = winnings(view.odds, choices.roles[chosen]) * matters
        self._weights["roles"].step(slice(None), view.features.T @ gains)
        on_traits = np.zeros_like(view.wanted)
        for at, among, odds in view.asked:
            gains = winnings(odds, chosen[at] - among.start) * matters[at]
            on_traits[at] = gains @ choices.traits[among]
            choices.learn(among, view.features[at], gains)
        self._weights["traits"].step(slice(None), view.features.T @ on_traits)

    def after_page(self) -> None:
        renewed = self._vectors.made_at == len(self.knowledge.text)
        if renewed:
            if not self._weights:
                self._take_seat()
            to_roles, to_traits = (each.values for each in self._weights.values())
            self.knowledge.readout = np.hstack([to_traits, to_roles / 2])
        if self._weights:
            self.choices.keep_up(new_vectors=renewed)

    def state(self) -> State:
        if not self._weights:
            return {}
        parts = {name: each.state() for name, each in self._weights.items()}
        others = {"vectors": self._vectors.state(), "words": self.choices.state()}
        return joined(parts | others)

    def restore(self, state: State) -> None:
        if not state:
            return
        self._take_seat()
        for name, each in self._weights.items():
            each.restore(part_of(state, name))
        self._vectors.restore(part_of(state, "vectors"), self.knowledge.known)
        self.choices.restore(part_of(state, "words"))

    @property
    def bytes(self) -> int:
        if not self._weights:
            return 0
        learned = sum(each.bytes for each in self._weights.values())
        vectors = sum(array.nbytes for array in self._vectors.state().values())
        return learned + vectors + self.choices.bytes
