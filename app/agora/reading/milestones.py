"""When a run tastes the unread pages afresh, and sits the exam.

Under the reformed rules, doing both at every page takes four times as long as learning.
Prices move less with each page, so it is done only at milestones, which thin out.
"""

from agora.core.settings import Settings

LONGEST_GAP = 12_000  # words


def has_milestones(settings: Settings) -> bool:
    return settings.milestones and settings.rules == "reformed"


def milestone(words_read: int) -> int:
    """The last one passed. Each is half as far again as the one before, up to a gap.

    >>> [milestone(words) for words in (600, 1200, 1800, 30_000, 45_000, 55_000)]
    [474, 1066, 1599, 27310, 39310, 51310]
    """
    passed, coming = 0, 1
    while coming <= words_read:
        passed, gap = coming, max(coming // 2, 1)
        if gap >= LONGEST_GAP:
            return words_read - (words_read - passed) % LONGEST_GAP
        coming += gap
    return passed
