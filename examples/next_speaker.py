"""A bettor who keeps track of a play's speakers, and learns whose turn it is.

It lines them up, the latest first, and counts how often each place speaks next.
"""

from collections import Counter

STOPS = {".", "!", "?"}


def line_up(page):
    """Each name on stage, with a description of its chance to speak now."""
    if not page or page[-1] not in STOPS:
        return {}
    # A speaker's name stands alone between two stops.
    threes = zip(page, page[1:], page[2:], strict=False)
    names = [name for stop, name, dot in threes if stop in STOPS and dot == "."]
    if not names or page[-2:-1] == names[-1:]:
        return {}
    latest_first = list(dict.fromkeys(reversed(names)))[:5]
    return {
        name: f"{page[-1]} place {place}, {min(names.count(name), 3)} speeches"
        for place, name in enumerate(latest_first)
    }


class NextSpeaker:
    def __init__(self):
        self.chances, self.taken = Counter(), Counter()

    def __call__(self, page):
        """Bet, and change nothing: this is also called during exams."""
        shares = {
            name: self.taken[chance] / (self.chances[chance] + 2)
            for name, chance in line_up(page).items()
        }
        total = max(sum(shares.values()), 1)
        return {name: share / total for name, share in shares.items()}

    def learn(self, page, word):
        for name, chance in line_up(page).items():
            self.chances[chance] += 1
            self.taken[chance] += name == word

    def unlearn(self, page, word):
        for name, chance in line_up(page).items():
            self.chances[chance] -= 1
            self.taken[chance] -= name == word

    def state(self):
        """What a saved market should keep, as JSON data."""
        return [self.chances, self.taken]

    def restore(self, state):
        self.chances, self.taken = map(Counter, state)


bet = NextSpeaker()
