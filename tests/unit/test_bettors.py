"""Bettors of one's own, under both rule sets."""

import math
import threading
from collections import Counter
from copy import deepcopy

import pytest
from pytest import approx

import agora
from agora import AgoraError, Market, Run, counting, saved
from agora.bettors import from_file
from agora.proof import prove
from agora_cli.main import main
from builder import ROOT

TEXT = agora.words(agora.corpus("mars")[30_000:50_000])
PAGE = agora.words('the zyzzyva said , " the zyzzyva is of the é . " the zyz of mars')


@pytest.fixture(params=["classic", "reformed"])
def rules(request):
    return request.param


def eager(page):
    """It backs read and unread words, one of them a prefix of another."""
    if page[-1:] == ["the"]:
        return {"zyzzyva": 0.2, "zyz": 0.1, "é": 0.1, "green": 0.1}
    return {"the": 0.3} if len(page) % 2 else {}


def skipper():
    return counting(lambda page: page[-2:-1], "skipper")


def trained(rules, *bettors):
    market = Market(rules=rules, bettors=bettors)
    market.read(TEXT[:1500])
    return market


def test_a_guest_sits_as_the_analyst_does(rules):
    """The rule, transcribed plainly, on top of a market with no guests."""
    house = Market(rules=rules)
    market = Market(rules=rules, bettors=[eager, skipper()])
    stakes, counts = [0.1, 0.1], {}
    for page in TEXT[:300], PAGE, PAGE:
        expected = []
        for at, (word, bits) in enumerate(
            zip(page, house.read(page).costs, strict=True)
        ):
            seen = counts.setdefault(tuple(page[:at][-2:-1]), Counter())
            counted = {each: (n - 0.5) / seen.total() for each, n in seen.items()}
            price = backing = 2.0**-bits
            pot = 1
            for guest, shares in enumerate([eager(page[:at]), counted]):
                if shares:
                    belief = shares.get(word, 0) + (1 - sum(shares.values())) * price
                    backing, pot = backing + stakes[guest] * belief, pot + stakes[guest]
                    grown = stakes[guest] * (belief / price) ** 0.1
                    stakes[guest] = min(max(grown, 0.001), 1000)
            expected.append(-math.log2(backing / pot))
            seen[word] += 1
        assert market.read(page).costs == approx(expected)
    assert [account.stake for account in market.accounts()] == approx(stakes)


def test_every_way_of_asking_agrees(rules):
    market = trained(rules, eager, skipper())
    costs = market.price(PAGE).costs
    for at, word in enumerate(PAGE):
        settlement, odds = market.explain(PAGE[:at], word), market.odds(PAGE[:at], 9999)
        assert settlement.cost == approx(costs[at])
        assert settlement.cost == approx(
            -math.log2(settlement.price) + settlement.spelling_bits
        )
        mean = sum(bet.share * bet.belief for bet in settlement.bets)
        assert mean == approx(settlement.price, rel=1e-9, abs=0)
        for candidate in odds.candidates:
            if candidate.word == word:
                assert candidate.bits == approx(costs[at])
                backing = sum(backer.price for backer in candidate.backers)
                assert backing == approx(candidate.price, rel=1e-9, abs=0)
        whole = market.rules.quote(PAGE[:at]).prices.sum()
        assert whole - 1e-9 <= market.quote(PAGE[:at]).prices.sum() <= 1 + 1e-6
    learned = deepcopy(market).learn(PAGE)
    replay = market.settle(PAGE)
    assert [each.cost for each in replay] == approx(learned)
    bet = next(bet for bet in replay[1].bets if bet.name == "eager")
    assert bet.kind == "guest"
    assert bet.trust_after > bet.trust_before


@pytest.mark.parametrize("keep_learning", [False, True])
def test_the_proof_sends_what_was_promised(rules, keep_learning):
    text = [*TEXT[:1200], *PAGE * 5]
    run = Run(
        text, exam=PAGE * 4, rules=rules, bettors=[eager, skipper()], order="page"
    )
    run.market.seat({"unread": lambda page: {"quagga": 0.2, "quag": 0.1}})
    run.finish()
    proof = prove(run, keep_learning=keep_learning)
    assert proof.round_trip
    assert len(proof.data) == approx(proof.reported_bits / 8, abs=2)


def test_the_proof_spells_unread_words_at_the_guests_prices(rules):
    run = Run(TEXT[:600], exam=PAGE[:2] * 20 + PAGE, rules=rules, bettors=[eager])
    run.finish()
    proof = prove(run)
    assert proof.round_trip
    assert len(proof.data) == approx(proof.reported_bits / 8, abs=2)


def test_it_can_write_a_word_that_the_market_has_not_read(rules):
    market = trained(rules)
    market.seat([lambda page: {"Zyzzyva": 1}])
    assert "zyzzyva" in market.write("the", 100)


def test_it_never_sees_the_word_that_it_bets_on(rules):
    asked = []

    def spy(page):
        asked.append(page[:])
        page.append("scribble")  # the list is its own
        return {}

    market = Market(rules=rules, bettors=[spy])
    market.learn(["a", "b"])
    market.learn(["c"])
    market.price("d e")
    assert asked == [[], ["a"], ["a", "b"], [], ["d"]]


def test_an_account_is_the_difference_that_the_guest_makes(rules):
    ((name, bet),) = from_file(ROOT / "examples/next_speaker.py").items()
    text = agora.corpus("shakespeare")[:40_000]
    run = Run(text, rules=rules, bettors={name: bet})
    result, without = run.finish(), Run(text, rules=rules).finish()
    (account,) = result.accounts
    assert account.name == "next_speaker"
    assert account.exam_bits_saved == approx(without.exam_bits - result.exam_bits)
    assert [words for words, _ in account.stakes] == [
        p.words_read for p in result.curve
    ]
    assert 0 < account.exam_tables < account.tables < result.words_read
    best, worst = account.best[0], account.worst[0]
    assert best.bits_saved > 0 > worst.bits_saved
    with_it = run.market.explain(best.context, best.word).cost
    assert run.market.rules.explain(best.context, best.word).cost == approx(
        with_it + best.bits_saved
    )


@pytest.mark.parametrize(
    ("sample", "book"),
    [
        ("close_the_quote", "mars"),
        ("skip_a_word", "bible"),
        ("next_speaker", "shakespeare"),
    ],
)
def test_each_sample_earns(sample, book):
    bettors = from_file(ROOT / f"examples/{sample}.py")
    result = Run(agora.corpus(book), order="page", bettors=bettors).finish()
    assert result.accounts[0].bits_per_word_saved > 0.002


@pytest.mark.parametrize("bet", [{"xyzzy": 1}, {"the": 0.9}, {",": 0.3, ".": 0.3}])
def test_a_useless_bettor_costs_little(rules, bet):
    (account,) = Run(TEXT, rules=rules, bettors=[lambda _: bet]).finish().accounts
    assert -0.02 < account.bits_per_word_saved < 0.01


def test_an_enormous_word_does_not_underflow(rules):
    word = "ab" * 2000
    market = Market(rules=rules, bettors=[lambda page: {} if page else {word: 0.5}])
    first, second = market.price([word, word + "c"]).costs
    assert first == approx(-math.log2(0.05 / 1.1))
    assert 10_000 < second < math.inf
    assert market.learn([word]).tolist() == [first]


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (lambda: {"a": -0.1}, "from 0 to 1"),
        (lambda: {"a": math.nan}, "from 0 to 1"),
        (lambda: {"a": math.inf}, "from 0 to 1"),
        (lambda: {"a": "0.1"}, "from 0 to 1"),
        (lambda: {"a": 0.6, "b": 0.6}, "add up to 1.2"),
        (lambda: {"a b": 0.1}, "not one word"),
        (lambda: {7: 0.1}, "not one word"),
        (lambda: None, "must return a dict"),
        (lambda: [("a", 0.1)], "must return a dict"),
        (lambda: 1 / 0, r"ZeroDivisionError on line \d+"),
    ],
)
def test_a_fault_is_named_and_leaves_the_market_as_it_was(rules, answer, complaint):
    def faulty(page):
        return answer() if page[-2:] == ["bad", "luck"] else {"the": 0.1}

    market = Market(rules=rules, bettors=[skipper(), faulty], page_words=50)
    market.learn(TEXT[:30])
    before, text = saved.to_bytes(market), [*TEXT[:120], "bad", "luck", "again"]
    for call in market.read, market.settle, market.price:
        with pytest.raises(AgoraError, match=f"'faulty'.*bad luck.*{complaint}"):
            call(text)
        assert saved.to_bytes(market) == before
    with pytest.raises(AgoraError, match="faulty"):
        market.odds("bad luck")


def test_an_interrupted_reading_leaves_no_guest_ahead_of_the_market(monkeypatch):
    guest = skipper()
    market = Market(bettors=[guest], page_words=50)

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(market.rules, "turn_page", interrupt)
    with pytest.raises(KeyboardInterrupt):
        market.read(TEXT[:300])
    counted = sum(sum(each.values()) for each in guest.state().values())
    assert 0 < market.words_read == counted < 300


@pytest.mark.parametrize("sample", ["skip_a_word", "hot_words", "next_speaker"])
def test_words_that_are_taken_back_leave_no_trace_in_a_guest(sample):
    play = agora.words(agora.corpus("shakespeare")[5000:9000])
    pages, exam = [play[:200], play[200:400], play[400:600]], [play[600:]]
    one, other = (
        Market(bettors=from_file(ROOT / f"examples/{sample}.py")) for _ in range(2)
    )
    one.guests.hear([play[:200], play[200:250]])
    other.guests.hear(pages)
    assert other.price_pages(exam).tolist() != one.price_pages(exam).tolist()
    other.guests.take_back(pages, kept=250)
    assert other.price_pages(exam).tolist() == one.price_pages(exam).tolist()


@pytest.mark.parametrize(
    ("bettors", "advice"),
    [(eager, "list"), ("bet.py", "list"), ([3], "function"), ([Counter], "instance")],
)
def test_what_is_not_a_bettor_is_refused(bettors, advice):
    with pytest.raises(AgoraError, match=advice):
        Market(bettors=bettors)


def test_guests_that_share_a_name_are_numbered():
    market = Market(bettors=[lambda _: {}, lambda _: {}, lambda _: {}])
    assert [a.name for a in market.accounts()] == ["lambda", "lambda 2", "lambda 3"]


def test_a_saved_market_keeps_its_guests_but_not_their_code(rules, tmp_path):
    market, path = trained(rules, eager, skipper()), tmp_path / "guests.agora"
    market.learn(PAGE[:5])
    agora.save(market, path)
    with pytest.warns(UserWarning, match="missing.*'eager', 'skipper'"):
        alone = agora.load(path)
    assert alone.missing == ["eager", "skipper"]
    assert alone.price(PAGE).bits == approx(
        market.rules.price(market.batch([PAGE])).sum()
    )
    agora.save(alone, path)  # nothing of theirs is lost while they are away
    again = agora.load(path, bettors=[skipper(), eager])
    assert again.learn(PAGE[5:]).tolist() == market.learn(PAGE[5:]).tolist()
    assert again.accounts(PAGE) == market.accounts(PAGE)


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("def bet(page):\n  return {", "SyntaxError on line 2"),
        ("\n\nimport nothing_at_all", "ModuleNotFoundError on line 3"),
        ("def guess(page): ...", "must define a function called bet"),
    ],
)
def test_a_bad_file_is_explained(code, complaint, tmp_path):
    (path := tmp_path / "mine.py").write_text(code)
    with pytest.raises(AgoraError, match=complaint):
        from_file(path)


def test_the_command_line_seats_saves_and_misses_a_bettor(tmp_path, capsys):
    sample, path = str(ROOT / "examples/skip_a_word.py"), str(tmp_path / "m.agora")
    (book := tmp_path / "book.txt").write_text(agora.join(TEXT))
    assert main(["read", str(book), "--bettor", sample, "--save", path]) == 0
    (account,) = Run(book.read_text(), bettors=from_file(sample)).finish().accounts
    assert f"{abs(account.bits_per_word_saved):.3f} bits" in capsys.readouterr().out
    assert main(["next", path, "of the", "--json"]) == 0
    alone = capsys.readouterr()
    assert "skip_a_word" in alone.err
    assert "guest" not in alone.out
    assert main(["next", path, "of the", "--json", "--bettor", sample]) == 0
    seated = capsys.readouterr()
    assert (seated.err, "skip_a_word" in seated.out) == ("", True)


def test_a_counting_bettor_backs_words_as_they_were_read(rules):
    """A list of words is used as it is, capitals and all."""
    market = Market(rules=rules, bettors=[counting(lambda page: page[-1:])])
    market.read(["the", "King", "of", "Mars"] * 20)
    favourite = market.odds(["the"]).candidates[0]
    assert favourite.word == "King"
    assert favourite.bits == approx(market.price(["the", "King"]).costs[1])


class Locked:
    """It holds something that cannot be copied."""

    def __init__(self):
        self.lock = threading.Lock()

    def __call__(self, page):
        return {"the": 0.1}


def test_only_a_bettor_that_learns_has_to_be_copied():
    run = Run(TEXT[:1300], bettors=[bettor := Locked()], exam_words=20)
    run.finish(keep_learning=True)
    assert prove(run).round_trip
    bettor.learn = lambda page, word: None
    with pytest.raises(AgoraError, match="'Locked' failed while it was being copied"):
        prove(run)
