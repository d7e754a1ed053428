"""The reformed rules as a whole: their oracle, their equations, and adding a bettor."""

import re
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import agora
from agora import Market, Run, saved
from agora.betting import equations as shared
from agora.betting.spelling import END
from agora.core.mixer import doubled
from agora.proof import prove
from agora.reformed import drawers, equations, word_vectors
from agora.reformed.bettors import REGISTERED
from agora.reformed.passage import ENDING_SHIFT, Passage, shape
from builder import ROOT
from markets import same_state
from reformed_oracle import PlainReformedMarket

STORED = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="module")
def alice():
    return [word for word in agora.words(agora.corpus("alice")) if word.isascii()]


@pytest.fixture
def long_from(monkeypatch):
    """Lets the bettors who wait for a long text sit after so many words."""

    def shorten(words):
        monkeypatch.setattr(word_vectors, "WAIT", words)
        monkeypatch.setattr(drawers, "SECTION", words // 4)
        monkeypatch.setattr(drawers, "DRAWERS", 8)

    return shorten


def test_prices_are_those_of_the_plain_rules(alice, monkeypatch):
    monkeypatch.setattr("agora.reformed.bettors.analyst.REREAD_FROM", 400)
    market, plain = Market(rules="reformed"), PlainReformedMarket(400)
    pages = [alice[at : at + 150] for at in range(3000, 4050, 150)]
    pages += [[*pages[1][40:120], "sleep"], pages[2][:60] + pages[4][:60], pages[1]]
    for page in pages:
        classes = deepcopy(market.rules.knowledge.classes)
        words = sorted({*page, *market.vocabulary.words})
        numbers = np.array(market.vocabulary.find(words))
        endings = np.array([shape(word) >> ENDING_SHIFT for word in words])
        told = (
            classes.roles_of(numbers, endings),
            classes.memberships_of(numbers, endings),
        )
        plain.be_told(*(dict(zip(words, x.tolist(), strict=True)).get for x in told))
        gaps = abs(market.learn(page) - plain.read(page))
        assert gaps.max() < 0.005
        assert np.median(gaps) < 1e-4
        market.turn_page()
        if page[-1] == "sleep":
            market.sleep()
            plain.sleep()
    assert market.census().traders == len(plain.family.counts)


def every_path(text, context, word):
    """What one word costs, by each way of asking a market that has read `text`."""
    market = Market(rules="reformed", page_words=200)
    market.read(text)
    market.sleep()
    names = deepcopy(market.vocabulary)
    page, (number,) = names.enrol(context), names.find([word])
    coder, learner = market.rules.distributions(names, learning=False), deepcopy(market)
    spelling = 0
    for at, letter in enumerate([] if number else [*word.encode(), END]):
        (prices,) = coder.letters([bytearray(word.encode()[:at])], page[-1:])
        spelling += shared.cost(prices[letter])
    odds = market.odds(context, top=10**6)
    offered = {each.word: each.bits for each in (*odds.candidates, odds.new_word)}
    return {
        "learning": learner.learn([*context, word])[-1],
        "frozen": market.price_pages([[*context, word]])[-1],
        "explained": market.explain(context, word).cost,
        "replay": market.settle([*context, word])[-1].cost,
        "odds": offered[word if number else None] + spelling,
        "proof": shared.cost(coder.words([page])[0, number]) + spelling,
    }


# Each stands in for an equation, so it may use only the names in that one's module.
VARIANTS = {
    equations.stake: lambda accounts: doubled(2 * accounts),
    equations.gain: lambda share, belief, price: share * (belief > price) - share / 2,
    equations.trader_belief: lambda c, parent, n, u, d, alpha: (
        (c + (u + alpha) * parent) / (n + u + alpha)
    ),
    equations.analyst_belief: lambda odds, parts: odds @ parts / 2,
    equations.role_score: lambda company, ending: company / 8 + 8 * ending,
    equations.page_odds: lambda odds, kin: odds / (kin + np.float32(9)),
    equations.unfinished_belief: lambda belief, end: belief / (1 + end),
    equations.survives: lambda visits, reach: visits > 3,
    equations.readout_odds: lambda logs, scores: doubled(0 * scores + 0 * logs - 6),
    equations.votes: lambda cosines: cosines * 0,
    shared.base_rate: lambda count, read, distinct: (
        (count + 99) / (read + 99 * distinct + 99)
    ),
    shared.cost: lambda price: -np.log(price),
    shared.price: lambda bettors: (
        sum(b.stakes**2 * b.beliefs for b in bettors)
        / sum(b.stakes**2 for b in bettors)
    ),
}


@pytest.mark.parametrize("equation", VARIANTS, ids=lambda each: each.__name__)
def test_changing_an_equation_changes_every_path_alike(
    equation, alice, monkeypatch, long_from
):
    long_from(500)
    word = "downs" if equation is equations.unfinished_belief else "rabbit"
    question = alice[:1000], agora.words("the rabbit ran , and she saw the"), word
    before = every_path(*question)
    monkeypatch.setattr(equation, "__code__", VARIANTS[equation].__code__)
    after = every_path(*question)
    for costs in before, after:
        assert costs == approx(dict.fromkeys(costs, costs["frozen"]), abs=1e-4)
    assert abs(after["frozen"] - before["frozen"]) > 2e-3


def test_every_equation_has_a_variant():
    functions = [each for each in vars(equations).values() if callable(each)]
    assert {f for f in functions if f.__module__ == equations.__name__} <= set(VARIANTS)


def test_the_bettors_in_the_docs_work_and_leave_saved_markets_whole(alice):
    old = Market(rules="reformed", sleep_every=700)
    old.read(alice[:1500])
    old.settle(alice[1500:1520])
    data, usual, added = saved.to_bytes(old), list(REGISTERED), {}
    manual = (ROOT / "docs/reforms.md").read_text("utf-8")
    for code in re.findall(r"```python\n(# bettors/.*?)```", manual, re.DOTALL):
        exec(code, added)
    try:
        REGISTERED.extend([added["Alternate"], added["AfterMark"]])
        fresh, opened = Market(old.settings), saved.from_bytes(data)
        fresh.read(alice[:1500])
        fresh.settle(alice[1500:1520])
        assert same_state(fresh, opened)
        assert (opened.open_page, opened.sleeps) == (old.open_page, old.sleeps)
        bets = opened.explain(", very , very", ",").bets
        assert {"alternate", "after mark"} <= {bet.kind for bet in bets}
        costs = every_path(alice[:1000], ["down", ",", "down"], ",")
        assert costs == approx(dict.fromkeys(costs, costs["frozen"]), abs=1e-4)
    finally:
        REGISTERED[:] = usual


def test_a_version_1_market_is_the_market_that_reads_its_text_today():
    opened = agora.load(STORED / "version-1-reformed.agora")
    text, fresh = opened.rules.knowledge.text, Market(opened.settings)
    for page in np.split(text, np.flatnonzero(text == 0))[1:-1]:
        fresh.learn(opened.vocabulary.spell(page[1:].tolist()))
        fresh.turn_page()
    fresh.learn(opened.vocabulary.spell(opened.open_page))
    assert (fresh.words_read, len(fresh.sleeps)) == (opened.words_read, 1) == (139, 1)
    assert fresh.open_page == opened.open_page
    assert same_state(fresh, opened)


@pytest.mark.parametrize("name", ["version-2-reformed", "version-3-reformed"])
def test_a_later_market_still_opens(name):
    """Whether from its arrays or, once the bettors have changed, from its text."""
    stored = agora.load(STORED / f"{name}.agora")
    today = agora.load(STORED / "version-1-reformed.agora")  # it has the same text
    text = "the cook counted the herrings, and the boy counted the crêpes. " * 9
    assert stored.read(text).costs == approx(today.read(text).costs, abs=0.02)
    stored = agora.load(STORED / f"{name}.agora")
    assert (stored.words_read, len(stored.sleeps), len(stored.open_page)) == (139, 1, 6)


def test_the_readout_learns_which_words_go_with_a_topic(monkeypatch, long_from):
    """Each page draws on one of two lists, too long for the page to have shown much."""
    random = np.random.default_rng(0)
    topics = [[f"{letter}{k}x" for k in range(100)] for letter in "ab"]
    pages = [random.choice(topics[k % 2], 30).tolist() for k in range(160)]
    long_from(2000)
    monkeypatch.setattr("agora.reformed.word_vectors.SECTION", 1)
    monkeypatch.setattr("agora.reformed.word_classes.ROUNDS", 0)
    market = Market(rules="reformed", depth=0, skips=False, speller=False)
    for page in pages:
        market.read(page)
    quote = market.quote(topics[0][:15])
    (seat,) = [each for each in quote.seats if each.kind == "readout"]
    same, other = (seat.beliefs[market.vocabulary.find(t[15:])].sum() for t in topics)
    assert same > 2 * other


def test_a_market_with_a_readout_and_a_library_is_saved_whole_and_proved(
    alice, long_from
):
    long_from(1000)
    run = Run(alice[:4000], rules="reformed", exam_words=60)
    bits = run.finish().exam_bits
    proof = prove(run)
    assert proof.round_trip
    assert len(proof.data) == approx(bits / 8, abs=2)
    twin = saved.from_bytes(saved.to_bytes(run.market))
    bets = twin.explain("said the", "king").bets
    assert {"readout", "library"} <= {bet.kind for bet in bets}
    costs = [each.read(alice[4000:6000]).costs.tolist() for each in (run.market, twin)]
    assert costs[0] == costs[1]


def test_the_library_votes_as_a_plain_search_of_the_text_would(
    alice, long_from, monkeypatch
):
    long_from(1000)
    monkeypatch.setattr(drawers, "DRAWERS", 1)
    market = Market(rules="reformed")
    market.read(alice[:2400])
    knowledge, arrays = market.rules.knowledge, market.rules.state()

    def key(before):
        """From the words before one place, which start with the top of a page."""
        words = np.array([*before, 1])
        last = np.array([len(before)])
        (features,) = knowledge.vectors.features(Passage(words, words, last), words)
        key = (features - arrays["library.mean"]) @ arrays["library.axes"]
        return key / np.linalg.norm(key)

    context = ["said", "the"]
    asked, voters = key([0, *market.vocabulary.find(context)]), []
    for first in range(0, len(knowledge.text) - 249, 250):
        section = [0, *knowledge.text[first : first + 250]]
        voters += [(asked @ key(section[:at]), w) for at, w in enumerate(section) if w]
    expected = np.zeros(knowledge.known)
    for cosine, word in sorted(voters)[-256:]:
        expected[word] += 2 ** (24 * cosine)
    (seat,) = [each for each in market.quote(context).seats if each.kind == "library"]
    # The rules take powers of 2 along straight lines, which is out by up to 6%.
    assert seat.beliefs == approx(expected / expected.sum(), rel=0.07, abs=1e-4)


def test_the_library_closes_once_the_text_outgrows_it(alice, long_from, monkeypatch):
    long_from(1000)
    monkeypatch.setattr(drawers, "CLOSING", 10)
    market, sits = Market(rules="reformed"), []
    for first in 0, 2000:
        market.read(alice[first : first + 2000])
        for each in market, saved.from_bytes(saved.to_bytes(market)):
            sits.append("library" in [b.kind for b in each.explain("the", "king").bets])
    assert sits == [True, True, False, False]
