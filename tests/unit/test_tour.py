"""The tour without a browser: links, stored places, failures and first visits."""

import base64
import json
import re
from html import unescape
from pathlib import Path

import pytest
from pytest import approx

import agora
from agora import saved
from agora.reforms import REFORMS
from tour.link import Link, parse
from tour.steps.book import PageMap
from tour.steps.exam import opponents
from visitor import Visit

STORED = Path(__file__).parents[1] / "data/browser-v1.json"
BOOK = agora.corpus("alice")[:12_000]
SWITCH = next(each.setting for each in REFORMS if each.setting != "analyst")


def file(name, content):
    return {"name": name, "content": base64.b64encode(content).decode()}


def text_of(markup):
    return unescape(re.sub(r"<[^>]+>", "", markup))


@pytest.mark.parametrize(
    "link",
    [
        Link(),
        Link("hugo", agora.Settings(rules="reformed", analyst=False, eta=0.25), 5),
        Link(settings=agora.Settings(sleep_every=700)),
        Link(settings=agora.Settings(sleep_every=700, sleep_schedule="fixed")),
        Link(events=((5, "sleep"), (9, "again")), words_read=0, alone="book"),
        Link(actions=(("odds.phrase", "a & b=c, d"), ("odds.phrase", ""))),
    ],
)
def test_a_link_gives_back_its_run(link):
    assert parse(link.query() + "&utm_source=x" * bool(link.query())) == (link, [])


@pytest.mark.parametrize(
    "query",
    [
        "corpus=../x",
        "theta=nan",
        "noise=-1",
        "noise=99",
        "page_words=20",
        "sleep_every=1",
        "%",
        "then=sleep-x",
        "read=-1",
    ],
)
def test_a_mangled_link_gives_defaults(query):
    link, mangled = parse(query)
    assert (link, len(mangled)) == (Link(), 1)


def test_a_link_that_names_no_schedule_sleeps_as_it_always_did():
    assert parse("sleep_every=5000")[0].settings.sleep_schedule == "fixed"
    assert parse("sleep_every=1")[0].settings.sleep_schedule == "doubling"


def test_a_retired_switch_is_named():
    link, (notice,) = parse("rules=reformed&crystal_ball=off")
    assert link.settings.rules == "reformed"
    assert "no switch called crystal_ball" in notice


def test_what_version_1_stored_opens_whole():
    stored = json.loads(STORED.read_bytes())
    visit = Visit(
        stored["query"], {stored["query"]: stored["place"]}, stored["keepsakes"]
    )
    assert visit.notices == []
    pin, place = stored["place"].pop("pin"), stored["place"]
    assert visit.reply["place"] == place | {"version": 2, "came_from": None}
    assert vars(visit.tour.shared.pin) == pin
    assert visit.reloaded().reply["place"] == visit.reply["place"]
    assert visit.session.exam_bits == approx(stored["exam_bits"])
    assert visit.figures["kept"].count("<li>") == 3


def test_a_version_1_pin_does_not_come_back_once_unpinned():
    stored = json.loads(STORED.read_bytes())
    places = {stored["query"]: stored["place"]}
    visit = Visit(stored["query"], places, stored["keepsakes"]).do("exam.unpin")
    assert Visit(stored["query"], places, visit.stored).tour.shared.pin is None


def test_damaged_records_do_not_stop_the_page():
    places = {"": {"version": 2, "journal": 7}, "noise=1": {"version": 1, "pin": 3}}
    assert Visit("", places, {"x": {"version": 1}}).reply["state"] == "ready"


def test_data_from_a_newer_release_is_left_alone():
    visit = Visit(
        "", {"": {"version": 99}}, {"page-1": {"version": 99, "key": "page-1"}}
    )
    assert "newer release" in visit.notices[0]
    assert (visit.reply["state"], list(visit.stored)) == ("ready", ["page-1"])


def test_the_switches_show_the_rules_of_the_run():
    assert Visit(f"rules=reformed&{SWITCH}=off").tour.figures["reforms"].on == tuple(
        name for name in Visit().tour.figures["reforms"].on if name != SWITCH
    )


def test_an_experiment_runs_flat_out_and_says_why_it_ends():
    visit = Visit().do("own.book", BOOK).do("controls.speed", "word")
    visit.send({"do": "tastes.plant"}, turns=200)
    assert visit.reply["state"] == "done"
    said = visit.do("tastes.choice", "99").figures["tastes"]
    assert "Every page left is noise" in said
    assert "read 0 of the 5 noise pages, and lost 0 real pages" in said


@pytest.fixture
def midway():
    return (
        Visit()
        .do("controls.page")
        .do("own.add", "A page of my own.")
        .slept()
        .do("controls.word")
    )


@pytest.mark.parametrize("books", [["shakespeare"], ["bible", "shakespeare"]])
def test_choosing_a_book_goes_back_to_the_place_in_it(midway, books):
    place, shown = midway.reply["place"], midway.figures["book"]
    for book in books:
        midway.do("controls.corpus", book)
    assert midway.reply["place"] == place
    assert midway.figures["book"].split("<") == shown.split("<")
    assert midway.do("controls.reset").reloaded().reply["place"]["words_read"] == 0


def test_no_figure_shows_the_last_book_while_the_place_is_found(midway):
    midway.do("controls.corpus", "bible").do("controls.page")
    midway.send(
        {
            "do": "controls.corpus",
            "value": "shakespeare",
            "places": [*midway.places.items()],
        },
        turns=1,
    )
    assert midway.reply["state"] == "loading"
    assert "Press Read to begin" in midway.figures["exam"]


@pytest.mark.parametrize(
    "query", ["utm_source=x", "corpus=shakespeare", "theta=lots", "corpus=own"]
)
def test_another_spelling_of_a_link_finds_its_place(midway, query):
    assert (
        Visit(query, midway.places, midway.stored).reply["place"]
        == midway.reply["place"]
    )


def test_a_click_on_a_text_that_has_just_been_removed_is_explained(midway):
    (key,) = midway.stored
    assert (
        "removed"
        in midway.do("controls.reset")
        .do("kept.remove", key)
        .do("own.show", key)
        .notices[-1]
    )


# The address describes the run


def test_a_link_repeats_the_sleeps_and_the_rereading():
    sender = Visit("corpus=alice&order=page").do("controls.page").slept().finished()
    sender.do("controls.speed", "max").do("controls.read")
    assert re.search(r"then=sleep-\d+,again-\d+$", sender.reply["query"])
    receiver = Visit(sender.reply["query"]).finished()
    assert receiver.session.run.curve == sender.session.run.curve
    assert (receiver.reply["query"], receiver.notices) == (sender.reply["query"], [])


def test_a_link_owns_up_to_pages_that_it_cannot_carry(midway):
    receiver = Visit(midway.reply["query"])
    assert "own added pages" in receiver.notices[0]
    assert receiver.reply["query"] == ""


def test_another_readers_link_leaves_my_place_alone(midway):
    other = Visit("then=sleep-40", midway.places, midway.stored)
    assert (other.session.market.words_read, len(other.session.requested_sleeps)) == (
        40,
        1,
    )
    assert other.places == midway.places


def test_a_figures_link_restores_it():
    sender = Visit().do("controls.page").do("controls.word").do("book.page", "9")
    link = sender.do("book.share").for_browser["link"]
    assert link["essay"].endswith("book.page=9#book")
    receiver = Visit(link["alone"])
    assert receiver.figures["book"] == sender.figures["book"]
    assert f"?{receiver.reply['query']}" == link["alone"]
    assert "Look at page 10" in receiver.do("book.arrow", "forward").figures["book"]
    assert receiver.reply["query"] == "figure=book"


@pytest.mark.parametrize("name", ["table", "coder", "tree", "roles", "pond"])
def test_a_pictures_link_restores_it_after_the_arrow_keys(name):
    sender = Visit("corpus=alice&read=1500").send({"visible": [name]})
    start = sender.figures[name]
    sender.do(f"{name}.arrow", "forward").do(f"{name}.arrow", "forward")
    link = sender.do(f"{name}.share").for_browser["link"]["alone"]
    receiver = Visit(link).send({"visible": [name]})
    assert receiver.notices == []
    assert receiver.figures[name] == sender.figures[name] != start


def test_no_figures_link_holds_the_readers_words():
    visit = Visit().do("own.book", "Zorblat quuxes the zorblat. " * 600).finished()
    for name, figure in visit.tour.figures.items():
        if figure.shareable:
            link = str(visit.do(f"{name}.share").for_browser["link"])
            assert not re.search("zorb|quux", link)


@pytest.mark.parametrize(
    "part",
    [
        "kept.forget=here",
        "own.add=x",
        "tree.sleep=",
        "roles.save=",
        "book.nothing=1",
        "figure=nothing",
    ],
)
def test_a_link_can_do_nothing_but_set_a_figure(midway, part):
    visit = Visit(part, midway.places, midway.stored)
    assert "made no sense" in visit.notices[0]
    assert (visit.stored, visit.places) == (midway.stored, midway.places)


# Failures


def broken(*_):
    raise IndexError("broken on purpose")


def broken_job(figure, _):
    figure.start(map(broken, [0]))


@pytest.mark.parametrize(
    ("method", "fault", "request_"),
    [
        ("view", broken, {"do": "book.page", "value": "2"}),
        ("on_page", broken, {"do": "book.page", "value": "2"}),
        ("on_page", broken_job, {"do": "book.page", "value": "2"}),
        ("restart", broken, {"do": "controls.reset"}),
        ("in_sight", broken, {"visible": ["book"]}),
    ],
)
def test_a_failing_figure_says_so_and_the_rest_go_on(
    monkeypatch, method, fault, request_
):
    errors = []
    visit = Visit(report=errors.append).do("controls.word")
    with monkeypatch.context() as patch:
        patch.setattr(PageMap, method, fault)
        visit.send(request_).do("controls.page")
    assert [n for n, view in visit.figures.items() if "figure-error" in view] == [
        "book"
    ]
    assert [type(error) for error in errors] == [IndexError]
    assert len(visit.session.run.curve) == 1
    assert "page-map" in visit.do("book.retry").figures["book"]


def test_by_default_a_failure_is_raised_so_that_a_build_fails(monkeypatch):
    monkeypatch.setattr(PageMap, "view", broken)
    with pytest.raises(IndexError):
        Visit("corpus=alice")


# A first visit shows a recording of a finished run


def test_a_page_added_on_a_first_visit_is_priced_by_the_recorded_market():
    text, run = (
        "Good my lord, the king is here.",
        agora.Run(agora.corpus("shakespeare")),
    )
    run.finish()
    price = run.market.price(text)
    shown = text_of(Visit().do("own.add", text).figures["own"])
    assert f"Before reading it{price.bits / len(price.words):.2f} bits" in shown


def test_looking_at_the_book_keeps_the_recorded_run():
    assert not Visit().do("controls.corpus", "shakespeare").reply["live"]
    assert Visit().do("book.page", "3").reply["state"] == "done"


# The reader's own things


def test_before_and_after_cover_the_whole_text():
    text, visit = (
        agora.corpus("hugo")[:20_000],
        Visit("corpus=alice").do("controls.page"),
    )
    before = visit.session.market.price(text).costs.mean()
    visit.do("own.add", text).send({"visible": ["own"]})
    after = visit.session.market.price(text).costs.mean()
    shown = re.findall(r"([\d.]+) bits a word, over all", visit.figures["own"])
    assert shown == [f"{before:.2f}", f"{after:.2f}"]


def test_a_double_click_does_nothing_twice_but_step():
    def double(action, value="", second=None):
        visit.do(action, value)
        visit.send({"do": action, "value": second or value, "repeat": True})

    visit = Visit("corpus=alice")
    double("controls.word")
    assert visit.session.market.words_read == 2
    double("own.add", "One page.")
    visit.do("own.add", "One page.").do("own.add", "Another page.")
    assert visit.session.run.origins.count("added") == 2
    visit.do("controls.reset")
    double("kept.remove", *visit.stored)  # the second text moves up under the pointer
    assert len(visit.stored) == 1


@pytest.mark.parametrize("action", ["tree.sleep", "sleep.now"])
@pytest.mark.parametrize("turns", [1, 100])
def test_a_sleep_answers_first_and_a_double_click_sleeps_once(action, turns):
    visit = Visit("corpus=alice").do("controls.page").send({"do": action}, turns=1)
    assert "Sleeping…" in visit.figures[action.partition(".")[0]]
    visit.send({}, turns=turns - 1).send({"do": action, "repeat": True})
    assert len(visit.session.requested_sleeps) == 1


def test_the_coder_draws_the_end_of_a_long_message():
    message = "one two three four five six seven eight nine ten"
    visit = Visit("corpus=alice").do("controls.page").do("coder.message", message)
    drawn = visit.figures["coder"]
    assert re.findall(r'class="word large"[^>]*>(\w+)', drawn) == message.split()[2:]
    assert "2 earlier words, not drawn" in drawn
    assert 'data-value="9 the"' in drawn


def test_closing_a_saved_market_goes_back_to_the_place_it_displaced(midway):
    place = midway.reply["place"]
    for market in agora.Market(), agora.Market(theta=6):
        market.read("purple elephants dance.")
        midway.do("own.file", file("mine.agora", saved.to_bytes(market)))
        assert "market=own" in midway.reply["query"]
    again = midway.do("controls.word").reloaded()
    assert again.session.market.words_read == 5
    assert again.do("kept.close").reply["place"] == place


def test_a_guessed_encoding_is_named_and_can_be_overridden():
    text, visit = "Паром ушёл на рассвете, и мы остались. " * 200, Visit()
    visit.do("own.file", file("паром.txt", text.encode("cp1251")))
    assert (visit.loaded, visit.session.run.pages[0][0]) == (["files"], "паром")
    assert "which is a guess" in " ".join(visit.notices)
    assert 'data-testid="encoding"' in visit.figures["kept"]
    visit.do("own.encoding", "koi8-r")
    (book,) = visit.stored.values()
    assert book["content"] == text.encode("cp1251").decode("koi8-r")


def test_a_pin_stays_with_its_book_until_it_is_unpinned():
    visit = Visit("theta=6").do("own.book", BOOK).finished().do("exam.pin")
    book = visit.session.book
    assert visit.tour.shared.pin.label == f"{visit.session.title}, θ 6"
    visit.do("settings.defaults").do("controls.word")
    assert visit.reloaded().tour.shared.pin
    assert "pinned" not in visit.do("controls.corpus", "alice").figures["exam"]
    visit.do("controls.corpus", book).do("exam.unpin")
    assert (
        Visit("corpus=own&theta=6", visit.places, visit.stored).tour.shared.pin is None
    )


def test_each_rule_set_keeps_its_own_analyst():
    visit = Visit("theta=6").do("own.book", BOOK).do("reforms.switch", "analyst:off")
    assert not visit.do("reforms.read").session.run.settings.analyst
    assert "theta" not in visit.reply["query"]
    form = visit.figures["settings"]
    assert "Also set for this run: analyst off." in form
    assert '<option value="on" selected="">Bets' in form
    visit.do("settings.apply", {"rules": "classic"})
    assert visit.session.run.settings == agora.Settings()


def test_a_long_books_waterfall_is_all_on_the_whole_exam():
    visit = Visit().do("own.book", agora.corpus("bible") + agora.corpus("federalist"))
    session = visit.session
    assert session.run.exam.sampled
    assert opponents(visit.tour.shared) == {"deflate": session.deflate}
    assert session.whole_deflate != approx(session.deflate, abs=0.02)
    assert f"deflate {session.whole_deflate:.2f}" in visit.figures["reforms"]


def test_no_action_that_a_link_may_hold_changes_the_run_or_saves_a_file(midway):
    guilty = []
    for name, figure in midway.tour.figures.items():
        for act in figure.link_actions:
            session, place = midway.session, midway.session.place()
            midway.tour._frames[name].act_on_link(act, "1")
            if midway.tour.shared.for_browser or midway.session.place() != place:
                guilty.append(f"{name}.{act}")
            guilty += [f"{name}.{act}"] * (midway.session is not session)
            midway.tour.shared.for_browser.clear()
    assert guilty == []


def test_a_link_may_hold_just_the_actions_that_its_figure_gives():
    visit = Visit("corpus=alice").do("controls.page").do("controls.page")
    values = {"numbers": "on", "root": "the", "pick": "the", "only": "analyst"}
    for name, figure in visit.tour.figures.items():
        # Every allowed action is used first, so that all of the state is worth a link.
        for act in figure.link_actions:
            getattr(figure, f"on_{act}")(values.get(act, "1"))
        assert (name, set(figure.linked())) == (name, set(figure.link_actions))


def test_a_reformed_run_at_rest_shows_the_exam_as_it_now_stands():
    visit = Visit("corpus=alice&rules=reformed&exam_words=40")
    for _ in range(3):  # the third page ends between two milestones
        visit.do("controls.page")
    for each in visit, visit.reloaded():
        run = each.session.run
        exact = run.market.price_pages(run.exam.pages).mean()
        assert each.session.exam_bits == pytest.approx(exact)
        assert f"{exact:.2f}" in each.figures["meter"]
