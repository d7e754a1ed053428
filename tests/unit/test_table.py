"""The table's pictures against the library's numbers, and the figures that use them."""

import re
from xml.etree import ElementTree

import pytest
from pytest import approx

import agora
from agora import Market
from agora.core.progress import finish
from agora.display.halvings import SIDE, halvings
from agora.display.settle_picture import settle_picture
from agora.display.table import play, quoted_table, settled_table
from agora.display.table_marks import NARROWEST
from agora.display.table_picture import (
    HEIGHT,
    THINNEST,
    WIDTH,
    bet_picture,
    reveal_picture,
)
from agora.display.words import quoted
from agora.pages import cut_pages
from tour.highlights import find_highlights
from visitor import Visit

RULES = pytest.mark.parametrize("rules", ["classic", "reformed"])
PAGES = cut_pages(agora.words(agora.corpus("alice")[:20_000]), 600)


def boxes(picture, look):
    return [
        {name: float(rect.get(name)) for name in ("x", "y", "width", "height")}
        for rect in ElementTree.fromstring(picture).iter("rect")
        if look in rect.get("class", "").split()
    ]


def lit_price(table):
    return sum(c.share * c.cells[table.winner].belief for c in table.columns)


@RULES
def test_the_lit_area_is_the_price(rules):
    market, exact, new = Market(rules=rules), 0, 0
    for page in PAGES[:-2]:
        market.read(page)
    for word in PAGES[-2][:250]:
        table = play(market, word)
        settlement = table.settlement
        assert lit_price(table) == approx(settlement.price, rel=1e-5)
        for shown in (table, settled_table(settlement)):
            lit = boxes(reveal_picture(shown), "lit")
            area = sum(box["width"] * box["height"] for box in lit) / (WIDTH * HEIGHT)
            # Slivers are drawn larger than life, by no more than these.
            thin = sum(bet.share * WIDTH < NARROWEST for bet in settlement.bets)
            flat = any(0 < bet.belief * HEIGHT < THINNEST for bet in settlement.bets)
            slack = thin * NARROWEST / WIDTH + flat * THINNEST / HEIGHT
            assert area == approx(settlement.price, abs=slack + 2e-4)
        exact += not slack
        new += settlement.new
        assert sum(column.share for column in table.after) == approx(1)
    assert exact and new


@RULES
def test_a_column_is_sorted_by_its_own_beliefs(rules):
    market = Market(rules=rules)
    market.read(agora.corpus("alice")[:20_000])
    quote = market.quote("said the")
    table = quoted_table(quote, ["said", "the"])
    seats = {(seat.kind, seat.context): seat for seat in quote.seats}
    for column in table.columns:
        beliefs = seats[column.kind, column.context].beliefs
        assert column.cells.keys() >= table.prices.keys()
        for word, cell in column.cells.items():
            assert cell.belief == beliefs[quote.words.index(word)]
            above = beliefs[beliefs > cell.belief].sum()
            level = beliefs[beliefs >= cell.belief].sum() - cell.belief
            assert above - 1e-5 <= cell.above <= level + 1e-5


@pytest.mark.parametrize("price", [1, 0.5, 0.37, 2**-5, 1e-4])
def test_halvings_leave_the_price(price):
    (left,) = boxes(halvings(price), "left")
    assert left["width"] * left["height"] / SIDE**2 == approx(price, rel=0.02)


def test_a_word_of_five_bits_takes_five_halvings():
    assert len(boxes(halvings(2**-5), "half")) == 5


@RULES
@pytest.mark.parametrize(
    "text", ["学而时习之，学而时", "שלום לך שלום לך שלום", "a <b> a <b> a " + "x" * 60]
)
def test_hard_words_stay_text_and_inside_the_picture(rules, text):
    market = Market(rules=rules)
    for word in agora.words(text):
        table = play(market, word)
        for draw in (bet_picture, reveal_picture, settle_picture):
            drawn = draw(table)
            assert "<b>" not in drawn and "nan" not in drawn
            for box in boxes(drawn, "lit") + boxes(drawn, "rest"):
                assert 0 <= box["x"] <= box["x"] + box["width"] <= WIDTH + 0.02
    assert ("mirrored" in drawn) == text.startswith("ש")


@RULES
def test_any_past_word_shows_the_beliefs_of_its_time(rules):
    """Sleeps count too, whether they fell due or the reader asked for them."""
    visit = Visit(f"corpus=alice&rules={rules}&sleep_every=1000")
    session, figure = visit.tour.shared.session, visit.tour.figures["table"]
    run, then = session.run, {}
    for words, slept in [(700, 0), (30, 1), (5, 0), (700, 1), (9, 0), (700, 0), (3, 0)]:
        run.step(words)
        if slept:
            session.sleep()
        if reading := run.reading:
            context = reading.words[: len(reading.costs)]
            moment = len(run.readings) - 1, len(context)
            then[moment] = quoted_table(run.market.quote(context), context)
    run.step()
    assert len(then) == 4
    for moment in [*reversed(then), *then]:
        visit.do("table.reading", str(moment[0])).do("table.word", str(moment[1] + 1))
        table = figure.history.tables[moment]
        settlement = run.readings[moment[0]].settlements[moment[1]]
        assert lit_price(table) == approx(settlement.price, rel=1e-5)
        assert reveal_picture(table) in visit.figures["table"]
        for shown, true in zip(table.columns, then[moment].columns, strict=True):
            assert (shown.ranked, shown.share) == (true.ranked, approx(true.share))


def test_the_table_follows_the_run_until_a_word_is_chosen():
    visit = Visit("corpus=alice")
    assert "The market is empty" in visit.figures["table"]
    for action in ("step", "word", "reading", "light", "arrow"):
        visit.do(f"table.{action}", "1")

    def current():
        return re.search(r"Word (\d+) of", visit.figures["table"])[1]

    assert (visit.do("controls.word").do("controls.word") and current()) == "2"
    assert (visit.do("table.arrow", "back").do("controls.word") and current()) == "1"
    link = visit.tour.figures["table"].linked()
    assert link == {"reading": "0", "word": "1", "phase": "reveal"}
    assert (visit.do("table.follow") and current()) == "3"


def test_the_odds_begin_with_a_phrase_of_the_book():
    visit = Visit("corpus=hugo").do("controls.page")
    figure = visit.tour.figures["odds"]
    assert figure.phrase in agora.join(agora.words(agora.corpus("hugo")))
    likeliest = figure.market.odds(figure.phrase).candidates[0].word
    assert quoted(likeliest) in visit.figures["odds"]
    assert "<svg" in visit.do("odds.phrase", "").figures["odds"]


def test_the_game_shows_the_markets_column_only_once_the_word_is_out():
    visit = Visit("corpus=alice").do("controls.page").do("game.chips", "4:12")
    assert "face down" in visit.figures["game"]
    assert 'class="lit"' not in visit.figures["game"]
    (outcome,) = visit.do("game.reveal").tour.figures["game"].outcomes
    svg = re.search("<svg.*</svg>", visit.figures["game"])[0]
    yours, its = (box["height"] for box in boxes(svg, "lit"))
    assert its / yours == approx(2 ** (outcome.reader_bits - outcome.market_bits), 0.01)


@RULES
def test_the_openings_numbers_are_a_real_runs(rules):
    run = agora.Run([word for page in PAGES for word in page], rules=rules)
    found, result = finish(find_highlights(run.book.pages, run.settings)), run.finish()
    sat = [at for at, point in enumerate(result.curve) if point.exam_sat]
    assert len(found.curve) == len(result.curve)
    assert [found.curve[at] for at in sat] == approx(
        [b for _, b in result.curve.sittings()]
    )
    assert found.deflate == approx(result.deflate_bits_per_word)
    assert found.passages
    for passage in found.passages:
        costs = [table.settlement.cost for table in passage.tables]
        assert costs == approx(passage.costs[-len(costs) :], rel=1e-5)
        for table in passage.tables:
            assert lit_price(table) == approx(table.settlement.price, rel=1e-5)


def test_the_opening_follows_the_book_and_holds_a_word():
    visit = Visit("corpus=alice")
    assert "A new crowd is reading" in visit.figures["opening"]
    playing = visit.send({"visible": ["opening"]}).figures["opening"]
    assert playing.count('class="turn"') == 12 and "Alice" in playing
    assert visit.do("controls.page").do("controls.reset").figures["opening"] == playing
    assert visit.do("opening.hold", "13").figures["opening"].count('class="turn"') == 1
    assert visit.do("opening.arrow", "back").tour.figures["opening"].held == 12
    assert "playing" in visit.do("opening.pause").figures["opening"]
    assert "Alice" not in visit.do("controls.corpus", "mars").figures["opening"]
