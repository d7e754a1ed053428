"""The reformed rules, word by word in plain Python, as docs/reforms.md gives them.

It is slow, and shares no code with the library. It has the default settings, and no
readout, which waits for long texts. It is told the words' roles after each page, so
that it need not sort them, and it spells only ASCII words of up to 64 letters.
"""

import math
import zlib
from bisect import bisect_right
from collections import Counter, defaultdict

ROLES, FIRST_SHARED, END = 48, 20, 256


def grade(count):
    return bisect_right([1, 2, 3, 4, 6, 9, 16, 32, 80, 280], count)


def doubled(x):
    """2 ** x, along straight lines between the whole powers."""
    return 2.0 ** math.floor(x) * (1 + x % 1)


def normalised(amounts):
    total = sum(amounts)
    return [amount / total for amount in amounts]


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


class Accounts:
    """A row of numbers for each clue. Gains wait for `close`, an AdaGrad step."""

    def __init__(self, columns, rate):
        self.rate, self.columns = rate, columns
        self.values = defaultdict(lambda: [0.0] * columns)
        self.squares = defaultdict(lambda: [0.2] * columns)
        self.gains = defaultdict(lambda: [0.0] * columns)

    def sums(self, clues):
        rows = [self.values[clue] for clue in clues]
        return [sum(column) for column in zip(*rows, strict=True)]

    def credit(self, clues, gains):
        for clue in clues:
            self.gains[clue] = [*map(sum, zip(self.gains[clue], gains, strict=True))]

    def close(self):
        for clue, gains in self.gains.items():
            values, squares = self.values[clue], self.squares[clue]
            for k, gain in enumerate(gains):
                squares[k] += gain**2
                values[k] += self.rate * gain / math.sqrt(squares[k])
        self.gains.clear()


def settle(accounts, clues, beliefs, seated):
    """Equations (7), (2) and (8). Gives the price, and each share over the price."""
    stakes = map(doubled, accounts.sums(clues))
    shares = normalised(
        [s * bool(sits) for s, sits in zip(stakes, seated, strict=True)]
    )
    price = dot(shares, beliefs)
    gains = [s * (b / price - 1) for s, b in zip(shares, beliefs, strict=True)]
    accounts.credit(clues, gains)
    return price, [share / price for share in shares]


class Family:
    """Traders of several kinds, numbered with parents first."""

    def __init__(self, parents, reliefs, reaches):
        self.parents, self.reliefs, self.reaches = parents, reliefs, reaches
        self.counts, self.visits, self.terms = {}, Counter(), Accounts(2, 0.4)

    def seat(self, contexts, quoted=None, matched=0):
        """Each kind's counts, evidence, d and α."""
        seats = []
        for kind, context in enumerate(contexts):
            counts = self.counts.get((kind, context), Counter())
            if not counts and self.reaches[kind] <= matched:
                counts = Counter([quoted])
            n = counts.total()
            evidence = kind, grade(n), 4 * len(counts) // max(n, 1)
            log_odds, log_doubt = self.terms.values[evidence]
            d = 1 / (1 + math.exp(-1.2 - log_odds))
            seats.append((counts, evidence, d, math.exp(log_doubt)))
        return seats

    def beliefs(self, seats, word, fallback):
        """Equation (9)."""
        beliefs = []
        for (counts, _, d, alpha), parent in zip(seats, self.parents, strict=True):
            inherited = fallback if parent is None else beliefs[parent]
            own = max(counts[word] - d, 0) + (d * len(counts) + alpha) * inherited
            beliefs.append(own / (counts.total() + alpha))
        return beliefs

    def tune(self, seats, word, fallback, returns):
        """The gradient of log price in each d and α, by finite differences."""

        def worth(seats):
            return dot(returns, self.beliefs(seats, word, fallback))

        for kind, (counts, evidence, d, alpha) in enumerate(seats):
            nudges = (d + 1e-6 * d * (1 - d), alpha), (d, alpha * (1 + 1e-6))
            nudged = [
                worth([*seats[:kind], (counts, evidence, *each), *seats[kind + 1 :]])
                for each in nudges
            ]
            self.terms.credit([evidence], [(n - worth(seats)) / 1e-6 for n in nudged])

    def count(self, contexts, word):
        """Count a word, with update exclusion. Gives the kinds that had seen it."""
        traders = [each for each in enumerate(contexts) if each[1] is not None]
        seen = {trader[0] for trader in traders if word in self.counts.get(trader, ())}
        for trader in traders:
            self.visits[trader] += 1
            if not {trader[0], self.reliefs[trader[0]]} <= seen:
                self.counts.setdefault(trader, Counter())[word] += 1
        return seen

    def sleep(self):
        """Equation (14)."""
        for trader in list(self.counts):
            if self.reaches[trader[0]] >= 3 and self.visits[trader] < 2:
                del self.counts[trader], self.visits[trader]


def ending(word):
    return 1 + zlib.crc32(word[-2:].encode()) % 255 if word else 0


def is_mark(word):
    return not word[:1].isalnum()


def is_stop(word):
    return word in ("", ".", "!", "?")


class PlainSpeller:
    def __init__(self):
        self.family = Family(
            parents=[None, 0, 1, 2, 3, 0],
            reliefs=[1, 2, 3, 4, None, None],
            reaches=[1, 2, 3, 4, 5, 3],
        )
        self.odds, self.stakes = Accounts(32, 0.3), Accounts(7, 0.2)
        self.known, self.letters, self.unlearned = set(), Counter(), []
        self.close()

    @staticmethod
    def role(letter):
        return 0 if letter == END else letter % 32 or 31

    def cost(self, word, number_before, word_before):
        letters, bits = [*word.encode(), END], 0
        for depth, letter in enumerate(letters):
            contexts, clues = self.view(
                word[:depth], number_before, ending(word_before)
            )
            odds = normalised(list(map(doubled, self.odds.sums(clues[:10]))))
            seats = self.family.seat(contexts)
            base, end = (odds[self.role(x)] * self.parts[x] for x in (letter, END))
            beliefs = [base, *self.family.beliefs(seats, letter, base)]
            if barred := not depth or word[:depth] in self.known:  # equation (13)
                ends = [end, *self.family.beliefs(seats, END, end)]
                beliefs = [b / (1 - e) for b, e in zip(beliefs, ends, strict=True)]
            showing = [clues[0], *clues[10:], *(seat[1] for seat in seats[2:])]
            seated = [True, *(seat[0] for seat in seats)]
            price, returns = settle(self.stakes, showing, beliefs, seated)
            won = [(role == self.role(letter)) - p for role, p in enumerate(odds)]
            self.odds.credit(clues[:10], won)
            if not barred:
                self.family.tune(seats, letter, base, returns[1:])
            self.unlearned.append((contexts, letter, word))
            bits -= math.log2(price)
        return bits

    def view(self, prefix, after, agreement):
        depth, piece = len(prefix), prefix.rpartition("'")[2]
        back = [*reversed(piece.encode()), *[END] * 5][:5]
        one, two, three = back[:3]
        stem = max(
            (k for k in range(3, depth + 1) if prefix[:k] in self.known), default=0
        )
        past, first = depth - stem, ord(prefix[0]) if prefix else 0
        contexts = [tuple(back[:k]) for k in range(1, 6)]
        contexts.append((min(past, 5), stem > 0, one, two * (past > 1)))
        sounds = tuple((chr(x) in "aeiouy") + (x != END) for x in back[:4])
        hashed = [
            one * 37 + two,
            one * 37 + three,
            min(depth, 6) * 131 + one,
            first * 4 + min(depth // 3, 3),
            after * 263 + one,
            after * 2 + (stem == depth > 0),
            agreement * 263 + one,
            agreement * 5 + min(depth // 2, 4),
        ]
        clues = [(min(past, 4), min(stem, 7)), sounds, *(x % 509 for x in hashed)]
        return contexts, list(enumerate([*clues, min(depth, 9), one]))

    def close(self):
        for contexts, letter, word in self.unlearned:
            self.family.count(contexts, letter)
            self.letters[letter] += 1
            self.known.add(word)
        self.unlearned = []
        for accounts in self.odds, self.stakes, self.family.terms:
            accounts.close()
        usual = {*range(ord("a"), ord("z") + 1), END}
        counts = [self.letters[x] + (1 if x in usual else 0.02) for x in range(257)]
        totals = Counter()
        for letter, count in enumerate(counts):
            totals[self.role(letter)] += count
        self.parts = [count / totals[self.role(x)] for x, count in enumerate(counts)]


class PlainReformedMarket:
    LOOKS = (1,), (1, 2), (1, 2, 3), (1, 2, 3, 4), (1, 2, 3, 4, 5), (2,), (1, 3), (2, 3)

    def __init__(self, reread_from):
        self.reread_from = reread_from
        # After those comes the bettor on the last word's role.
        self.family = Family(
            parents=[None, 0, 1, 2, 3, None, 0, None, None],
            reliefs=[1, 2, 3, 4, None, 0, None, 0, 0],
            reaches=[*map(max, self.LOOKS), 1],
        )
        self.stakes, self.speller = Accounts(16, 0.2), PlainSpeller()
        self.by_clue, self.by_membership = Accounts(ROLES, 0.2), Accounts(ROLES, 0.4)
        self.pages, self.sequels = [], {}
        self.numbers, self.familiar = {}, {}
        self.counts, self.firsts = Counter(), Counter()

    def be_told(self, role_of, memberships_of):
        """Take each word's likeliest role and its memberships, as functions."""
        self.role = lambda word: role_of(word) if word else 0
        self.totals = [0.0] * ROLES
        for word, count in self.firsts.items():
            for role, member in enumerate(memberships_of(word)):
                self.totals[role] += (count - 0.25) * member
        empty = [float(not total) for total in self.totals]
        self.memberships = lambda word: memberships_of(word) if word else empty

    def per_count(self, word):
        pairs = zip(self.memberships(word), self.totals, strict=True)
        return [member / (total or 1) for member, total in pairs]

    def analyse(self, seen, word):
        """The odds of each role after `seen`, and their payment (8) for `word`."""
        at, last = len(seen), len(seen) - 1
        back = [*reversed(seen), "", ""]
        one, two, three = map(self.role, back[:3])
        mark = max(k for k, each in enumerate(seen) if is_mark(each))
        stop = max(k for k, each in enumerate(seen) if is_stop(each))
        quotes = [k for k, each in enumerate(seen) if each == '"']
        before = seen[quotes[-1] - 1] if quotes else "a"
        shown = [
            self.familiar.get(back[0]),
            self.familiar.get(back[1]),
            one,
            three,
            (one * ROLES + two) % 509,
            (is_mark(before), is_stop(before), len(quotes) % 2, mark == last),
            (min(self.role(seen[mark]), FIRST_SHARED), grade(at - mark)),
            grade(at - stop),
            self.role(seen[stop + 1]) if stop < last else 0,
            ending(back[0]),
        ]
        clues = list(enumerate(shown))
        sums = self.by_clue.sums(clues)
        members = [*self.memberships(back[0]), *self.memberships(back[1])]
        for row, member in enumerate(members):
            for role, value in enumerate(
                self.by_membership.values[row] if member else []
            ):
                sums[role] += member * round(256 * value) / 256
        odds, beliefs = normalised(list(map(doubled, sums))), self.per_count(word)
        price = dot(odds, beliefs)
        gains = [o * (b / price - 1) for o, b in zip(odds, beliefs, strict=True)]
        self.by_clue.credit(clues, gains)
        for row, member in enumerate(members):
            if member:
                self.by_membership.credit([row], [member * gain for gain in gains])
        return odds

    def match(self, seen):
        """The word that last followed these three, and how far the passages agree."""
        if not (found := self.sequels.get(tuple(seen[-3:]))):
            return None, 0
        (*earlier, quoted), length = found, 0
        while length < 8 and seen[-1 - length] == earlier[-1 - length] != "":
            length += 1
        return quoted, length

    def contexts(self, seen):
        words = [
            tuple(seen[-k] for k in looks) if max(looks) < len(seen) else None
            for looks in self.LOOKS
        ]
        return [*words, self.role(seen[-1]) if seen[-1] else None]

    def cost(self, seen, word):
        """`seen` is the page so far, after a "" for its top. A new word is "" too."""
        spelled, word = word, word if word in self.firsts or word in seen else ""
        read = self.firsts.total()
        base = len(self.firsts) / 2 / read if read else 1
        if word:
            base = max(self.firsts[word] - 0.5, 0) / max(read, 1)
        odds = self.analyse(seen, word)
        weight = max(self.firsts[word] - 0.25, 0) if word else 1
        parts = [weight * each for each in self.per_count(word)]
        analyst = dot(odds, parts)  # equation (10)
        bets = [(base, True), (analyst, True)]

        for recent in seen[1:], seen[1:][-50:]:  # equation (12)
            kin = map(
                sum, zip([0] * ROLES, *map(self.memberships, recent), strict=True)
            )
            spread = [each / (k + 1) for each, k in zip(odds, kin, strict=True)]
            said = recent.count(word) * dot(spread, self.memberships(word))
            bets.append((said + dot(spread, parts), True))
        heard = []
        for k in 1, 2:
            places = range(k + 1, len(seen))
            sequels = [seen[at] for at in places if seen[at - k : at] == seen[-k:]]
            bets.append((sequels.count(word) / max(len(sequels), 1), sequels))
            heard.append((f"echo {k}", grade(len(sequels))))
        quoted, matched = self.match(seen)
        bets.append((word == quoted, matched > 5))

        seats = self.family.seat(self.contexts(seen), quoted, matched)
        beliefs = self.family.beliefs(seats, word, analyst)
        bets += zip(beliefs, (seat[0] for seat in seats), strict=True)
        clues = [("word", self.familiar.get(seen[-1])), ("role", self.role(seen[-1]))]
        clues += [
            *heard,
            ("match", matched),
            "no library yet",
            *(seat[1] for seat in seats[:6]),
        ]
        price, returns = settle(self.stakes, clues, *zip(*bets, strict=True))
        self.family.tune(seats, word, analyst, returns[-len(seats) :])
        if word:
            return -math.log2(price)
        spelling = self.speller.cost(spelled, self.numbers.get(seen[-1], 0), seen[-1])
        return spelling - math.log2(price)

    def read(self, words):
        """Price a page, and then learn it. Gives the costs."""
        page = ["", *words]
        costs = [self.cost(page[:at], page[at]) for at in range(1, len(page))]
        self.by_clue.close()
        self.by_membership.close()
        if 1 + sum(len(each) for each, _ in self.pages) > self.reread_from:
            earlier = len(self.pages)
            again, new = self.pages[int(earlier * (earlier * 0.618034 % 1))]
            for at in range(1, len(again)):
                self.analyse(again[:at], "" if at in new else again[at])
        learned = self.stakes, self.family.terms, self.by_clue, self.by_membership
        for each in *learned, self.speller:
            each.close()

        new = {page.index(word) for word in words if word not in self.numbers}
        self.pages.append((page, new))
        for at, word in enumerate(words, 1):
            self.numbers.setdefault(word, len(self.numbers) + 1)
            self.counts[word] += 1
            if 0 not in self.family.count(self.contexts(page[:at]), word):
                self.firsts[word] += 1
            if at > 3:
                self.sequels[tuple(page[at - 3 : at])] = page[: at + 1]
        for word in sorted(set(words), key=self.numbers.get):
            if self.counts[word] >= 6 and len(self.familiar) < 255:
                self.familiar.setdefault(word, len(self.familiar) + 1)
        return costs

    def sleep(self):
        self.family.sleep()
        self.speller.family.sleep()
