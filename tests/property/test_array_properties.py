import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from agora.betting import roles
from agora.core.arrays import distinct, earlier, ranking, uniques
from agora.core.hash_table import HashTable
from agora.text.vocabulary import Vocabulary

# Small numbers repeat; multiples of 2¹⁶ agree in their low bits, and so share buckets
# and radix digits.
numbers = (
    st.integers(0, 5)
    | st.integers(0, 9).map(lambda high: high << 16)
    | st.integers(0, 2**20 - 1)
)


@given(st.lists(st.lists(numbers | st.integers(0, 2**63 - 1), max_size=40), max_size=5))
def test_slots_find_what_a_dict_finds(batches):
    slots, expected = HashTable(), {}
    asked = [*itertools.chain(*batches), -5]
    for batch in batches:
        for key in sorted(set(batch)):
            expected.setdefault(key, len(expected) + 1)
        assert slots.add(np.array(batch, np.int64)).tolist() == [
            expected[key] for key in batch
        ]
        assert slots.find(np.array(asked)).tolist() == [
            expected.get(key, 0) for key in asked
        ]


@given(st.lists(numbers))
def test_sorting_and_counting_agree_with_plain_python(items):
    array = np.array(items, np.intp)
    assert ranking(array, 2**20).tolist() == sorted(
        range(len(items)), key=items.__getitem__
    )
    assert earlier(array, 2**20).tolist() == [
        items[:at].count(item) for at, item in enumerate(items)
    ]
    examples, which = uniques(array, 2**20)
    assert array[examples][which].tolist() == items
    assert (
        sorted(array[examples].tolist())
        == distinct(array).tolist()
        == sorted(set(items))
    )


@given(
    st.integers(16, 40),
    st.integers(1, 7),
    st.sampled_from([1, 2, 30, 9000]),
    st.integers(1, 12),
)
def test_roles_are_sums_of_rotated_identities(dimensions, window, length, words):
    vocabulary, draws = (
        Vocabulary(),
        np.random.default_rng(length).integers(words, size=length),
    )
    page = np.array(vocabulary.enrol([f"w{draw}" for draw in draws]))
    made = roles.Roles(vocabulary, dimensions, window)
    made.observe(page)
    ids, expected = (
        roles.identities(vocabulary.words, dimensions),
        np.zeros((len(vocabulary), dimensions)),
    )
    for k in range(1, window + 1):
        np.add.at(expected, page[k:], np.roll(ids[page[:-k]], -k, axis=1))
        np.add.at(expected, page[:-k], np.roll(ids[page[k:]], +k, axis=1))
    assert (made.vectors[: made.size] == expected).all()
    assert (made.total == expected.sum(axis=0)).all()
