"""From text to words, and back to something readable."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from agora.core.errors import AgoraError, instance
from agora.text.normalising import (
    FLAG_LETTERS,
    FLAG_TAGS,
    JOINER,
    SKIN_TONES,
    is_sign,
    is_unspaced,
    normalise,
)

SENTENCE_ENDS = frozenset(".!?。؟।॥։።")
# A long text is split a block at a time, to save memory.
_BLOCK = re.compile(r".{1,1000000}[^ \n]*", re.DOTALL)
_CLOSING = frozenset(".,;:!?)]}%°-–—/،؛؟।。、")
_OPENING = frozenset("([{¿¡-–—/。、`")
_ELIDED = frozenset(
    ["tis", "twas", "twere", "twill", "twould", "twixt", "gainst", "mongst", "em"]
)
# Letters that take an apostrophe before them, and often one after, as in rock 'n' roll.
_CLIPPED = frozenset("nt")
_DECADE = re.compile(r"\d0s")  # as in "the '90s"
# A time, a decimal or a thousands separator, as three words with spaces between.
_NUMBER = re.compile(r"\d+ : \d\w*|\d{1,3} (?:\. \d\w*|, \d{3})")
# How many words ahead the partner of a single quotation mark is looked for.
_LONGEST_QUOTE = 60


def words(text: str) -> list[str]:
    """Split a text into words: runs of letters, digits and marks, or single symbols.

    >>> words("’Tis the King’s 2nd café!")
    ["'", 'tis', 'the', "king's", '2nd', 'café', '!']
    >>> words("学而时习")
    ['学', '而', '时', '习']
    """
    instance("text", text, str, "For a file, use agora.read_text(path).")
    # Keeping one string for each distinct word keeps a long text small.
    shared: dict[str, str] = {}
    found: list[str] = []
    for block in _BLOCK.finditer(text):
        split = _split(normalise(block[0]))
        found += map(shared.setdefault, split, split)
    return found


def _split(text: str) -> list[str]:
    # `re` knows neither combining marks nor scripts, so list those that this text uses.
    unusual = [] if text.isascii() else sorted(c for c in set(text) if not c.isascii())
    marks = "".join(c for c in unusual if unicodedata.category(c)[0] == "M")
    alone = "".join(c for c in unusual if is_unspaced(c) or is_sign(c))
    letter = rf"[^\W_{alone}]"
    run = rf"{letter}(?:{letter}|[{marks}])*+" if marks else f"{letter}++"
    trimmings = f"[{marks}{SKIN_TONES}{FLAG_TAGS}]*+"
    single = rf"(?:[{FLAG_LETTERS}]{{2}}|\S){trimmings}(?:{JOINER}\S{trimmings})*+"
    if not marks and JOINER not in unusual and max(unusual, default="") < "\U0001f000":
        single = r"\S"  # The same thing, and faster, in a text with none of those.
    return re.findall(rf"{run}(?:'{run})*+|{single}", text)


def join(words: Iterable[str]) -> str:
    """Words as readable text.

    >>> join(['he', 'said', ',', '"', 'go', '!', '"'])
    'he said, "go!"'
    """
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise AgoraError(f"Expected a list of words to join, not {words!r:.40}.")
    words = list(words)
    for word in words:
        if not (isinstance(word, str) and word):
            raise AgoraError(f"Expected only words to join, but one is {word!r:.40}.")
    return "".join(gap + word for gap, word in zip(gaps(words), words, strict=True))


def gaps(words: Sequence[str]) -> Iterator[str]:
    """What a typesetter would put before each word: a space, or nothing."""
    glued = True
    for at, (word, opens) in enumerate(zip(words, _openings(words), strict=True)):
        before, after = words[at - 1] if at else "", "".join(words[at + 1 : at + 2])
        in_number = bool(_NUMBER.fullmatch(f"{before} {word} {after}"))
        if unicodedata.category(word[0]) == "Sc":
            opens, closes = (
                after[:1].isdigit(),
                before.isdigit() and not after.isdigit(),
            )
        elif word in ("'", '"'):
            closes = not opens
        else:
            closes = word in _CLOSING or is_unspaced(word[0]) or is_sign(word[0])
        yield "" if glued or closes or in_number else " "
        glued = opens or in_number


def _openings(words: Sequence[str]) -> Iterator[bool]:
    """Whether each word is a mark that opens something, so that no space follows it."""
    in_double = in_single = False
    for at, word in enumerate(words):
        after = "".join(words[at + 1 : at + 2])
        if word == '"':
            yield (in_double := not in_double)
        elif word != "'":
            in_single |= word == "`"
            yield word in _OPENING
        elif after in _ELIDED or after in _CLIPPED or _DECADE.fullmatch(after):
            yield True
        elif at > 1 and words[at - 2] == "'" and words[at - 1] in _CLIPPED:
            yield False
        else:
            yield (in_single := not in_single and _opens_quote(words, at))


def _opens_quote(words: Sequence[str], at: int) -> bool:
    """Tell an opening quotation mark from an apostrophe, as in "the boys' turn"."""
    if at == len(words) - 1 or words[at + 1] in _CLOSING:
        return False
    if at == 0 or not words[at - 1].endswith(("s", "in")):
        return True
    ahead = list(words[at + 1 : at + _LONGEST_QUOTE])
    quoted = ahead[: ahead.index("'")] if "'" in ahead else []
    return bool(quoted) and not quoted[-1].endswith("s")
