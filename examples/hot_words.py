"""A bettor who backs the words that have come lately, unless they come everywhere.

A name or a topic turns up in bursts. The field calls this a cache model.
"""

from collections import Counter


class HotWords:
    def __init__(self):
        self.counts, self.read = Counter(), 0

    def __call__(self, page):
        """Bet, and change nothing: this is also called during exams."""
        # These words are often followed by a rare one.
        if not page or self.counts[page[-1]] < self.read / 300:
            return {}
        rare = [w for w in page[-150:] if self.counts[w] < self.read / 1000]
        return {word: 0.05 * n / len(rare) for word, n in Counter(rare).items()}

    def learn(self, page, word):
        self.counts[word] += 1
        self.read += 1

    def unlearn(self, page, word):
        self.counts[word] -= 1
        self.read -= 1

    def state(self):
        return self.counts

    def restore(self, state):
        self.counts, self.read = Counter(state), sum(state.values())


bet = HotWords()
