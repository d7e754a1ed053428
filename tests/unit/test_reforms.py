"""The reforms one by one: against plain counting, by examples, and on a real book."""

import json
import math
import random
from collections import Counter, defaultdict
from copy import deepcopy

import numpy as np
import pytest
from pytest import approx

import agora
from agora import Market, Run, Settings, proof
from agora.opponents import reading_and_exam
from agora.pages import Book, cut_pages
from agora.reading.noise import noise_page
from agora.reformed.letters import Letters
from agora.reformed.passage import suffix_keys
from agora.reforms import BETTORS, REFORMS, trial, with_reforms
from agora_cli.main import main
from builder.ppmd import ppmd_bits


@pytest.fixture(scope="module")
def book(shakespeare):
    return Book.cut(shakespeare[:15_000], Settings())


@pytest.fixture(scope="module")
def market(shakespeare):
    market = Market(rules="reformed")
    market.read(shakespeare[:12_000])
    return market


def bits(book, settings):
    *_, last = trial(book, settings)
    return last.bill.bits_per_word


def bet(settlement, kind, context=None):
    (found,) = [
        each
        for each in settlement.bets
        if each.kind == kind and context in (None, each.context)
    ]
    return found


@pytest.mark.parametrize("escapes", [False, True])
def test_traders_hold_what_plain_counting_gives(shakespeare, escapes):
    """With update exclusion, a repeat counts only if the child had not seen it."""
    market, counts = Market(with_reforms(["escapes"] * escapes)), defaultdict(Counter)
    market.read(shakespeare[:3000])
    for page in cut_pages(shakespeare[:3000], 600):
        for at, word in enumerate(page):
            for k in reversed(range(min(at, 5) + 1)):
                held = counts[tuple(page[at - k : at])]
                held[word] += 1
                if escapes and held[word] > 1:
                    break
    for at in range(2000, 3000, 7):
        context, word = shakespeare[at - 5 : at], shakespeare[at + at % 2]
        bets = market.explain(context, word).bets
        assert [each.context for each in bets] == [
            suffix for k in range(6) if (suffix := tuple(context[5 - k :])) in counts
        ]
        for each in bets:
            held, evidence = counts[each.context], each.evidence
            assert (evidence.count, evidence.total, evidence.distinct) == (
                held[word],
                held.total(),
                len(held),
            )
            if not escapes and each.kind == "trader":  # equation (1)
                own = max(held[word] - 0.5, 0) + len(held) / 2 * bets[0].belief
                assert each.belief == approx(own / held.total())


def test_a_trader_falls_back_on_its_parent():
    market = Market(with_reforms(["escapes"]))
    market.read("the king is dead . a king was here")
    settlement = market.explain("the king", "was")
    d = 1 / (
        1 + math.exp(-1.2)
    )  # no trader sat on the only page, so d and α = 1 are as they began
    parent = (1 - d + (2 * d + 1) * bet(settlement, "maker").belief) / 3
    assert bet(settlement, "trader", ("king",)).belief == approx(parent)
    assert bet(settlement, "trader", ("the", "king")).belief == approx(
        (d + 1) / 2 * parent
    )


def test_recent_bettors_count_the_page_so_far(market, shakespeare):
    page = shakespeare[20_000:20_300]
    for at, settlement in enumerate(deepcopy(market).settle(page)):
        expected = []
        for k in (1, 2):
            sequels = [
                page[then]
                for then in range(k, at)
                if page[then - k : then] == page[at - k : at]
            ]
            expected += [sequels.count(page[at]) / len(sequels)] if sequels else []
        assert [
            each.belief for each in settlement.bets if each.kind == "echo"
        ] == approx(expected)
        assert settlement.new == (
            page[at] not in market.vocabulary and page[at] not in page[:at]
        )


def test_a_name_from_the_prompt_can_be_bet_on(market):
    prompt = "good zorblax , hail ! good zorblax , hail ! good"
    assert market.odds(prompt).candidates[0].word == "zorblax"
    assert market.write(prompt, 1, temperature=0) == ["zorblax"]
    assert "zorblax" not in market.vocabulary


def test_the_match_quotes_the_latest_passage_and_stands_in_after_a_sleep():
    market = Market(rules="reformed")
    market.read("t u v x a b c old w x y z a b c new")
    before = market.explain("q x y z a b c", "new")
    assert (" ".join(bet(before, "match").context), bet(before, "match").belief) == (
        "x y z a b c",
        1,
    )
    assert bet(market.explain("x y z a b c", "old"), "match").belief == 0
    assert "match" not in [
        each.kind for each in market.explain("t u v x a b c", "old").bets
    ]
    assert market.tree("z a b c").trades == 1
    market.sleep()
    assert market.tree("z a b c") is None
    assert (
        bet(
            market.explain("q z a b c", "new"), "trader", ("z", "a", "b", "c")
        ).evidence.count
        == 1
    )


def test_the_analyst_finds_the_parts_of_speech_of_a_made_up_language():
    draw = random.Random(0).choice
    nouns, verbs = (noise_page(seed, 60) for seed in (1, 2))
    market = Market(rules="reformed")
    market.read(
        " ".join(
            f"{draw(['a', 'the'])} {draw(nouns)} will {draw(verbs)} ."
            for _ in range(1000)
        )
    )
    roles = [
        set(market.rules.knowledge.roles[market.vocabulary.find(words)].tolist())
        for words in (nouns, verbs)
    ]
    assert roles[0].isdisjoint(roles[1])

    def belief(words):
        return sum(bet(market.explain("a", word), "analyst").belief for word in words)

    assert belief(nouns) > 0.7 > 0.15 > belief(verbs)
    assert {word for word, _ in market.similar(nouns[0])} < set(nouns)


def test_the_speller_prefers_what_looks_like_the_book(market):
    likely, unlikely = (
        market.explain("the", word).spelling_bits
        for word in ("mortalness", "tlrsnmeosa")
    )
    assert likely < 0.6 * unlikely


def test_no_two_spellings_or_contexts_of_a_book_share_a_key(shakespeare):
    words = sorted({word.encode() for word in shakespeare})
    letters = Letters(words)
    assert len(set(letters.prefixes[letters.ends].tolist())) == len(words)
    numbers = np.unique(shakespeare, return_inverse=True)[1]
    history = np.array([np.roll(numbers, k) for k in range(5)])
    for k, keys in enumerate(suffix_keys(history), 1):
        assert len(set(keys.tolist())) == len(
            set(zip(*history[:k].tolist(), strict=True))
        )


def test_the_family_tree_is_what_the_text_holds():
    market = Market(rules="reformed")
    market.read("long live the king . god save the king . god save the queen")
    tree = market.tree("the")
    assert (tree.trades, tree.favourites, tree.child_count) == (
        3,
        (("king", 2), ("queen", 1)),
        2,
    )
    assert [(each.context, each.trades) for each in tree.children] == [
        (("save", "the"), 2),
        (("live", "the"), 1),
    ]
    assert tree.stake == bet(market.explain("the", "king"), "trader").share
    assert market.tree("king the") is None


def test_every_kind_of_bettor_has_a_name(market, shakespeare):
    plain = Market(rules="reformed", analyst=False)
    plain.read(shakespeare[:600])
    settlements = [
        *deepcopy(market).settle(shakespeare[:200]),
        *plain.settle(shakespeare[:20]),
    ]
    assert {
        each.kind for settlement in settlements for each in settlement.bets
    } == BETTORS.keys() - {
        "guest",
        "readout",
        "library",
    }  # which sit only on long texts


def test_no_reforms_is_nearly_classic_and_all_of_them_beat_ppmd(book):
    assert bits(book, with_reforms([])) == approx(
        bits(book, Settings(analyst=False)), rel=0.02
    )
    ppmd = ppmd_bits(*reading_and_exam(book)) / sum(map(len, book.exam))
    assert bits(book, Settings(rules="reformed")) < 0.95 * ppmd


def test_each_reform_adds_to_the_saving():
    """Quoting pays most in the Bible, and endings in French."""
    texts = (agora.words(agora.corpus(name))[:12_000] for name in ("bible", "hugo"))
    books = [Book.cut(text, Settings()) for text in texts]
    names = [reform.setting for reform in REFORMS]
    # Deeper traders leave the match little to win, until a sleep.
    rules = (with_reforms(names[:k], Settings(depth=2)) for k in range(len(names) + 1))
    waterfall = [sum(bits(book, each) for book in books) for each in rules]
    assert (np.diff(waterfall) < 0).all(), waterfall


def test_a_trial_bills_what_a_run_pays(book, shakespeare):
    *_, last = trial(book, Settings(rules="reformed"))
    assert min(last.bill.spelling, last.bill.known_words, last.bill.punctuation) > 0
    result = Run(shakespeare[:15_000], rules="reformed", order="page").finish()
    assert last.bill.bits_per_word == approx(result.bits_per_word)


def test_a_light_sleep_costs_less_than_halving(shakespeare):
    def loss(light):
        market = Market(rules="reformed", light_sleep=light)
        market.read(shakespeare[:9000])
        before, sleep = market.price(shakespeare[9000:11_000]), market.sleep()
        assert sleep.after.traders < sleep.before.traders / 2
        assert all(market.tree(each.context) is None for each in sleep.examples)
        return (
            market.price(shakespeare[9000:11_000]).bits_per_word - before.bits_per_word
        )

    assert loss(True) < min(0.1, loss(False) / 2)


@pytest.mark.parametrize("wary", [True, False])
def test_the_wary_guard_is_not_fooled_early(wary):
    run = Run(
        agora.words(agora.corpus("hugo"))[:6000],
        rules="reformed",
        order="novelty",
        wary_guard=wary,
    )
    run.plant_noise(3, letters=(2, 6))
    origins = Counter(point.origin for point in run)
    assert (origins["planted"] == 0) == wary
    assert origins["book"] == len(run.book.pages) - len(run.book.sealed)


def test_an_enormous_word_and_an_endless_one_have_finite_prices():
    market = Market(rules="reformed")
    giant = "x" * 1_000_000
    first, again = market.read([giant, giant]).costs
    assert (first, again < 20) == (approx(8e6, rel=0.01), True)
    assert market.read(["spam"] * 30_000).costs[-1] < 0.01
    assert market.price("spam spam eggs").bits < 100


@pytest.mark.parametrize("rules", ["classic", "reformed"])
def test_the_prove_command(rules, shakespeare, tmp_path, capsys):
    (tmp_path / "play.txt").write_text(" ".join(shakespeare[:6000]), "utf-8")
    assert (
        main(
            [
                "prove",
                str(tmp_path / "play.txt"),
                "--rules",
                rules,
                "--json",
                "--set",
                "exam_words=200",
            ]
        )
        == 0
    )
    result = json.loads(capsys.readouterr().out)
    assert result["round_trip"]
    assert (
        0.995 * result["exam_bits"] / 8
        < result["coded_bytes"]
        <= result["exam_bits"] / 8 + 1
    )


def test_the_proof_fails_if_the_second_market_has_read_something_else(
    shakespeare, market, monkeypatch
):
    run = Run(shakespeare[:2000], rules="reformed", exam_words=50)
    run.finish()
    run.market.sleep()
    assert proof.prove(run).round_trip

    def stranger(_):
        yield from ()
        return market

    monkeypatch.setattr(proof, "second_market", stranger)
    assert not proof.prove(run).round_trip
