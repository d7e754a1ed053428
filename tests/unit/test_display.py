"""What a notebook shows: pictures, short reprs, tables and progress bars."""

import json
import math
import re
import sys
from dataclasses import asdict
from html.parser import HTMLParser

import pytest
from pytest import approx

import agora
from agora import AgoraError, Market, Run, Settings
from agora.display.notebook import odds_table
from agora.display.table import quoted_table
from agora.pond import finish, studying
from agora.proof import prove
from agora.run import PageReport

MARKUP = "<script>alert(1)</script>"
ALICE = agora.corpus("alice")


class Parsed(HTMLParser):
    def __init__(self, record):
        super().__init__()
        self.tags, self.classes, self.text = set(), set(), ""
        self.css, _, self.markup = record._repr_html_().partition("</style>")
        self.css = re.sub(r"(?s)/\*.*?\*/", "", self.css.partition("<style>")[2])
        self.feed(self.markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.classes.update(dict(attrs).get("class", "").split())

    def handle_data(self, data):
        self.text += data

    def heights(self):
        """How far down its box each point of the curve is, in percent."""
        points = re.search(r'points="(.*?)"', self.markup)[1]
        return [float(point.split(",")[1]) for point in points.split()]

    def levels(self):
        found = re.findall(r'class="level \w+" style="top:(.*?)%">(.*?)<', self.markup)
        return {text: float(top) for top, text in found}


def after_said(page):
    return {"the": 0.5, "alice": 0.3} if page[-1:] == ["said"] else {}


@pytest.fixture(scope="module", params=["classic", "reformed"])
def run(request):
    run = Run(ALICE[-24_000:], rules=request.param, bettors=[after_said], record=True)
    run.finish()
    return run


@pytest.fixture(scope="module")
def study():
    return finish(studying(ALICE[:3000], ALICE[3000:3200], longest_order=5))


def pictured(run):
    market, result = run.market, run.finish()
    return [
        result,
        result.accounts[0],
        market.odds("said"),
        market.explain("said", "the"),
        market.tree(),
        market.price(ALICE[:20_000]),
        run.readings[-1].settlements,
    ]


@pytest.mark.parametrize("rules", ["classic", "reformed"])
def test_records_show_their_numbers_and_their_words_stay_text(rules):
    market = Market(rules=rules, bettors={MARKUP: lambda page: {MARKUP: 0.9}})
    for _ in range(3):
        market.read(["the", MARKUP, "ran", "."] * 3)
    settled, priced = market.settle(["the", MARKUP]), market.price(["the", MARKUP])
    records = [settled[-1], market.tree(), priced, settled, market.odds(["the"])]
    records += market.accounts(["the", MARKUP, "ran"])
    shown = list(map(Parsed, records))
    assert all(MARKUP in each.text and "script" not in each.tags for each in shown)
    assert f"{settled[-1].cost:.2f} bits" in shown[0].text
    assert f"{market.tree().trades} trades" in shown[1].text
    assert f"{priced.bits_per_word:.2f} bits a word" in shown[2].text


def test_each_picture_brings_its_own_styles_and_styles_nothing_else(run):
    drawn = set()
    for shown in map(Parsed, pictured(run)):
        for picture in shown.classes & {"curve", "betting", "family-tree", "passage"}:
            drawn.add(picture)
            assert f".agora .{picture} " in shown.css
        unbracketed = re.sub(r":is\((?:[^()]|\([^()]*\))*\)", "", shown.css)
        for selectors in re.findall(r"([^{}]+)\{", unbracketed):
            if not selectors.strip().startswith("@media"):
                assert all(".agora" in each for each in selectors.split(","))
    assert len(drawn) == 4


def test_a_result_draws_each_sitting_and_deflate_on_one_scale(run):
    result = run.finish()
    shown, deflate = Parsed(result), result.deflate_bits_per_word
    levels = shown.levels()
    (a, top_a), (b, top_b) = list(levels.items())[:2]
    slope = (float(b) - float(a)) / (top_b - top_a)
    pages = zip(shown.heights(), result.curve, strict=True)
    tops = [
        *(top for top, point in pages if point.exam_sat),
        levels[f"deflate {deflate:.1f}"],
    ]
    assert [float(a) + slope * (top - top_a) for top in tops] == approx(
        [*(bits for _, bits in result.curve.sittings()), deflate], abs=0.1
    )


def test_an_account_draws_its_stakes_by_powers_of_ten_and_quotes_its_bets(run):
    (account,) = run.finish().accounts
    shown = Parsed(account)
    one, tenth = shown.levels()["1"], shown.levels()["0.1"]
    assert [(top - one) / (one - tenth) for top in shown.heights()] == approx(
        [math.log10(stake) for _, stake in account.stakes], abs=0.02
    )
    assert account.best and account.worst
    for bet in account.best + account.worst:
        assert f"{abs(bet.bits_saved):.2f}" in shown.text
        assert agora.join([bet.context[-1], bet.word]) in shown.text


def test_odds_are_drawn_as_the_table_that_the_essay_would_draw(run):
    odds = run.market.odds("said")
    table, whole = odds_table(odds), quoted_table(run.market.quote("said"), ["said"])
    assert "guest" in [column.kind for column in table.columns]
    for ours, essays in zip(table.columns, whole.columns, strict=True):
        assert (ours.kind, ours.context) == (essays.kind, essays.context)
        assert ours.share == approx(essays.share)
    for word, price in table.prices.items():
        area = sum(each.share * each.cells[word].belief for each in table.columns)
        assert area == approx(price, rel=1e-5)


def test_records_with_next_to_nothing_in_them_are_still_shown():
    market = Market(bettors=[after_said])
    assert "a new word" in Parsed(market.odds()).text
    assert "0 tables" in Parsed(market.accounts()[0]).text
    assert "0 words" in Parsed(market.settle("")).text
    assert len(Parsed(Run("a b c. " * 300).finish()).heights()) == 1


def test_every_repr_is_one_short_line(run, study):
    result, reading, quote = run.finish(), run.readings[-1], run.market.quote("said")
    long = "x" * 500
    records = [
        *pictured(run),
        *(run, run.book, run.settings, reading, reading.choice, quote, quote.seats[0]),
        *(result.curve, result.curve[0], result.accounts[0].best[0]),
        *(run.market.odds().candidates[0], reading.settlements[9].bets[0]),
        run.market.explain([long] * 9, long),
        Market().sleep(),
        prove(Run(ALICE[:5000])),
        *(study, study.pond, study.test, study.blend_curve(), study.shared_suffixes),
        study.step(5).prediction,
    ]
    for record in records:
        assert re.fullmatch(rf"<?{type(record).__name__}.{{2,130}}", repr(record))
    assert f"{result.bits_per_word:.2f} bits a word" in repr(result)
    assert repr(Settings(theta=6)) == "Settings(theta=6.0)"


def test_tables_become_data_frames(run, study):
    result, market = run.finish(), run.market
    others = [run, result.curve, market.quote(), study, study.blend_curve()]
    for record in [*pictured(run), *others, study.step(5).prediction]:
        rows = json.loads(json.dumps(record.rows()))  # so the values are plain
        frame = record.to_pandas()
        assert (len(frame), list(frame)) == (len(rows), list(rows[0]))
    exams = result.to_pandas().exam_bits_per_word.tolist()
    assert exams == [point.exam_bits_per_word for point in result.curve]
    priced = market.price("said the queen")
    assert priced.to_pandas().bits.sum() == approx(priced.bits)
    prices = market.quote("said").to_pandas().set_index("word").price
    assert prices["the"] == approx(market.explain("said", "the").price, rel=1e-5)
    assert study.to_pandas().pond.mean() == approx(study.test.pond.mean())


def test_a_curve_is_still_a_tuple_of_reports(run):
    result = run.finish()
    assert result.curve == tuple(run.curve)
    assert {type(point) for point in result.curve} == {PageReport}
    assert json.loads(json.dumps(asdict(result)))["curve"] == result.rows()


def test_without_pandas_there_are_rows_and_a_clear_message(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    priced = Market().price("a")
    assert priced.rows() == [{"word": "a", "bits": priced.bits, "new": True}]
    with pytest.raises(AgoraError, match="pip install pandas"):
        priced.to_pandas()


@pytest.mark.parametrize(
    ("call", "stage"),
    [
        (lambda **k: Run(ALICE[:9000]).finish(**k).exam_bits, "Reading"),
        (lambda **k: Market().read(ALICE[:9000], **k).bits, "Reading"),
        (lambda **k: prove(Run(ALICE[:5000]), **k).data, "Proof: decoding"),
        (lambda **k: finish(studying(ALICE[:900], "a cat"), **k).rows(), "Filing"),
    ],
)
def test_long_calls_draw_a_bar_only_when_asked(call, stage, capsys, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    quiet = call()
    assert capsys.readouterr() == ("", "")
    assert call(progress=True) == quiet
    out, err = capsys.readouterr()
    lines = [line for line in re.split(r"[\r\n]", err) if "%" in line]
    assert not out and stage in err and len(lines) > 2 and "100%" in lines[-1]
    # Jupyter overwrites a line without erasing it, so a shorter one would leave scraps.
    assert len(set(map(len, lines[1:]))) == 1
