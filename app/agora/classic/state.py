"""A classic floor as plain arrays, and back."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from agora.classic.traders import column, view
from agora.slots import Slots, pair

if TYPE_CHECKING:
    from agora.classic.floor import ClassicFloor


def state_of(floor: "ClassicFloor") -> dict[str, NDArray[Any]]:
    traders, words = floor.traders, len(floor.vocabulary)
    state: dict[str, NDArray[Any]] = {
        "maker": floor.maker.counts[:words].copy(),
        "family": np.array(traders.family.pairs(), np.int32)[:, 1:],
        "trust": view(traders.trust)[1:].copy(),
        "followers": np.array(traders.followers.pairs(), np.int32)[:, 1:],
        "counts": view(traders.counts)[1:].copy(),
    }
    if analyst := floor.analyst:
        state |= {
            "analyst_stake": np.array(analyst.stake),
            "roles": analyst.roles.vectors[: analyst.roles.size].copy(),
            "commonest": analyst.commonest.astype(np.int32),
            "analogues": analyst.analogues[:words].astype(np.int32),
            "weights": analyst.weights[:words].copy(),
            "renewed_at": analyst.renewed_at[:words].copy(),
        }
    return state


def restore(floor: "ClassicFloor", state: Mapping[str, NDArray[Any]]) -> None:
    maker, traders = floor.maker, floor.traders
    maker.counts = state["maker"].astype(float)
    maker.read, maker.distinct = int(maker.counts.sum()), len(maker.counts) - 1
    traders.family, traders.followers = Slots(pair(*state["family"])), Slots(pair(*state["followers"]))
    traders.trust = column(np.append(0.0, state["trust"]))
    traders.counts = column(np.append(0.0, state["counts"]))
    traders.total_up()
    if analyst := floor.analyst:
        analyst.stake = float(state["analyst_stake"])
        analyst.roles.restore(state["roles"].astype(np.float32))
        analyst.commonest = state["commonest"].astype(np.intp)
        analyst.analogues = state["analogues"].astype(np.intp)
        analyst.weights, analyst.renewed_at = (
            state["weights"].astype(float),
            state["renewed_at"].astype(float),
        )
        analyst.advisers = traders.one_word_traders(analyst.analogues)
        analyst.has_advisers = np.count_nonzero(analyst.advisers, axis=1) > 0
