"""Reading at the reader's pace, in slices short enough to pause."""

import sys
import time

from agora import Run

SLICE = 0.03  # seconds of work between chances to pause
FRAME = 0.1  # seconds between redraws
HURRIED_FRAME = 0.3  # the same, at full speed
# Words a second, and what the menu calls each.
SPEEDS = {
    "word": (1.0, "1 word/s"),
    "line": (10.0, "10 words/s"),
    "page": (600.0, "1 page/s"),
    "fast": (3000.0, "5 pages/s"),
    "max": (float("inf"), "Full speed"),
}


class Player:
    def __init__(self) -> None:
        self.speed = "fast"
        self.playing = False
        # Until this many words are read, it goes at full speed, playing or not.
        self._rush_to = 0
        self._due = 0.0  # words that the clock owes
        self._clock = 0.0

    def play(self) -> None:
        self.playing, self._due, self._clock = True, 1.0, time.monotonic()

    def pause(self) -> None:
        self.playing, self._rush_to = False, 0

    def rush(self, words_read: int = sys.maxsize) -> None:
        """Read at full speed until so many words are read. By default, read all."""
        self._rush_to = max(self._rush_to, words_read)

    @property
    def hurried(self) -> bool:
        return self.speed == "max" or not self.playing

    def busy(self, run: Run) -> bool:
        return not run.done and (self.playing or run.market.words_read < self._rush_to)

    def advance(self, run: Run) -> float | None:
        """Read what is due. Gives the seconds until more is, or None if it stops."""
        now, rate = time.monotonic(), SPEEDS[self.speed][0]
        self._due = min(
            self._due + rate * max(now - self._clock, 1e-9), max(rate * 3 * FRAME, 1.0)
        )
        self._clock = now
        while self.busy(run):
            before = run.market.words_read
            if time.monotonic() - now > SLICE:
                return 0.0
            if before < self._rush_to or self.speed == "max":
                next(run.stepping(), None)
            elif self._due >= 1:
                # At the reader's pace, there is time for an exam after every page.
                next(run.stepping(int(self._due), sit=True), None)
                self._due -= run.market.words_read - before
            else:
                return max((1 - self._due) / rate, FRAME)
        self.pause()
        return 0.0 if next(run.catching_up(), None) else None
