"""The coder, the family tree and the map of roles, against the library's numbers."""

import asyncio
import base64
import random
from collections import Counter
from copy import deepcopy
from fractions import Fraction
from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx

import agora
from agora.coding.digits import certain_digits, sufficient_digits
from agora.core.progress import finish
from agora.display import islands, trees, zooms
from agora.display.atlas import role_map
from agora.display.embedding import squared_distances
from agora.display.messages import receive, send
from agora.exam import deflate_bits
from tour.book_examples import commonest_words
from tour.tour import Tour

ODD_TEXTS = [
    "",
    "   ",
    "?",
    "zebra",
    "a" * 60,
    "船は朝に出ました。",
    "שלום עולם",
    "<script>alert(1)</script>",
    "the " * 75,
]


class Essay:
    """The tour on a short book, driven as the page drives it."""

    def __init__(self, rules="classic", words=9000):
        self.tour = Tour({"scores": {}, "bills": {}}, self.deflate)
        self.tour.open(f"corpus=alice&rules={rules}")
        self.session = self.tour.shared.session
        self.market = self.session.market
        self.read_to(words)

    async def deflate(self, data):
        return deflate_bits(data)

    def read_to(self, words):
        while self.market.words_read < words:
            self.session.run.step()

    def do(self, action, value=""):
        figure = self.tour.figures[action.partition(".")[0]]
        asyncio.run(self.tour.respond({"do": action, "value": value}))
        while figure.job:
            asyncio.run(self.tour.respond({}))
        return self.view(figure.name)

    def view(self, name):
        return parsed(self.tour.view(self.tour.figures[name]))

    def linked(self, name):
        return self.tour.figures[name].linked()


def parsed(markup):
    closed = "".join(
        part.replace(">", "/>", 1) if at else part
        for at, part in enumerate(markup.split("<input"))
        for part in ["<input" * bool(at) + part]
    )
    return ElementTree.fromstring(f"<div>{closed}</div>")


def having(root, look):
    return [each for each in root.iter() if look in each.get("class", "").split()]


def text(element):
    return "".join(element.itertext())


def decoded(view):
    return text(view.find(".//*[@data-testid='decoded']"))


@pytest.fixture(scope="module", params=["classic", "reformed"])
def essay(request):
    return Essay(request.param)


# The coder


def test_digits_against_a_search_of_every_string():
    chance = random.Random(0)
    strings = [f"{n:b}"[1:] for n in range(1, 512)]
    cells = {
        s: (Fraction(int(s or "0", 2), 2 ** len(s)), 2 ** -len(s)) for s in strings
    }
    for _ in range(40):
        low, high = (Fraction(n, 48) for n in sorted(chance.sample(range(49), 2)))
        inside = [s for s, (a, w) in cells.items() if low <= a and a + w <= high]
        around = [s for s, (a, w) in cells.items() if a <= low and high <= a + w]
        assert sufficient_digits(low, high) == inside[0]
        assert certain_digits(low, high) == around[-1]


@pytest.mark.parametrize("layout", [zooms.WIDE, zooms.NARROW])
def test_a_funnel_is_as_tall_as_its_word_is_dear(essay, layout):
    words = agora.words("said the mock zebra, alice")
    costs = essay.market.price(words).costs
    message = send(essay.market, words)
    assert costs.sum() <= len(message.digits) < costs.sum() + 2
    drawn = parsed(zooms.zoom_picture(message, layout))
    outlines = [
        np.array([point.split(",") for point in each.get("points").split()], float)
        for each in drawn.iter("polygon")
    ]
    heights = np.array([outline[:, 1].max() for outline in outlines])
    bit = heights.sum() / costs.sum()
    assert heights == approx(costs * bit, abs=0.1)
    slices = [each[0] for each in having(drawn, "chosen")]
    for outline, cost, chosen in zip(outlines, costs, slices, strict=False):
        left, right = np.split(outline, 2)
        widths = right[::-1, 0] - left[:, 0]
        doubled = layout.span * 2 ** (left[:, 1] / bit - cost)
        assert widths == approx(doubled, rel=0.03, abs=0.2)
        assert float(chosen.get("x")) == approx(left[0, 0], abs=0.1)
        width = max(layout.span * 2**-cost, 2)
        assert float(chosen.get("width")) == approx(width, abs=0.01)


def test_every_flip_ends_and_spares_the_words_before_it(essay):
    words = agora.words("said the zebra")
    message = send(essay.market, words)
    second, changed = deepcopy(essay.market), 0
    assert finish(receive(second, message.digits, 3)) == words
    for at, digit in enumerate(message.digits):
        flipped = message.digits[:at] + "10"[int(digit)] + message.digits[at + 1 :]
        read = finish(receive(second, flipped, 3))
        safe = sum(at > len(send(second, words[:n]).digits) + 6 for n in (1, 2))
        assert read[:safe] == words[:safe]
        changed += read != words
    assert changed >= len(message.digits) - 1


@pytest.mark.parametrize("digits", ["0" * 40, "1" * 40])
def test_digits_that_would_spell_for_ever_run_out(essay, digits):
    assert len("".join(finish(receive(essay.market, digits, 3)))) < 300


@pytest.mark.parametrize("message", ODD_TEXTS)
def test_any_message_comes_back(essay, message):
    view = essay.do("coder.message", message)
    assert decoded(view) == agora.join(agora.words(message))
    assert not list(view.iter("script"))
    assert essay.linked("coder") == {}
    if message.strip():
        assert decoded(essay.do("coder.flip", "1")) != decoded(view)


@pytest.mark.parametrize("rules", ["classic", "reformed"])
def test_the_coder_follows_the_market_from_empty(rules):
    essay = Essay(rules, words=0)
    empty = essay.do("coder.message", "said the king")
    for digit in range(1, 12):
        assert decoded(essay.do("coder.flip", str(digit))) != "said the king"
    essay.read_to(3000)
    later = essay.do("coder.flip", "0")
    assert decoded(empty) == decoded(later) == "said the king"
    sent = [len(having(view, "sent-digits")[0]) for view in (empty, later)]
    assert sent[0] > sent[1] == approx(essay.market.price("said the king").bits, abs=2)
    assert decoded(essay.do("coder.choose", "2 queen")) == "said the queen"


# The family tree


def traders(view):
    """Each trader of the wide drawing, by its context."""
    return {
        tuple(each.get("data-value").split()): each
        for each in having(having(view, "wide-form")[0], "member")
    }


def test_a_branch_is_as_wide_as_its_trades(essay):
    tree = essay.market.tree("the", depth=2, width=4)
    drawn = parsed(trees.TreeDrawing(tree).svg())
    trunk = float(having(drawn, "holds")[0].get("height"))
    widths = [
        float(path.get("d").split("v")[1].split("C")[0])
        for path in having(drawn, "streams")[0]
    ]
    children = [each for parent in (tree, *tree.children) for each in parent.children]
    expected = [trunk * child.trades / tree.trades for child in children]
    assert widths == approx(expected, abs=0.01)
    columns = {}
    for box in (each for each in having(drawn, "target")):
        x, y, width, height = (float(box.get(k)) for k in ("x", "y", "width", "height"))
        columns.setdefault(round((x + width) / 50), []).append((y, y + height))
    for boxes in columns.values():
        assert all(a[1] <= b[0] + 0.6 for a, b in pairwise(sorted(boxes)))


def test_branches_are_searched_opened_and_closed(essay):
    before = traders(essay.do("tree.search", "The"))
    assert next(iter(before)) == ("the",)
    more = traders(essay.do("tree.more", "the"))
    assert sum(len(c) == 2 for c in more) == sum(len(c) == 2 for c in before) + 6
    essay.do("tree.pick", "the")
    assert list(traders(essay.do("tree.pick", "the"))) == [("the",)]
    assert essay.linked("tree") == {}
    assert "No trader has the context" in text(essay.do("tree.search", "xyzzy the"))


@pytest.mark.parametrize("rules", ["classic", "reformed"])
def test_sleep_withers_the_tree_in_place(rules):
    essay = Essay(rules, words=4000)
    awake = traders(essay.do("tree.root", "the"))
    asleep = traders(essay.do("tree.sleep"))
    assert essay.linked("tree") == {"root": "the"}
    places = [
        {context: having(each, "word")[0].attrib for context, each in drawn.items()}
        for drawn in (awake, asleep)
    ]
    assert places[0] == places[1]
    gone = {context for context, each in asleep.items() if having(each, "gone")}
    assert gone == {context for context in awake if not essay.market.tree(context)}
    assert gone
    essay.read_to(5000)
    assert not having(essay.view("tree"), "gone")


def test_most_traders_never_trade_again_even_in_the_most_repetitive_book():
    market = agora.Market(analyst=False)
    market.read(agora.corpus("bible")[:60_000])
    trades = []

    def visit(tree):
        trades.append(tree.trades)
        for child in tree.children:
            visit(child)

    visit(market.tree(depth=5, width=10**6))
    assert trades.count(1) > len(trades) / 2


# The analyst


def neighbours_kept(chart):
    true = np.argsort(-chart.cosines)[:, 1:6]
    drawn = squared_distances(chart.places).argsort()[:, 1:6]
    return np.mean([len({*a} & {*b}) / 5 for a, b in zip(true, drawn, strict=True)])


def test_a_map_moved_page_by_page_is_as_true_as_a_new_one():
    essay, chart = Essay(words=1), None
    words = commonest_words(essay.session.open_pages, 120)
    while essay.market.words_read < 15_000:
        essay.session.run.step()
        earlier, chart = chart, role_map(essay.market, words, chart)
    assert (
        neighbours_kept(chart) > neighbours_kept(role_map(essay.market, words)) - 0.05
    )
    assert neighbours_kept(chart) > 0.5
    assert earlier.words == chart.words
    assert np.abs(chart.places - earlier.places).mean() < 0.2 * chart.places.std()


@pytest.mark.parametrize("layout", [islands.WIDE, islands.NARROW])
def test_no_word_covers_another_or_leaves_the_map(essay, layout):
    chart = role_map(essay.market, commonest_words(essay.session.open_pages, 120))
    drawing = islands.MapDrawing(chart, layout, ("a" * 60, 0))
    places, halves = drawing.places, drawing.sizes / 2
    assert (places >= halves).all()
    assert (places + halves <= [layout.width, layout.height]).all()
    for a, b in combinations(range(len(places)), 2):
        assert (halves[a] + halves[b] - np.abs(places[a] - places[b])).min() < 3


def test_the_map_opens_on_a_word_whose_neighbours_are_on_it(essay):
    view = essay.do("roles.retry", "")
    on_map = {text(word) for word in having(view, "placed")}
    assert sum(text(row[0]) in on_map for row in view.find(".//tbody")) >= 7


def test_a_tapped_word_shows_its_true_cosines(essay):
    view = essay.do("roles.pick", "she")
    rows = [(text(row[0]), float(text(row[2]))) for row in view.find(".//tbody")]
    assert rows == [(w, approx(c, abs=0.005)) for w, c in essay.market.similar("she")]
    assert essay.linked("roles") == {"pick": "she"}
    assert "has not met" in text(essay.do("roles.word", "xyzzy"))
    assert essay.linked("roles") == {}


@pytest.mark.parametrize("pair", ["zebra ,", "said the", "the said"])
def test_word_order_counts_only_what_was_read(essay, pair):
    run, (other, word) = essay.session.run, pair.split()
    seen = Counter(two for p in run.curve for two in pairwise(run.pages[p.page]))
    rows = essay.do("order.pair", pair).find(".//tbody")
    assert int(text(rows[1][3])) == seen[other, word]
    assert int(text(rows[2][3])) == seen[word, other]
    if other == "zebra":
        assert {text(row[1]) for row in rows} == {"no more than chance"}


@pytest.mark.parametrize("action", ["tree.search", "roles.word", "order.pair"])
def test_odd_searches_stay_text(essay, action):
    for odd in ODD_TEXTS:
        view = essay.do(action, odd)
        assert view.find(".//input").get("value") == odd
        assert not list(view.iter("script"))


@pytest.mark.parametrize("book", ["?! " * 900, "ha " * 900, "船は朝に出ました。" * 200])
@pytest.mark.parametrize("rules", ["classic", "reformed"])
def test_odd_books_are_drawn(book, rules):
    essay = Essay(rules, words=0)
    file = {"name": "odd.txt", "content": base64.b64encode(book.encode()).decode()}
    asyncio.run(essay.tour.respond({"do": "own.file", "value": file}))
    essay.tour.shared.session.run.finish()
    view = essay.do("coder.reverse")
    assert decoded(view) == view.find(".//input").get("value")
    assert set(decoded(view)) <= set(book)
    assert having(essay.do("tree.sleep"), "member")
    assert having(essay.do("roles.arrow", "forward"), "placed")
    assert essay.linked("tree") == essay.linked("roles") == {}
