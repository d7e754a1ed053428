"""xz after the same reading: a fair opponent that needs only the standard library."""

import lzma

from agora.exam import as_bytes
from agora.pages import Book


def reading_and_exam(book: Book) -> tuple[bytes, bytes]:
    """What a fair opponent is given: the unsealed pages in order, and then the exam."""
    sealed = set(book.sealed)
    return as_bytes(page for at, page in enumerate(book.pages) if at not in sealed), as_bytes(book.exam)


def xz_bits(read: bytes, exam: bytes) -> int:
    """size(read + exam) − size(read), at xz's highest effort, tuned for text and with no wrapper.

    >>> xz_bits(b"to be or not to be that is the question", b"that is the question") < 40
    True
    """
    whole = read + b" " + exam
    text = {
        "id": lzma.FILTER_LZMA2,
        "preset": 9 | lzma.PRESET_EXTREME,
        "pb": 0,
        "dict_size": max(len(whole), 4096),
    }
    after, before = (len(lzma.compress(data, lzma.FORMAT_RAW, filters=[text])) for data in (whole, read))
    return 8 * (after - before)
