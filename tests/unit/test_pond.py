"""The pond's parts, each against a plain oracle or a worked example."""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

import agora
from agora import AgoraError
from agora.pond import CLASSIC, FAST, dendrogram, finish, forgetting, ripples, studying
from agora.pond.alphabet import LARGEST, Alphabet
from agora.pond.nearest import grid_step
from agora.pond.ngrams import kneser_ney
from agora.pond.reservoir import WASHOUT, Reservoir
from agora.pond.vote import Voters, tune

ALICE = " ".join(agora.words(agora.corpus("alice")))
TRAIN, VALID, TEST = ALICE[:30_000], ALICE[30_000:34_000], ALICE[34_000:37_000]
# The classic rules, but small.
PRESETS = {"fast": FAST, "classic": replace(CLASSIC, units=100, key_size=24)}
each_preset = pytest.mark.parametrize("preset", PRESETS)
each_mode = pytest.mark.parametrize("keep_learning", [False, True])


@cache
def studied(preset, keep_learning=False):
    return finish(
        studying(
            TRAIN,
            TEST,
            valid=VALID,
            preset=PRESETS[preset],
            keep_learning=keep_learning,
        )
    )


@each_preset
def test_the_reservoir_follows_its_equation_at_the_asked_radius(preset):
    reservoir = Reservoir(PRESETS[preset], 5)
    weights = reservoir.weights
    matrix = np.roll(np.diag(weights), -1, axis=1) if preset == "fast" else weights.T
    assert np.abs(np.linalg.eigvals(matrix)).max() == pytest.approx(
        PRESETS[preset].rho, rel=1e-4
    )
    state, text = np.zeros(reservoir.units), np.array([3, 1, 4, 1, 0, 2], np.uint16)
    for symbol in text:
        state = np.tanh(matrix @ state + reservoir.inputs[symbol])
    assert reservoir.trace(text)[-1] == pytest.approx(state, abs=1e-5)


@each_preset
@pytest.mark.parametrize(
    ("length", "start"), [(1, 0), (700, WASHOUT), (9001, 0), (9001, WASHOUT)]
)
def test_parallel_lanes_equal_one_sequential_pass(preset, length, start):
    alphabet = Alphabet(TRAIN)
    text, reservoir = (
        alphabet.encode(TRAIN[:length]),
        Reservoir(PRESETS[preset], len(alphabet)),
    )
    places, states = map(np.concatenate, zip(*reservoir.read(text, start), strict=True))
    assert sorted(places) == list(range(start, length))
    np.testing.assert_allclose(states, reservoir.trace(text)[places], atol=1e-4)


@each_preset
@each_mode
def test_search_equals_brute_force_within_the_drawer(preset, keep_learning):
    pond = studied(preset).pond
    text = pond.alphabet.encode(TEST[:400])
    queries = finish(pond.read(text, keep_learning))
    library = queries.library
    found = finish(queries.retrieve(np.arange(len(text)))).neighbours
    step = grid_step(pond.reservoir.units)
    keys = (pond.reservoir.trace(text) @ pond.projection).astype(float)
    for place in range(len(text)):
        filed = library.contents(found.drawers[place])
        filed = filed[filed < len(TRAIN) + place]
        distances = dict(
            zip(
                filed,
                np.linalg.norm(step * library.keys_at(filed) - keys[place], axis=1),
                strict=True,
            )
        )
        expected = sorted(distances.values())[: library.preset.neighbours]
        got = found.places[place, np.isfinite(found.distances[place])]
        assert len(set(got)) == len(got)
        np.testing.assert_allclose(
            [distances[each] for each in got], expected, atol=2e-3
        )
        np.testing.assert_allclose(
            found.distances[place, : len(got)], expected, atol=2e-3
        )


@each_mode
def test_a_search_sees_only_a_drawers_latest_states(keep_learning):
    pond = studied("fast").pond
    preset = replace(FAST, largest_drawer=20)  # so all that it sees are neighbours
    pond = replace(pond, library=replace(pond.library, preset=preset))
    queries = finish(pond.read(pond.alphabet.encode("the cat " * 500), keep_learning))
    library, places = queries.library, np.arange(0, 4000, 3)
    found = finish(queries.retrieve(places)).neighbours
    for row, drawer in enumerate(found.drawers):
        filed = library.filed[library.bounds[drawer] : library.bounds[drawer + 1]]
        seen = found.places[row, np.isfinite(found.distances[row])]
        assert sorted(seen) == filed[filed < len(TRAIN) + places[row]][-20:].tolist()


@each_mode
def test_prices_do_not_depend_on_how_many_neighbours_are_held_at_a_time(
    keep_learning, monkeypatch
):
    whole = studied("fast", keep_learning)
    monkeypatch.setattr("agora.pond.pond.RETRIEVED", 700)
    parts = studied.__wrapped__("fast", keep_learning)
    assert parts.test.pond.tolist() == whole.test.pond.tolist()
    assert parts.shared_suffixes == whole.shared_suffixes


def test_crowded_drawers_give_the_same_prices_when_searched_by_cells(monkeypatch):
    study = studied("classic")
    monkeypatch.setattr("agora.pond.library.CROWDED", 300)
    monkeypatch.setattr("agora.pond.library.BUSY", 1)
    np.testing.assert_allclose(study.pond.costs(TEST), study.test.pond, atol=0.01)


def test_classic_drawers_hold_exactly_the_states_with_the_same_last_two_characters():
    pond = studied("classic").pond
    for label in ("th", "e ", "zz", "qz"):
        drawer = pond.library.drawers.find(pond.alphabet.encode(label), np.array([2]))[
            0
        ]
        expected = [
            place
            for place in range(WASHOUT, len(TRAIN))
            if TRAIN[place - 2 : place] == label
        ]
        assert pond.library.contents(drawer).tolist() == expected


def test_fast_drawers_go_deeper_where_crowded_and_lose_no_state():
    pond = studied("fast").pond
    library, places = pond.library, np.arange(WASHOUT, len(TRAIN))
    drawers = library.drawers.find(library.text, places)
    for drawer in np.unique(drawers):
        filed, depth = library.contents(drawer), library.drawers.depths[drawer]
        assert set(places[drawers == drawer]) <= set(filed)
        assert len({TRAIN[place - depth : place] for place in filed}) == 1
    assert (pond.predict("said the ").label, pond.predict("the qu").label) == (
        " the ",
        "u",
    )


def test_the_classic_prediction_is_equation_six():
    prediction = studied("classic").pond.predict("said the whi", sigma=0.4, w=0.7)
    odds = [math.exp(-passage.distance / 0.4) for passage in prediction.passages]
    assert len(odds) == 64
    for each in prediction.candidates:
        vote = sum(
            o
            for o, p in zip(odds, prediction.passages, strict=True)
            if p.next == each.character
        )
        assert each.blend == pytest.approx(
            0.3 * each.readout + 0.7 * vote / sum(odds), rel=1e-4
        )


@each_preset
def test_passages_are_real_and_their_shared_suffix_is_right(preset):
    phrase = "said the white rabbi"
    prediction = studied(preset).pond.predict(phrase)
    assert prediction.candidates[0].character == "t"
    assert prediction.passages[0].shared >= len(" the white rabbi")
    assert sum(
        each.vote for each in prediction.passages
    ) + prediction.drawer_vote == pytest.approx(1)
    for each in prediction.passages:
        assert each.before + each.next in TRAIN
        assert each.shared == max(
            n for n in range(len(phrase) + 1) if each.before.endswith(phrase[20 - n :])
        )


@each_preset
def test_one_prediction_agrees_with_the_scored_test_text(preset):
    study = studied(preset)
    places = range(0, len(TEST), 97)
    steps = [study.step(place) for place in places]
    np.testing.assert_allclose(
        [step.bits for step in steps], study.test.pond[places], atol=0.02
    )
    np.testing.assert_allclose(
        [step.readout_bits for step in steps], study.test.readout[places], atol=1e-3
    )
    np.testing.assert_allclose(study.pond.costs(TEST), study.test.pond)


@each_preset
@each_mode
def test_changing_later_characters_never_changes_an_earlier_price(
    preset, keep_learning
):
    pond = studied(preset, keep_learning).pond
    one, other = (
        pond.costs(TEST[:1500] + end, keep_learning=keep_learning)
        for end in (TEST[1500:], TEST[:1500])
    )
    # The classic search is in single precision, so its rounding varies with the number
    # of queries in a drawer.
    np.testing.assert_allclose(
        one[:1500], other[:1500], rtol=0, atol=0 if preset == "fast" else 0.01
    )


@each_preset
def test_a_learning_library_never_sees_the_character_it_is_pricing(preset):
    pond, before = studied(preset, True).pond, TEST[:150] * 2
    known = pond.alphabet.characters[1:]
    prices = [
        2 ** -pond.costs(before + each + before, keep_learning=True)[300]
        for each in known
    ]
    assert 0.99 < sum(prices) < 1.001


@each_preset
def test_keeping_learning_makes_a_repeated_passage_cheap_and_leaves_the_pond_as_it_was(
    preset,
):
    pond, twice = studied(preset, True).pond, TEST[:1000] * 2
    frozen = pond.costs(twice)
    assert (
        pond.costs(twice, keep_learning=True)[1000:].mean()
        < 0.65 * frozen[1000:].mean()
    )
    assert pond.costs(twice).tolist() == frozen.tolist()


def test_the_test_text_has_no_say_in_tuning():
    one, other = studied("fast"), finish(studying(TRAIN, "zzz " * 500, valid=VALID))
    assert (one.pond.sigma, one.pond.w, one.best_order) == (
        other.pond.sigma,
        other.pond.w,
        other.best_order,
    )
    np.testing.assert_allclose(one.valid.pond, other.valid.pond)
    np.testing.assert_allclose(one.valid.fivegram, other.valid.fivegram)


@each_preset
def test_the_library_beats_the_readout_and_the_tuned_knobs_are_the_best(preset):
    study = studied(preset)
    assert study.test.score.pond < 0.8 * study.test.score.readout
    curve, sigma = study.blend_curve(), study.pond.sigma
    assert curve.bpc[0] == pytest.approx(study.valid.readout.mean())
    assert curve.bpc_at_w == pytest.approx(study.valid.pond.mean())
    assert curve.fivegram_bpc == pytest.approx(study.valid.fivegram.mean())
    others = [
        min(study.blend_curve(sigma=each).bpc)
        for each in (sigma / 1.5, sigma, sigma * 1.5)
    ]
    assert curve.bpc_at_w <= min(others) + 1e-4


def test_tuning_finds_a_known_optimum():
    # The library is right 9 times in 10, and the readout gives ½. So the best w
    # maximises 0.9 log(1 + w) + 0.1 log(1 − w).
    backing = np.array([[1.0]] * 9 + [[0.0]], np.float32)
    _, w = finish(
        tune(Voters(np.zeros_like(backing), np.ones(10), backing, np.full(10, 0.5)))
    )
    assert w == pytest.approx(0.8, abs=0.01)


@each_preset
@each_mode
@pytest.mark.parametrize(
    "train", ["a" * 3000, "abc " * 800], ids=["one state", "four states"]
)
def test_duplicate_states_empty_drawers_and_strangers_cost_finite_bits(
    preset, keep_learning, train
):
    study = finish(
        studying(
            train,
            "abc aaaa cba é😀\0 abc",
            preset=PRESETS[preset],
            keep_learning=keep_learning,
        )
    )
    assert np.isfinite([study.test.pond, study.test.readout, study.test.fivegram]).all()
    assert np.isfinite(study.blend_curve(w=1).bpc).all()
    assert study.valid.pond[WASHOUT:].mean() < 0.05
    # A NaN in the vote would be hidden by w = 0.
    assert study.pond.predict(train[:99]).library_share > 0.9


@each_preset
def test_an_empty_drawer_leaves_the_readout_alone(preset):
    prediction = studied(preset).pond.predict("caf€")
    assert (prediction.drawer_size, prediction.passages, prediction.library_share) == (
        0,
        (),
        0,
    )
    assert all(each.blend == each.readout for each in prediction.candidates)


def test_a_stranger_pays_for_its_bytes():
    pond = studied("fast").pond
    stranger = next(
        each.blend
        for each in pond.predict("the ").candidates
        if each.character == "\ufffd"
    )
    for character, spelling in ("$", 8), ("é", 16), ("\ufffd", 24), ("😀", 32):
        assert pond.costs("the " + character)[-1] == pytest.approx(
            spelling - math.log2(stranger), abs=0.01
        )


def test_the_alphabet_comes_from_the_text_however_large():
    characters = [chr(0x4E00 + each) for each in range(LARGEST + 200)]
    text = "".join(characters) + "всё смешалось в доме облонских. " * 100
    study = finish(studying(text, "в доме облонских"))
    assert study.test.pond[5:].mean() < 0.5
    candidates = study.pond.predict(characters[500]).candidates
    assert len(candidates) == LARGEST
    assert sum(each.blend for each in candidates) == pytest.approx(1, abs=1e-4)


def test_writing_follows_its_seed_and_temperature():
    pond = studied("fast").pond

    def written(**options):
        return "".join(pond.write("said the white rabb", 60, **options))

    assert written(seed=1) == written(seed=1) != written(seed=2)
    assert written(temperature=0, seed=1) == written(temperature=0, seed=2)
    assert written(temperature=0).startswith("it")
    assert "\ufffd" not in written(temperature=50)
    draws = Counter(next(pond.write("the ", 1, seed=seed)) for seed in range(400))
    likeliest = pond.predict("the ").candidates[0]
    assert draws[likeliest.character] / 400 == pytest.approx(likeliest.blend, abs=0.05)


def test_progress_rises_through_named_stages():
    seen = []
    finish(studying(TRAIN[:5000], TEST), seen.append)
    assert all(0 <= a.fraction <= b.fraction + 1e-9 <= 1.001 for a, b in pairwise(seen))
    assert len({each.stage for each in seen}) == 4


@pytest.mark.parametrize(
    ("train", "test"), [("", "x"), (TRAIN[:549], "x"), (TRAIN, "")], ids=range(3)
)
def test_a_text_too_short_for_its_splits_gets_a_clear_error(train, test):
    with pytest.raises(AgoraError, match="needs at least 500 characters to train on"):
        finish(studying(train, test))


def test_a_text_that_would_crowd_the_classic_drawers_is_refused_before_any_work():
    with pytest.raises(AgoraError, match="crowds the classic drawers"):
        next(studying("a" * 1_000_000, "a" * 200_000, preset=CLASSIC))


@pytest.mark.parametrize("knobs", [{"w": 1.1}, {"sigma": 0}, {"sigma": math.nan}])
def test_knobs_out_of_range_are_refused(knobs):
    with pytest.raises(AgoraError, match="must be between"):
        studied("fast").pond.predict("the", **knobs)


def plain_kneser_ney(train, order, symbols):
    """Chen and Goodman's interpolated, modified Kneser-Ney, with dictionaries."""

    def grams(n):
        return Counter(train[at : at + n] for at in range(len(train) - n + 1))

    levels = []
    for n in range(1, order + 1):
        counts = grams(n) if n == order else Counter(gram[1:] for gram in grams(n + 1))
        times = {
            k: 1 + sum(count == k for count in counts.values()) for k in (1, 2, 3, 4)
        }
        y = times[1] / (times[1] + 2 * times[2])
        discounts = {
            k: max(k - (k + 1) * y * times[k + 1] / times[k], 0.1) for k in (1, 2, 3)
        }
        followers = defaultdict(dict)
        for gram, count in counts.items():
            followers[gram[:-1]][gram[-1]] = count, discounts[min(count, 3)]
        levels.append(followers)

    def price(before, character):
        price = 1 / symbols
        for n, followers in enumerate(levels):
            if seen := followers.get(before[len(before) - n :]):
                total, freed = map(sum, zip(*seen.values(), strict=True))
                count, discount = seen.get(character, (0, 0))
                price = (count - discount + freed * price) / total
        return price

    return price


@pytest.mark.parametrize("order", [1, 2, 5, 8])
def test_kneser_ney_equals_the_plain_version_and_sums_to_one(order):
    text, alphabet = ALICE[:5400], Alphabet(ALICE[:5400])
    prices = finish(kneser_ney(alphabet.encode(text), 5000, len(alphabet), 8))[order]
    plain = plain_kneser_ney(text[:5000], order, len(alphabet))
    np.testing.assert_allclose(
        prices, [plain(text[:at], text[at]) for at in range(5000, 5400)]
    )
    assert sum(
        plain(text[:5100], each) for each in alphabet.characters
    ) == pytest.approx(1)


def test_ripples_only_grow_as_a_phrase_is_typed():
    assert (
        ripples("to be or not").states[:5].tolist() == ripples("to be").states.tolist()
    )
    assert ripples("").states.shape == (0, FAST.units)


def test_a_livelier_pond_takes_longer_to_forget():
    times = [forgetting(ALICE[:120], rho).forgotten_after for rho in (0, 0.5, 0.9, 2)]
    assert times[0] == 1 < times[1] < times[2]
    assert times[3] is None
    assert forgetting("").distances == ()


def test_the_dendrogram_puts_states_with_the_same_last_character_side_by_side():
    def leaves(branch):
        assert all(child.height <= branch.height for child in branch.children)
        return [leaf for child in branch.children for leaf in leaves(child)] or [
            branch.label
        ]

    labels = leaves(dendrogram(ALICE))
    assert len(labels) >= 24
    assert all(label in ALICE for label in labels)
    lasts = [label[-1] for label in labels]
    assert len(set(lasts)) > 10  # the leaves were not picked for their endings
    assert sum(a != b for a, b in pairwise(lasts)) == len(set(lasts)) - 1
