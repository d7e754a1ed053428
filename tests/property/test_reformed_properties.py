"""What must hold under the reformed rules, with any reforms switched on."""

import itertools
import math
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from agora import Market, Run, saved
from agora.betting.spelling import END
from agora.coding.range_coder import Decoder, Encoder
from agora.proof import prove
from agora.reformed import drawers, word_vectors
from agora.reformed.letter_clues import WordBefore
from agora.reforms import HOUSE_REFORMS, REFORMS
from markets import same_state, trained

WORDS = ["a", "ab", "the", "then", "king", "é", "été", "学", ".", '"', "7"]
STRANGERS = ["b", "abc", "th", "kings", "ét"]
# Pages are made of a few phrases, so that long contexts recur.
phrase = st.sampled_from(
    [*([word] for word in WORDS), WORDS[:6], WORDS[2:9], ["the", "king", "."]]
)
page = st.lists(phrase, min_size=1, max_size=20).map(
    lambda phrases: list(itertools.chain(*phrases))
)
context = st.tuples(page, st.lists(st.sampled_from(WORDS + STRANGERS), max_size=4)).map(
    lambda two: two[0] + two[1]
)
switches = {
    reform.setting: st.sampled_from([True, True, False])
    for reform in REFORMS + HOUSE_REFORMS
}
changes = st.fixed_dictionaries(
    {
        "rules": st.just("reformed"),
        "depth": st.sampled_from([5, 0, 1, 8]),
        "sleep_every": st.sampled_from([0, 23, 70]),
    }
    | switches
)
few = settings(max_examples=25)


@given(st.lists(page, max_size=4), st.just([]) | context, changes, st.booleans())
def test_every_bettors_beliefs_sum_to_one_and_equal_its_spread(
    pages, context, changes, long_text
):
    """This holds every registered bettor to the contract, at any age of the market."""
    with (
        patch.object(word_vectors, "WAIT", 1 if long_text else 10**9),
        patch.object(drawers, "SECTION", 4),
    ):
        market = trained(pages, changes)
        staked = market.rules._stake_after([context, context[:2], context[::-1]])
    tables, symbols = staked.tables, int(staked.tables.symbols.max()) + 1
    beliefs, prices = staked.ask(tables.every_word(symbols))
    beliefs, seated = beliefs.reshape(len(beliefs), 3, symbols), staked.stakes > 0
    assert beliefs.min() >= 0
    assert beliefs.sum(axis=2)[seated] == approx(1, abs=1e-5)
    assert prices.reshape(3, symbols).sum(axis=1) == approx(1, abs=1e-5)
    for row, own in enumerate(beliefs):
        staked.shares = np.eye(len(beliefs))[row][:, None] * seated
        assert np.allclose(staked.all_prices(symbols), own * seated[row, :, None], 1e-4)


@given(st.lists(page, max_size=4), st.just([]) | context, changes)
def test_prices_with_their_spellings_sum_to_at_most_one(pages, context, changes):
    market = trained(pages, changes)
    spelled = [
        "".join(letters)
        for size in (1, 2)
        for letters in itertools.product("abté7", repeat=size)
    ]
    words = list({*WORDS, *STRANGERS, *spelled})
    costs = market.price_pages([[*context, word] for word in words]).reshape(
        len(words), -1
    )[:, -1]
    assert np.isfinite(costs).all()
    assert (2.0**-costs).sum() <= 1 + 1e-6
    quote = market.rules.quote(context)
    assert quote.prices.sum() == approx(1, abs=1e-5)
    assert sum(seat.stake for seat in quote.seats) == approx(1)


@given(st.lists(page, max_size=4), st.sampled_from(["", "t", "the", "th", "é", "zz"]))
def test_the_spellers_letters_add_up_and_it_never_spells_a_known_word(pages, prefix):
    market = trained(pages, {"rules": "reformed"})
    (prices,) = market.rules.speller.next_letters(
        [prefix.encode()], WordBefore(*np.zeros((2, 1), np.intp))
    )
    assert prices.sum() == approx(1, abs=1e-5)
    assert (prices[END] == 0) == (not prefix or prefix in market.vocabulary)


@few
@given(st.lists(page, min_size=1, max_size=4), context, changes)
def test_asking_changes_nothing(pages, question, changes):
    quiet, pestered = trained(pages, changes), Market(**changes)
    for words in pages:
        pestered.price(question)
        pestered.odds(question)
        pestered.explain(question, "other")
        pestered.tree()
        pestered.read(words)
        pestered.write(question, 2)
        if changes["analyst"]:
            pestered.similar(words[0])
    assert same_state(quiet, pestered)


@given(st.lists(page, max_size=4), context, context, context, changes)
def test_a_price_depends_on_no_later_word_and_no_other_page(
    pages, start, one, other, changes
):
    market = trained(pages, changes)
    alone = market.price_pages([start])
    assert market.price_pages([start + one, other])[: len(start)] == approx(
        alone, rel=1e-9
    )
    assert market.price_pages([one, start + other])[len(one) :][: len(start)] == approx(
        alone, rel=1e-9
    )


@given(
    st.lists(page, max_size=4),
    st.just([]) | context,
    st.sampled_from(WORDS + STRANGERS),
    changes,
)
def test_every_way_of_asking_gives_the_price_that_settles(
    pages, context, word, changes
):
    market = trained(pages, changes)
    if context:
        market.settle(context)
    frozen, explained = (
        market.price_pages([[*context, word]])[-1],
        market.explain(context, word),
    )
    odds = market.odds(context, top=100)
    names = saved.from_bytes(saved.to_bytes(market)).vocabulary
    (board,) = market.rules.distributions(names, learning=False).words(
        [names.find(context)]
    )
    (settled,) = market.settle([word])

    assert settled == explained
    assert (
        frozen
        == approx(settled.cost)
        == -math.log2(settled.price) + settled.spelling_bits
    )
    assert sum(bet.share * bet.belief for bet in settled.bets) == approx(settled.price)
    offered = {each.word: each.price for each in (*odds.candidates, odds.new_word)}
    assert offered[None if settled.new else word] == approx(settled.price)
    assert {names.words[at] or None: board[at] for at in board.nonzero()[0]} == approx(
        offered, rel=1e-5
    )


@few
@given(st.lists(page, min_size=3, max_size=4), st.integers(1, 9), changes)
def test_any_stride_gives_the_same_market(pages, stride, changes):
    words = [*itertools.chain(*pages), *WORDS, *WORDS][:100]
    straight, stepped = (
        Run(words, page_words=20, record=record, **changes) for record in (False, True)
    )
    while not stepped.done:
        stepped.step(stride)
    assert stepped.finish() == straight.finish()
    assert same_state(straight.market, stepped.market)


@few
@given(st.lists(page, max_size=4), context, context, changes)
def test_a_restored_market_goes_on_as_if_it_had_never_stopped(
    pages, half, rest, changes
):
    market = trained(pages, changes)
    market.settle(half)
    twin = saved.from_bytes(saved.to_bytes(market))
    for each in market, twin:
        each.settle(rest)
    assert (
        market.read(half + rest).costs.tolist() == twin.read(half + rest).costs.tolist()
    )
    assert same_state(market, twin)


@few
@given(st.integers(25, 200), changes, st.booleans())
def test_no_sealed_word_is_learned(length, changes, keep_learning):
    run = Run(
        [f"w{at}" for at in range(length)], page_words=20, exam_words=15, **changes
    )
    assert math.isfinite(run.finish(keep_learning=keep_learning).bits_per_word)
    sealed = [word for number in run.book.sealed for word in run.pages[number]]
    assert sealed
    assert not any(word in run.market.vocabulary for word in sealed)


@settings(max_examples=40)
@given(
    page,
    st.text(min_size=1, max_size=30),
    context,
    changes,
    st.sampled_from(["classic", "reformed"]),
    st.booleans(),
)
def test_any_exam_makes_the_round_trip_in_the_bits_reported(
    book, text, words, changes, rules, keep_learning
):
    exam = f"{' '.join(words[:15])} {text} {'léng' * 14} {text} {' '.join(book[:15])}"
    run = Run(book * 3, exam=exam, page_words=20, **changes | {"rules": rules})
    bits = run.finish(keep_learning=keep_learning).exam_bits
    proof = prove(run, keep_learning=keep_learning)
    assert proof.round_trip
    assert proof.reported_bits == bits
    assert len(proof.data) <= bits / 8 + 2


@given(
    st.lists(
        st.tuples(
            st.lists(st.floats(1e-12, 1), min_size=1, max_size=5), st.integers(0, 4)
        ),
        max_size=200,
    )
)
def test_the_coder_pays_minus_log_price(bets):
    message = [
        (np.array(weights) / sum(weights), at % len(weights)) for weights, at in bets
    ]
    encoder = Encoder()
    for prices, symbol in message:
        encoder.encode(prices, symbol)
    data = encoder.finish()
    decoder = Decoder(data)
    assert [decoder.decode(prices) for prices, _ in message] == [
        symbol for _, symbol in message
    ]
    assert (
        len(data)
        <= sum(-math.log2(prices[symbol]) for prices, symbol in message) / 8 + 1.1
    )
