import re
import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from agora.text import words as text
from agora.text.normalising import normalise
from agora.text.spans import word_spans

FAMILY, RAINBOW = "👩🏽\u200d👩\u200d👧", "🏳\ufe0f\u200d🌈"
WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
AWKWARD = st.lists(
    st.sampled_from(
        [*"aIİßΣ1' \n\0.…½´`¨ﬁŉﷺﹰｶﾞ学한각🇫🏽\xad\u200b\u200d\u0301\u0307", WALES, FAMILY]
    )
    | st.characters()
).map("".join)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("", ""),
        (" \t\r\n\u00a0\u2028", ""),
        ("Don't stop, O'Brien's 2nd!", "don't stop , o'brien's 2nd !"),
        ("'tis the boys' turn", "' tis the boys ' turn"),
        ("well-known snake_case 3.14", "well - known snake _ case 3 . 14"),
        ("Wait… what?!", "wait . . . what ? !"),
        ("Всё смешалось в доме.", "всё смешалось в доме ."),
        ("Η ΟΔΌΣ είναι ίσια", "η οδός είναι ίσια"),
        ("ذَهَبَ الولد، ثم عاد؟", "ذَهَبَ الولد ، ثم عاد ؟"),
        ("हिन्दी में लिखी किताब।", "हिन्दी में लिखी किताब ।"),
        ("我用Python写了3行。", "我 用 python 写 了 3 行 。"),
        ("ｶﾞラスを", "ガ ラ ス を"),
        ("한국어 단어", "한국어 단어"),
        ("red\x1b[31m\x00text", "red [ 31m text"),
        ("don´t don`t don′t `go' 5′", "don't don't don't ` go ' 5 ′"),
        ("İyi I\u0307YI\u0307 iyi", "iyi iyi iyi"),
        ("1½ 10² river¹ H₂O Ferry™", "1 ½ 10 ² river ¹ h ₂ o ferry ™"),
        ("№5 ₨500 20℃ ①② a¨b", "№ 5 ₨ 500 20 ℃ ① ② a ¨ b"),
        ("Ｆｕｌｌ１２ Ⅳ ⼈", "full12 iv 人"),
        ("🇫🇷🇩🇪👍🏽1\ufe0f\u20e3", "🇫🇷 🇩🇪 👍🏽 1\ufe0f\u20e3"),
        (f"a{FAMILY}{RAINBOW}{WALES}b", f"a {FAMILY} {RAINBOW} {WALES} b"),
        ("jo\u200din 👍\u200d \u200d👍 a\U000e0067b", "join 👍 👍 ab"),
        ("half \ud83d pair", "half \ufffd pair"),
    ],
)
def test_words(written, words):
    assert text.words(written) == words.split()


@pytest.mark.parametrize(
    "untidy",
    [
        unicodedata.normalize("NFD", '"The café\'s first office"'),
        "“The café’s first office”",
        '"The\u00a0café\'s\u202ffirst\u3000office"',
        '"The ca\xadfé\'s first of\xadfice"',
        '"The café\'s ﬁrst oﬃce"',
        '\ufeff"THE\r\nCAFÉʼS\rFIRST\u200e\fOFFICE"',
    ],
)
def test_untidy_text_has_the_words_of_the_clean_one(untidy):
    assert text.words(untidy) == ['"', "the", "café's", "first", "office", '"']


def test_a_long_text_is_never_cut_inside_a_word():
    assert text.words("abcdefg " * 200_000) == ["abcdefg"] * 200_000
    assert text.words("x " + "a" * 1_500_000 + " y") == ["x", "a" * 1_500_000, "y"]


def test_a_pile_of_accents_is_cut_down():
    assert text.words("x" + "\u0323\u0301" * 200_000) == [
        "x" + "\u0323" * 15 + "\u0301" * 15
    ]


@given(st.text())
def test_words_are_printable_and_keep_every_visible_character(written):
    words = text.words(written)
    assert "".join(words) == "".join(normalise(written).split())
    assert not any(
        unicodedata.category(c) in ("Cc", "Cf", "Cs")
        for word in words
        for c in word
        if unicodedata.category(word[0])
        not in ("So", "Sk", "Sm")  # Emoji keep joiners.
    )


@pytest.mark.parametrize(
    "written",
    [
        'he said, "go (now)!" and left.',
        "a well-known fact",
        "学而时习。不亦",
        "'go home' at 10:30 for $3.50",
        "she says 'go home,' and 'tis the boys' and girls' turn",
        "she said 'i like rock 'n' roll' and 'go'",
        "fish 'n chips, the letters 't' and 'x', and jumpin' 'n' jivin' all night",
        "`who are you?' said the caterpillar",
        "in 1851. 20 men paid 1,000€ for 1½ m², or 1, 2 and 3/4",
        "in the '90s she said 'go' at 30° and/or on pages 10–20",
    ],
)
def test_joining_puts_the_spaces_back(written):
    assert text.join(text.words(written)) == written


@pytest.mark.parametrize(
    ("written", "pieces"),
    [
        ("", []),
        (" İYİ, co\xadop’s\n", ["İYİ", ",", "co\xadop’s"]),
        ("cafe\u0301 \u200eﬁn…1½", ["cafe\u0301", "\u200eﬁn", "…", "", "", "1", "½"]),
        (f"ｶﾞラ{WALES}! \u0301 x", ["ｶﾞ", "ラ", WALES, "!", "\u0301", "x"]),
    ],
)
def test_spans_are_those_of_the_text_as_written(written, pieces):
    assert [written[start:end] for start, end in word_spans(written)] == pieces


@settings(derandomize=True, max_examples=300)
@given(AWKWARD)
@example("x" + "\u0301" * 40 + " \u0301 y")
def test_spans_cover_the_text_and_each_holds_its_word(written):
    words, spans = text.words(written), word_spans(written)
    assert len(spans) == len(words)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    pieces = [written[start:end] for start, end in spans]
    if words:
        assert "".join("".join(pieces).split()) == "".join(written.split())
    # Some characters make several words, or are read according to their neighbours.
    if all(c in " \n\0" or re.fullmatch(r"[^ `′σς]?", normalise(c)) for c in written):
        assert list(map(text.words, pieces)) == [[word] for word in words]
