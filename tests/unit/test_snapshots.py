"""Going back to a place from a snapshot gives what reading it all again would."""

import base64
import io
import pickle
from types import SimpleNamespace

import numpy as np
import pytest

import agora
from tour import snapshots
from tour.pickling import SessionPickler
from tour.snapshots import MOST_KEPT, Snapshots
from visitor import MemoryStore, Visit

BOOK = agora.corpus("alice")[:16_000]


@pytest.fixture
def store(monkeypatch):
    """A store, in a world where any run at rest is worth a snapshot."""
    monkeypatch.setattr(snapshots, "WORTH_KEEPING", 1e-9)
    monkeypatch.setattr(snapshots, "UNSAVED_AT_REST", 1e-9)
    return MemoryStore()


def reading(store, query="", text=BOOK):
    visit = Visit(query, snapshots=Snapshots(store, "build"))
    return visit.do("own.book", text).do("controls.page")


def back(visit, store, build="build"):
    held = visit.reply["query"], visit.places, visit.stored
    return Visit(*held, snapshots=Snapshots(store, build))


def came_from_snapshot(visit):
    return visit.session.run.readings[0].settlements is None


def state(visit):
    session, run = visit.session, visit.session.run
    arrays = {name: a.tobytes() for name, a in session.market.rules.state().items()}
    readings = [(each.page, each.choice, each.costs) for each in run.readings]
    shown = [visit.figures[name] for name in ("meter", "exam", "book", "tastes", "own")]
    return arrays, readings, run.curve, session.place(), session.requested_sleeps, shown


@pytest.mark.parametrize("query", ["noise=1", "rules=reformed"])
def test_a_snapshot_gives_the_same_run_as_rereading(store, query):
    visit = reading(store, query).do("own.add", "A page of my own.").do("controls.word")
    visit.slept().do("controls.word")
    earlier = MemoryStore(store)
    visit.do("controls.page").slept().do("controls.word")
    assert len(store) == 1
    returns = [back(visit, each) for each in (MemoryStore(), earlier, store)]
    assert list(map(came_from_snapshot, returns)) == [False, True, True]
    assert state(returns[0]) == state(returns[1]) == state(returns[2])

    reread, _, restored = returns
    for each in reread, restored:
        each.finished().do("table.reading", "0").do("table.word", "9")
    assert state(restored) == state(reread)
    assert restored.figures["table"] == reread.figures["table"]


def test_a_snapshot_of_somewhere_else_is_not_used(store):
    visit = reading(store).do("controls.page")
    places, words = dict(visit.places), visit.session.market.words_read
    query = visit.reply["query"]
    visit.do("controls.page")  # another tab has gone further
    behind = Visit(query, places, visit.stored, snapshots=Snapshots(store, "build"))
    assert behind.session.market.words_read == words
    assert not came_from_snapshot(behind)

    other = reading(MemoryStore()).slept().do("controls.page").do("controls.page")
    assert not came_from_snapshot(back(other, store))


def test_a_damaged_snapshot_or_another_builds_is_deleted(store):
    visit = reading(store).do("controls.page")
    ((name, parts),) = store.items()
    for held, build in (parts, "next"), ([parts[0][:-9]], "build"), ([], "build"):
        left = MemoryStore({name: held, "nonsense": []})
        again = back(visit, left, build)
        assert (again.reply["place"], again.notices) == (visit.reply["place"], [])
        assert not came_from_snapshot(again)
        assert "nonsense" not in left
        assert held not in left.values()


def test_snapshots_are_few_and_go_with_the_readers_texts(store):
    visit = reading(store)
    for length in range(MOST_KEPT):
        visit.do("own.book", BOOK[: 9_000 + length]).do("controls.word")
    assert len(store) == MOST_KEPT
    visit.do("own.add", "A secret.").do("controls.reset")
    (secret,) = visit.session.stored_items.of_kind("page")
    assert secret.key in str(list(store))
    visit.do("kept.remove", secret.key)
    assert store
    assert secret.key not in str(list(store))

    left_by_another_tab = MemoryStore(store)
    visit.do("kept.forget", "everywhere")
    back(visit, left_by_another_tab)
    assert store == left_by_another_tab == {}


def test_a_saved_market_goes_on_from_a_snapshot(store):
    market = agora.saved.to_bytes(agora.train("The king is dead. " * 50))
    file = {"name": "m.agora", "content": base64.b64encode(market).decode()}
    visit = reading(store).do("own.file", file).do("controls.page").do("controls.page")
    again = back(visit, store)
    assert came_from_snapshot(again)
    for each in visit, again:
        each.do("table.reading", "0")
    assert again.figures["table"] == visit.figures["table"]


def test_snapshots_grow_rarer_while_reading_and_a_short_run_has_none(monkeypatch):
    def pickled(session):
        taken.append(session.reading_seconds)
        yield from ()
        return [memoryview(bytes(1))]

    monkeypatch.setattr(snapshots, "pickled", pickled)
    monkeypatch.setattr(snapshots, "LARGEST", 0)
    taken, keeper = [], Snapshots(store := MemoryStore(), "build")
    session = SimpleNamespace(reading_seconds=1.5, place=lambda: None)
    assert not keeper.advance(session, at_rest=True)
    for session.reading_seconds in range(2, 40):
        keeper.advance(session, at_rest=False)
    for _ in range(2):
        keeper.advance(session, at_rest=True)
    assert (taken, store) == ([5, 10, 15, 20, 27, 36, 39], {})


def test_arrays_come_back_with_numpys_own_types():
    SessionPickler(file := io.BytesIO(), 5).dump(np.zeros(3))
    assert pickle.loads(file.getvalue()).dtype is np.dtype(float)
