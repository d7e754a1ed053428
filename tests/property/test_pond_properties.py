"""What holds for any phrase, any knobs and any table of distances."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import agora
from agora.pond import CLASSIC, FAST, finish, studying
from agora.pond.cells import nearest_by_cells
from agora.pond.nearest import probes, smallest

TEXT = agora.corpus("hugo")[:12_000]
phrases = st.builds(
    lambda end, extra: TEXT[:end] + extra,
    st.integers(0, len(TEXT)),
    st.text(max_size=2),
)


@pytest.fixture(
    scope="module", params=[FAST, replace(CLASSIC, units=80)], ids=["fast", "classic"]
)
def pond(request):
    return finish(studying(TEXT, "fin", preset=request.param)).pond


@given(phrase=phrases, sigma=st.floats(1e-6, 1e6), w=st.floats(0, 1))
def test_probabilities_sum_to_one(pond, phrase, sigma, w):
    prediction = pond.predict(phrase, sigma=sigma, w=w)
    library, readout, blend = np.array(
        [(c.library, c.readout, c.blend) for c in prediction.candidates]
    ).T
    assert min(library.min(), blend.min()) >= 0 < readout.min()
    assert [readout.sum(), blend.sum()] == pytest.approx([1, 1], abs=1e-5)
    assert library.sum() == pytest.approx(min(prediction.drawer_size, 1), abs=1e-5)


@given(
    text=st.text(max_size=80) | st.text("le é", max_size=200),
    keep_learning=st.booleans(),
)
def test_any_text_has_a_finite_cost(pond, text, keep_learning):
    costs = pond.costs(text, keep_learning=keep_learning)
    assert len(costs) == len(text)
    assert ((costs > -1e-5) & (costs < 200)).all()


@given(
    width=st.integers(1, 3000),
    wanted=st.integers(1, 40),
    kinds=st.sampled_from([2, 50, 10**6]),
)
def test_smallest_equals_a_full_sort_even_with_ties(width, wanted, kinds):
    squares = (
        np.random.default_rng(width).integers(kinds, size=(3, width)).astype(np.float32)
    )
    values, columns = smallest(squares, wanted)
    assert values.tolist() == np.sort(squares)[:, :wanted].tolist()
    assert values.tolist() == np.take_along_axis(squares, columns, axis=1).tolist()
    assert all(len(set(row)) == len(row) for row in columns)


@given(
    states=st.integers(1, 1500),
    size=st.sampled_from([1, 2, 8]),
    spread=st.sampled_from([1, 30, 500]),  # single precision is exact up to here
    wanted=st.integers(1, 64),
)
def test_search_by_cells_equals_a_full_sort(states, size, spread, wanted):
    random = np.random.default_rng(states)
    keys, queries = (random.integers(-spread, spread, (n, size)) for n in (states, 40))
    squares = ((queries[:, None] - keys) ** 2).sum(axis=2)
    nearest, rows = nearest_by_cells(probes(queries, np.float32), keys, wanted)
    assert np.isinf(nearest[:, states:]).all()
    nearest, rows = nearest[:, :states], rows[:, :states]
    assert nearest.tolist() == np.sort(squares)[:, :wanted].tolist()
    assert nearest.tolist() == np.take_along_axis(squares, rows, axis=1).tolist()
    assert all(len(set(row)) == len(row) for row in rows)


def test_prices_sum_to_one_in_a_drawer_that_training_left_empty(pond):
    before = "€a€b€"
    prices = [
        2 ** -pond.costs(before + each, keep_learning=True)[-1]
        for each in pond.alphabet.characters
    ]
    # The stranger spells three bytes.
    assert sum(prices[1:]) + prices[0] * 2**24 == pytest.approx(1, abs=1e-4)
