"""A seeded random walk over every control that the page offers.

The controls are found in the HTML, so a new figure is walked without a change here. Any
failure in a figure is raised, and fails the walk.
"""

import random
from collections import Counter
from html.parser import HTMLParser
from itertools import count
from types import SimpleNamespace

import pytest

import agora
from builder import ROOT
from visitor import Visit

BOOKS = {
    "english": agora.corpus("alice")[:6_000],
    "russian": "Паром ушёл на рассвете, и мы остались. Никто не пришёл! " * 110,
    "chinese": "船は朝に出ました。天地玄黄，宇宙洪荒。" * 70,
    "hebrew": "שלום עולם, מה שלומך היום? مرحبا بالعالم. " * 130,
    "one word": "a " * 1300,
    "numbers": " ".join(str(number**2) for number in range(1300)),
    "punctuation": "… ! ? — ( ) " * 220,
    "long words": ("x" * 60 + " y" + "z" * 70 + " 👩‍👩‍👧 .\n") * 310,
}
TEXTS = [
    "",
    " ",
    "act 1",
    "the",
    "the white rabbit",
    "паром ушёл",
    "天地",
    "שלום \u202e",
    "👩‍👩‍👧",
    "\u0301",
    "\u00ad",
    "…",
    "-1",
    "nan",
    "1e999",
    "<b>&amp;</b> =1+1",
    "w" * 300,
    "a b " * 75,
]
# These would only swap the short book for a long one, which makes the walk slow.
SLOW = {"controls.corpus", "kept.forget"}
STEPS = 100


class Controls(HTMLParser):
    """For each action in some HTML, the values that a reader could send with it."""

    def __init__(self, markup, chance):
        super().__init__()
        self.found, self._chance, self._options, self._form = {}, chance, [], None
        self._fields = {}
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self._form, self._fields = given.get("data-do"), {}
        elif tag == "option":
            self._options.append(given["value"])
        elif "disabled" not in given:
            values = self._values(tag, given)
            if action := given.get("data-do"):
                self.found.setdefault(action, []).append(values)
            elif "name" in given:
                self._fields[given["name"]] = values

    def handle_endtag(self, tag):
        if tag == "form" and self._form:
            fields = {n: self._chance.choice(v) for n, v in self._fields.items()}
            few = {n: v for n, v in fields.items() if self._chance.random() < 0.3}
            self.found[self._form] = [[few]]

    def _values(self, tag, given):
        kind, prefix = given.get("type"), given.get("data-prefix") or ""
        if tag == "select":
            self._options = []  # its options are yet to come
            return self._options
        if kind in ("checkbox", "radio"):
            values = ["on", "off"] if kind == "checkbox" else [given["value"]]
        elif kind in ("range", "number"):
            low, high = given.get("min", "0"), given.get("max", "9")
            step = float(given.get("step", "1").replace("any", "0.1"))
            notches = int((float(high) - float(low)) / step)
            between = float(low) + step * self._chance.randint(0, max(notches, 0))
            values = [low, high, *[f"{between:.12g}"] * 2]
            values += ["", "-3", "0.5", "1e30"] * (kind == "number")
        elif tag in ("input", "textarea") or "data-from" in given:
            values = TEXTS
        else:
            values = [given.get("data-value") or ""]
        return [prefix + value for value in values]


def offered(visit, chance):
    prose = (path.read_text("utf-8") for path in sorted(ROOT.glob("essay/*.html")))
    found = Controls("".join([*prose, *visit.figures.values()]), chance).found
    for name, figure in visit.tour.figures.items():
        if figure.shareable:
            found[f"{name}.share"] = [[""]]
            found[f"{name}.arrow"] = [["back", "forward"]]
    return {action: found[action] for action in sorted(found.keys() - SLOW)}


@pytest.fixture(autouse=True)
def steady_clock(monkeypatch):
    """Work is sliced by the clock, so a real one would make each walk different."""
    clock = SimpleNamespace(monotonic=count(step=0.004).__next__)
    for module in "job", "player", "tour":
        monkeypatch.setattr(f"tour.{module}.time", clock)


@pytest.mark.parametrize(("seed", "book"), list(enumerate(BOOKS)))
def test_no_order_of_clicks_fails_a_figure_or_loses_the_place(seed, book):
    chance, used = random.Random(seed), Counter()
    visit = Visit("rules=reformed" * (seed % 2)).do("own.book", BOOKS[book])
    assert visit.session.plan.book, visit.notices
    visit.do("controls.speed", "max")
    names = list(visit.tour.figures)
    for step in range(STEPS):
        if step % 30 == 10:
            visit.send({"do": "controls.finish"}, turns=60)
        controls = offered(visit, chance)
        # Actions that have not been tried yet come first.
        action = min(controls, key=lambda each: used[each] + 1.5 * chance.random())
        used[action] += 1
        value = chance.choice(chance.choice(controls[action]))
        print(action, repr(value)[:60])  # shown if the walk fails
        request = {"do": action, "value": value, "visible": chance.sample(names, 2)}
        visit.send(request, turns=chance.choice([1, 2, 6]))
    assert len(used) > 50
    if visit.reply["state"] == "reading":
        visit.do("controls.word")
    again = visit.send({}).reloaded()
    assert again.notices == []
    assert again.reply["query"] == visit.reply["query"]
    assert again.reply["place"] == visit.reply["place"]
    # Where the exam was sat on the way depends on the speed, and on where it paused.
    ours, theirs = (
        [(p.page, p.words_read, p.page_bits_per_word, p.traders) for p in run.curve]
        for run in (again.session.run, visit.session.run)
    )
    assert ours == theirs
    assert again.session.exam_bits == visit.session.exam_bits
    assert again.session.run.exam.sit() == visit.session.run.exam.sit()
