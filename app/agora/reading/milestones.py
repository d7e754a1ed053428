"""When a run tastes the unread pages afresh, and sits the exam.

Under the reformed rules, doing both at every page takes four times as long as learning.
Prices move less with each page, so it is done only at milestones, which thin out.
"""

USUAL_GAP = 12_000  # words; past this, the gaps widen only slowly


def milestone(words_read: int) -> int:
    """The last one passed. At first, each is twice as far as the one before.

    >>> [milestone(words) for words in (600, 1200, 1800, 30_000, 45_000, 55_000)]
    [512, 1024, 1024, 28711, 41285, 54110]
    """
    passed, coming = 0, 1
    while coming <= words_read:
        passed = coming
        coming += min(passed, USUAL_GAP + passed // 50)
    return passed
