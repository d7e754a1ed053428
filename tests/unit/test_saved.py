import io
import json
import pickle
import random
import zipfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import agora
from agora import AgoraError, Market, Run, saved
from agora.bookmark import Bookmark

STORED = Path(__file__).parents[1] / "data"
KINDS = [{}, {"analyst": False}, {"depth": 0}, {"rules": "reformed"}]


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def altered(data, header=(), **arrays):
    """A well-formed archive, with some contents changed or, for None, left out."""
    contents = members(data)
    contents["market.json"] = json.dumps(
        json.loads(contents["market.json"]) | dict(header)
    )
    for name, array in arrays.items():
        del contents[f"{name}.npy"]
        if array is not None:
            np.save(member := io.BytesIO(), array)
            contents[f"{name}.npy"] = member.getvalue()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, member in contents.items():
            archive.writestr(name, member)
    return packed.getvalue()


def small(words, **settings):
    """A market that has slept, and stands in the middle of a page."""
    market = Market(page_words=100, sleep_every=400, role_dimensions=16, **settings)
    market.read(words[:600])
    market.learn(words[600:630])
    return market


@pytest.fixture(scope="module")
def data(shakespeare):
    return saved.to_bytes(small(shakespeare))


@pytest.mark.parametrize("settings", KINDS, ids=str)
@pytest.mark.parametrize("stop", [0, 1, 1500, 2350])
def test_saving_loading_and_going_on_equals_never_having_stopped(
    shakespeare, settings, stop, tmp_path
):
    steady = Market(sleep_every=1500, **settings)
    steady.read(shakespeare[: stop // 2])
    steady.learn(shakespeare[stop // 2 : stop])
    agora.save(steady, tmp_path / "market")
    loaded = agora.load(tmp_path / "market")
    assert (loaded.settings, loaded.sleeps, loaded.odds("the")) == (
        steady.settings,
        steady.sleeps,
        steady.odds("the"),
    )
    assert list(loaded.settle(shakespeare[stop : stop + 40])) == list(
        steady.settle(shakespeare[stop : stop + 40])
    )
    assert np.array_equal(
        loaded.read(shakespeare[3000:6000]).costs,
        steady.read(shakespeare[3000:6000]).costs,
    )
    assert saved.to_bytes(loaded) == saved.to_bytes(steady)


@pytest.mark.parametrize(
    "settings", [{}, {"order": "page"}, {"noise_margin": 0.5}], ids=str
)
def test_a_bookmark_finishes_the_book_as_if_it_had_not_been_shut(
    shakespeare, settings, tmp_path
):
    words, path = shakespeare[:4000], tmp_path / "market"
    steady = Run(words, page_words=100, **settings)
    for _ in range(9):
        steady.step()
    agora.save(steady.market, path, Bookmark.of(steady))
    bookmark, resumed = saved.load_bookmark(path), Run(words, market=agora.load(path))
    assert not bookmark.resume(Run(shakespeare[1:4001], market=agora.load(path)))
    assert bookmark.resume(resumed)
    assert resumed.finish() == steady.finish()


def test_a_bookmark_does_not_go_in_the_middle_of_a_page(shakespeare):
    run = Run(shakespeare[:2000])
    run.step(5)
    with pytest.raises(AgoraError, match="between pages"):
        Bookmark.of(run)


def test_every_setting_is_written_even_at_its_default():
    market = Market()
    assert json.loads(members(saved.to_bytes(market))["market.json"])[
        "settings"
    ] == asdict(market.settings)


def test_version_1_still_loads():
    market = agora.load(STORED / "version-1.agora")
    assert (market.words_read, len(market.sleeps), len(market.open_page)) == (80, 1, 6)
    assert market.price(
        "the king is in the garden, counting bees."
    ).bits == pytest.approx(55.097049)
    assert market.read("the queen is in the parlour.").bits == pytest.approx(22.513541)


def test_version_1_of_a_reformed_market_still_loads():
    """It is opened by reading its text again, under the present rules."""
    market = agora.load(STORED / "version-1-reformed.agora")
    assert (market.words_read, len(market.sleeps), len(market.open_page)) == (139, 1, 6)
    before = market.price("the gulls followed the ferry out to the lighthouse.")
    during = market.read(
        "the cook counted the herrings, and the boy counted the herrings. " * 4
    )
    after = market.price("the pilot counted the herrings and the crêpes.")
    assert [before.bits, during.bits, after.bits] == pytest.approx(
        [92.08, 110.85, 57.91], abs=0.05
    )


@pytest.mark.parametrize(
    "foreign", [b"", b"Call me Ishmael.", pickle.dumps({}), b"PK\x03\x04" + bytes(99)]
)
def test_a_foreign_file_is_refused(foreign):
    with pytest.raises(AgoraError, match="not a saved Agora market"):
        saved.from_bytes(foreign)


def test_a_newer_file_is_refused(data):
    with pytest.raises(AgoraError, match=r"newer Agora \(format 4\)"):
        saved.from_bytes(
            altered(data, {"version": 4, "settings": "whatever they have become"})
        )


def test_a_file_that_unpacks_past_the_limit_is_refused(data):
    with pytest.raises(AgoraError, match="unpacks to more than"):
        saved.from_bytes(data, limit=len(data))


def test_a_file_cut_short_is_refused(data):
    for length in [*range(50, len(data), 331), len(data) - 1]:
        with pytest.raises(AgoraError, match="cut short"):
            saved.from_bytes(data[:length])


def test_a_changed_byte_is_refused_or_changes_nothing(data):
    chance, refused = random.Random(0), 0
    for at in [
        *range(60),
        *chance.sample(range(len(data)), 100),
        *range(len(data) - 120, len(data)),
    ]:
        spoiled = bytearray(data)
        spoiled[at] ^= 1 << chance.randrange(8)
        try:
            assert saved.to_bytes(saved.from_bytes(bytes(spoiled))) == data
        except AgoraError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    "header",
    [
        {"version": "1"},
        {"settings": {"theta": -1}},
        {"settings": {"colour": 1}},
        {"settings": []},
        {"vocabulary": ["twice", "twice"]},
        {"vocabulary": [7]},
        {"vocabulary": ["\ud800"]},
        {"words_read": -1},
        {"words_read": 1e9},
        {"open_page": [10**6]},
        {"open_page": None},
        {"sleeps": [{}]},
    ],
    ids=ascii,
)
def test_a_nonsensical_header_is_refused(data, header):
    with pytest.raises(AgoraError, match="is damaged"):
        saved.from_bytes(altered(data, header))


@pytest.mark.parametrize("rules", ["classic", "reformed"])
def test_a_nonsensical_array_is_refused_or_does_no_harm(shakespeare, rules):
    market = small(shakespeare, rules=rules)
    data, refused = saved.to_bytes(market), 0
    for name, array in market.rules.state().items():
        wrong = [
            None,
            array.ravel()[1:],
            array.astype(str),
            array.astype(object),
            np.zeros_like(array),
        ]
        wrong += [
            np.full(array.shape, value) for value in (-1, 1, 10**6, np.nan, np.inf)
        ]
        for each in [*wrong, np.flip(array)]:
            try:
                loaded = saved.from_bytes(altered(data, **{name: each}))
            except AgoraError:
                refused += 1
                continue
            assert np.isfinite(loaded.price(shakespeare[500:700]).bits), name
            assert np.isfinite(loaded.read(shakespeare[630:830]).bits), name
            assert len(loaded.write("the", 2)) == 2
    assert refused > 50


def test_one_enormous_word_and_one_endless_word_neither_underflow_nor_break_the_file():
    market = Market()
    costs = market.read("z" * 1_000_000 + " spam" * 20_000).costs
    assert costs[0] == pytest.approx(1_000_001 * np.log2(27 * 32 / 31))
    assert 0 < costs[-1] < 0.001
    assert (
        saved.from_bytes(saved.to_bytes(market)).price("spam eggs").bits
        == market.price("spam eggs").bits
    )


def test_two_programs_that_load_and_save_one_file_lose_nothing(tmp_path):
    agora.save(Market(), path := tmp_path / "shared.agora")
    first, second = agora.load(path), agora.load(path)
    first.read("one word")
    second.read("three more words")
    agora.save(first, path)
    with pytest.raises(AgoraError, match="saved as"):
        agora.save(second, path)
    assert sorted(agora.load(each).words_read for each in tmp_path.iterdir()) == [2, 3]


def test_a_market_of_version_1_keeps_sleeping_at_fixed_intervals():
    market = agora.load(Path(__file__).parents[1] / "data/version-1.agora")
    assert market.settings.sleep_schedule == "fixed"


@pytest.mark.parametrize("version", [2, 3])
def test_a_later_market_opens_with_its_guest(version):
    path = STORED / f"version-{version}.agora"
    skipper = agora.counting(lambda page: page[-2:-1])
    market = agora.load(path, bettors=[skipper])
    assert skipper(["the", "mad"]) == {"king": pytest.approx(2.5 / 3)}
    assert (market.words_read, len(market.sleeps), len(market.open_page)) == (14, 1, 2)
    assert market.price("the mad king").bits == pytest.approx(25.530527)
