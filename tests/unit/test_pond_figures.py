"""The pond's figures, without a browser: any book, any phrase, and true geometry."""

import asyncio
import json
import re
from dataclasses import replace
from functools import cache
from html import unescape

import numpy as np
import pytest
from pytest import approx

import agora
from agora.display.pond import clusters, voters
from agora.display.state_map import DOTS, RADIUS
from agora.exam import as_bytes, deflate_bits
from agora.opponents import xz_bits
from agora.pond import finish
from agora.pond.nearest import grid_step
from agora.pond.neighbourhoods import neighbourhoods
from agora.pond.reservoir import WASHOUT
from tour.tour import Tour

ALICE = agora.corpus("alice")[:40_000]
FIGURES = ["ripples", "pond", "library", "ladder", "scribe", "dendrogram"]
PHRASES = "", " ", "act 1", "я", "<b>&", "😀", "\ufffd", "x" * 300, "the "


def transliterated(first):
    return "".join(
        chr(first + ord(c) - ord("a")) if "a" <= c <= "z" else c
        for c in ALICE[:12_000].lower()
    )


BOOKS = {
    "english": ALICE,
    "russian": transliterated(0x430),
    "hebrew": transliterated(0x5D0),
    "chinese": transliterated(0x4E00).replace(" ", ""),
    "one word": "la " * 3000,
}


class Page:
    """The tour with a book of the reader's own, and the pond's figures in sight."""

    def __init__(self, text):
        self.tour = Tour({"scores": {}, "bills": {}}, self.deflate)
        self.views, self.notices = {}, []
        self.send({"open": {}})
        self.do("own.book", text)

    async def deflate(self, data):
        return deflate_bits(data)

    def send(self, request):
        async def settle(request):
            while True:
                reply = await self.tour.respond(request | {"visible": FIGURES})
                self.views |= reply["figures"]
                self.notices += reply["notices"]
                if reply["wait"] is None:
                    return self
                request = {}

        return asyncio.run(settle(request))

    def do(self, action, value=""):
        return self.send({"do": action, "value": value})

    @property
    def session(self):
        return self.tour.shared.session

    def rungs(self):
        spec = re.search(r'data-spec="([^"]*)"', self.views["ladder"])[1]
        rows = json.loads(unescape(spec))["rows"]
        return {row["name"]: row["Bits per word"] for row in rows}


@cache
def opened(book):
    return Page(BOOKS[book])


@pytest.mark.parametrize("book", BOOKS)
def test_every_figure_shows_for_any_book_and_phrase(book):
    page = opened(book)
    assert "The sealed page has" in page.views["pond"]
    assert ('dir="rtl"' in page.views["pond"]) == (book == "hebrew")
    assert set(page.tour.figures["ripples"].text) <= set(BOOKS[book].lower() + " '\"")
    for phrase in PHRASES:
        for action in ("library.phrase", "ripples.text"):
            page.do(action, phrase)
        assert "Blend" in page.views["library"]
    for phrase in PHRASES[:5:2]:
        view = page.do("pond.phrase", phrase).do("scribe.prompt", phrase).views["pond"]
        assert view.count('class="query"') == 6  # three discs, in two forms
        assert 'aria-busy="false"' in view
        assert not re.search(r"<b>|\bnan\b|\binf\b", view)
    assert not [each for each in page.notices if "pond" in each]


def test_a_book_that_the_pond_refuses_is_explained_in_the_figure(monkeypatch):
    monkeypatch.setattr("tour.steps.library.MOST_EXAMINED", 100)
    page = Page(ALICE[:8000])
    assert any("an exam of at most 100" in page.views[name] for name in FIGURES)
    assert "an exam of at most 100" in page.do("pond.fill").views["pond"]


def test_neighbourhoods_go_by_distance_and_are_blind_to_the_text():
    pond = opened("english").session.pond.study.pond
    found = finish(neighbourhoods(pond, "said the", DOTS))
    steps = pond.library.keys[WASHOUT:] - pond.key("said the").astype(float)
    apart = grid_step(pond.reservoir.units) * np.linalg.norm(steps, axis=1)
    for near in found:
        assert near.states == approx((apart <= near.radius).sum(), abs=2)
        assert near.distances.max() <= near.radius
    assert found[0].states > found[1].states > found[2].states
    assert np.mean([each[-1] == "e" for each in found[1].endings]) > 0.95
    assert np.mean([each[-2:] == "he" for each in found[2].endings]) > 0.95

    backwards = replace(pond.library, text=pond.library.text[::-1])
    blind = finish(neighbourhoods(replace(pond, library=backwards), "said the", DOTS))
    assert np.array_equal(blind[2].keys, found[2].keys)
    assert blind[2].endings != found[2].endings


def test_the_discs_draw_each_state_once_and_ring_those_in_the_next_disc():
    maps = opened("english").do("pond.phrase", "said the").tour.figures["pond"].maps
    discs = clusters(maps).split("</svg>")[0].split('class="water"')[1:]

    def drawn(look, disc):
        paths = "".join(re.findall(rf'class="{look}" d="([^"]*)"', disc))
        return sorted(re.findall(r"M(\S+) (\S+?)h0", paths))

    for at, (mapped, disc) in enumerate(zip(maps, discs, strict=True)):
        places = np.array([(f"{x:.1f}", f"{y:.1f}") for x, y in mapped.places])
        assert drawn("dots", disc) == sorted(map(tuple, places))
        inside = mapped.near.distances <= (maps[at + 1].near.radius if at < 2 else -1)
        assert drawn("ring", disc) == sorted(map(tuple, places[inside]))
        gaps = np.linalg.norm(mapped.places[:, None] - mapped.places, axis=2)
        np.fill_diagonal(gaps, np.inf)
        assert gaps.min() > 3.5  # the width of a dot
        assert np.hypot(*mapped.places.T).max() < RADIUS
        endings = np.array(mapped.near.endings)
        assert np.mean(endings[gaps.argmin(axis=1)] == endings) > 0.8
        assert mapped.labels
        for label in mapped.labels:
            reach = np.hypot(*(mapped.places - (label.x, label.y)).T)
            assert reach[endings == label.ending].min() <= reach.min() + 1.01


def test_the_bars_are_the_votes_and_make_up_the_whole():
    prediction = opened("english").session.pond.study.pond.predict("said the")
    bars = [float(each) for each in re.findall(r"--vote:([\d.]+)", voters(prediction))]
    assert bars[:8] == approx([each.vote for each in prediction.passages[:8]], abs=1e-4)
    assert sum(bars) == approx(1, abs=1e-3)


def test_the_judge_can_make_a_farther_state_louder_and_a_small_sigma_picks_one_voter():
    study = opened("english").session.pond.study
    steps = [study.step(place).prediction for place in range(100, 140)]
    assert any(p.passages[0].vote < p.passages[1].vote for p in steps if p.passages)

    def loudest(sigma):
        prediction = study.pond.predict("said the", sigma=sigma)
        return max(prediction.drawer_vote, *(x.vote for x in prediction.passages))

    assert loudest(0.1) > loudest(1) > loudest(10)


def test_a_cluster_leads_to_a_place_with_its_ending_and_a_link_holds_no_phrase():
    page = opened("english").do("pond.ending", "ng")
    figure = page.tour.figures["pond"]
    assert figure.maps[1].near.query_ending == "ng"
    link, view = figure.linked(), page.views["pond"]
    figure.on_arrow("forward")
    assert figure.linked() == {"place": str(int(link["place"]) + 1)}
    assert page.do("pond.phrase", "my secret").tour.figures["pond"].linked() == {}
    assert page.do("pond.place", link["place"]).views["pond"] == view


def test_the_ladder_scores_everyone_on_the_same_sample_of_a_long_exam(monkeypatch):
    monkeypatch.setattr("agora.exam.LONG_EXAM", 2)
    monkeypatch.setattr("agora.exam.SAMPLED_PAGES", 2)
    monkeypatch.setattr("tour.shared.SharedState.scores", {"xz": 1.0, "ppmd": 1.0})
    page = Page(ALICE).do("controls.finish")
    exam, rungs = page.session.run.exam, page.rungs()
    sealed, words = as_bytes(exam.running), sum(map(len, exam.running))
    assert exam.sampled
    assert "PPMd" not in rungs
    assert rungs["xz"] == approx(
        xz_bits(as_bytes(page.session.open_pages), sealed) / words
    )
    assert rungs["deflate"] == approx(deflate_bits(sealed) / words)
    assert rungs["market"] == approx(exam.sit())
    pond = page.session.pond.study.pond
    assert rungs["pond"] == approx(pond.costs(sealed.decode()).sum() / words)
    assert "the same 2 of the" in page.views["ladder"]


def test_the_ladder_says_when_the_market_has_seen_the_exam():
    page = Page(ALICE[:15_000]).do("controls.finish")
    assert "market" in page.rungs()
    page.do("own.add", " ".join(page.session.run.exam.pages[0])).do("controls.finish")
    assert "market (saw exam)" in page.rungs()
    assert "quotes the exam" in page.views["ladder"]
