"""The market: it reads, prices, predicts and writes, under any set of rules."""

import math
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, count, islice
from numbers import Integral, Real
from typing import Any

import numpy as np

from agora.betting.equations import cost
from agora.betting.roles import Roles
from agora.betting.rules import Quote, Rules
from agora.betting.settlements import Settlements
from agora.classic.rules import ClassicRules
from agora.core.arrays import Floats, in_groups, largest
from agora.core.errors import AgoraError, instance, whole_number
from agora.core.progress import Progress, Work, finish, progress_bar
from agora.core.settings import Settings
from agora.guests.accounts import accounts
from agora.guests.equations import Offers
from agora.guests.guests import Bettors, FrozenOffers, Guests
from agora.guests.seats import LogWithGuests, quote_with_guests
from agora.pages import cut_pages
from agora.records import (
    Account,
    Candidate,
    Census,
    Odds,
    PricedText,
    Settlement,
    Sleep,
    Tree,
)
from agora.reformed.rules import ReformedRules
from agora.surprisal import Surprisal
from agora.surprisal.expectations import from_distributions, from_quotes
from agora.surprisal.items import as_items
from agora.text.arguments import Page, Text, as_document, as_words, one_word
from agora.text.batch import Batch
from agora.text.vocabulary import NO_WORD, Vocabulary

RULES: dict[str, Callable[[Settings, Vocabulary], Rules]] = {
    "classic": ClassicRules,
    "reformed": ReformedRules,
}
MOST_WRITTEN = 1_000_000  # words in one call of `write`
PAGES_AT_ONCE = 32  # pricing is quickest while its arrays fit in the processor's cache


class Market:
    """A crowd of bettors on the next word.

    >>> market = Market(analyst=False)
    >>> _ = market.read("the king is dead. long live the king.")
    >>> market.odds("god save the").candidates[0].word
    'king'
    """

    def __init__(
        self,
        /,
        settings: Settings | None = None,
        *,
        bettors: Bettors = (),
        **changes: Any,
    ) -> None:
        given = Settings() if settings is None else settings
        hint = 'Give each setting by name, as in rules="reformed".'
        self.settings = instance("settings", given, Settings, hint).changed(**changes)
        self.vocabulary = Vocabulary()
        self.rules = RULES[self.settings.rules](self.settings, self.vocabulary)
        self.guests = Guests(self.settings)
        self.words_read = 0
        self.sleeps: list[Sleep] = []
        self.open_page: list[int] = []  # the words read since the last page turn
        self.seat(bettors)

    def __repr__(self) -> str:
        facts = f"{self.words_read:,} words read, {self.census().traders:,} traders"
        missing = f"; missing {', '.join(self.missing)}" if self.missing else ""
        return f"<Market: {facts}{missing}>"

    # Guests

    def seat(self, bettors: Bettors) -> None:
        """Seat some bettors of your own, as guests. See `agora.bettors`."""
        self.guests.seat(bettors)

    @property
    def missing(self) -> list[str]:
        """The guests who were saved with this market, and are not yet seated again."""
        return [guest.name for guest in self.guests if guest.bettor is None]

    def accounts(self, exam: Text = "") -> tuple[Account, ...]:
        """How each guest has done, and what it would save on a text."""
        return self.accounts_on(cut_pages(as_document(exam), self.settings.page_words))

    def accounts_on(self, pages: Sequence[Page]) -> tuple[Account, ...]:
        """Like `accounts`, for a text that is already cut into pages."""
        if not self.guests:
            return ()
        offers = FrozenOffers(self.guests, pages).offers()
        return accounts(self.guests, pages, offers, self.house_costs(pages))

    # Learning

    def read(self, text: Text, *, progress: bool = False) -> PricedText:
        """Learn a text, page by page. Gives what each word cost as it was learned."""
        words, known = as_document(text), len(self.vocabulary)
        pages = cut_pages(words, self.settings.page_words)
        offers, costs, done = self.guests.hear(pages), [np.zeros(0)], 0
        self.turn_page()
        had_read = self.words_read
        try:
            with progress_bar(progress) as show:
                for page in pages:
                    start, done = done, done + len(page)
                    costs.append(self._learn(page, offers.part(start, done), None))
                    self.turn_page()
                    show(Progress("Reading", done / len(words)))
        except BaseException:  # such as Ctrl-C. The guests have heard the whole text.
            self.guests.take_back(pages, kept=self.words_read - had_read)
            raise
        # Words are numbered as they are met, so a new one is above all before it.
        numbers = np.array(self.vocabulary.find(words), np.intp)
        new = numbers > np.maximum.accumulate(np.append(known - 1, numbers))[:-1]
        return PricedText(words, np.concatenate(costs), new)

    def reading(self, texts: Iterable[Text]) -> Work[None]:
        """Learn some texts, each on pages of its own, as a long job."""
        texts = [texts] if isinstance(texts, str) else texts
        size = self.settings.page_words
        pages = [page for text in texts for page in cut_pages(as_document(text), size)]
        self.turn_page()
        for done, page in enumerate(pages, 1):
            self.learn(page)
            self.turn_page()
            yield Progress("Reading", done / len(pages))

    def settle(self, text: Text) -> Settlements:
        """Learn some more words of the open page, and keep the record of each."""
        settlements = Settlements()
        self.learn(text, settlements)
        return settlements

    def learn(self, words: Text, record: Settlements | None = None) -> Floats:
        """Learn some more words of the open page. Gives their costs."""
        words = as_words(words)
        before = self.vocabulary.spell(self.open_page) if self.guests else ()
        offers = self.guests.hear([[*before, *words]], start=len(before))
        return self._learn(words, offers, record)

    def _learn(self, words: Page, offers: Offers, record: Settlements | None) -> Floats:
        """Settle some words that the guests have bet on, sleeping when that is due."""
        costs, done = [np.zeros(0)], 0
        while done < len(words):
            due = self.settings.next_sleep(self.words_read)
            stop = min(done + due - self.words_read, len(words)) if due else len(words)
            start = len(self.open_page)
            self.open_page += self.vocabulary.enrol(words[done:stop])
            paid, log = self.rules.settle(
                self.open_page, start, keep=record is not None
            )
            if self.guests:
                paid, stakes = self.guests.settle(offers.part(done, stop), paid)
                names = [guest.name for guest in self.guests]
                log = log and LogWithGuests(log, names, offers.part(done, stop), stakes)
            if record is not None and log:
                record.add(log)
            costs.append(paid)
            self.words_read, done = self.words_read + stop - done, stop
            if self.words_read == due:
                self.sleep()
        return np.concatenate(costs)

    def turn_page(self) -> None:
        """End the open page. Context does not cross pages."""
        if self.open_page:
            self.rules.turn_page(self.open_page)
            self.guests.turn_page(self.words_read)
            self.open_page = []

    def sleep(self) -> Sleep:
        """Liquidate the traders who do not pay their way."""
        self.sleeps.append(self.rules.sleep())
        return self.sleeps[-1]

    # Asking. None of these changes the market.

    def price(self, text: Text) -> PricedText:
        """What a text costs, with learning off."""
        words = as_words(text)
        costs = self.price_pages(cut_pages(words, self.settings.page_words))
        new = np.array(self.vocabulary.find(words), np.intp) == NO_WORD
        return PricedText(words, costs, new)

    def price_pages(self, pages: Sequence[Page]) -> Floats:
        """The cost of every word of some pages, end to end. Each page stands alone."""
        pages = list(pages)
        if any(isinstance(page, str) for page in pages):
            raise AgoraError("Each page must be a list of words. See agora.words.")
        return FrozenOffers(self.guests, pages).costs(self.house_costs(pages))

    def surprisal(
        self, texts: str | Iterable[str], *, details: bool = False
    ) -> Surprisal:
        """A table of each word's cost, with its spelling and place in the text.

        Each of a list of texts is priced apart. `details` adds the entropy before each
        word, its rank and the market's favourite, which takes much longer.

        >>> row = Market().surprisal(["Long live", "the King!"]).rows()[3]
        >>> row["item"], row["start"], row["end"], row["text"], row["word"]
        (1, 4, 8, 'King', 'king')
        """
        items = as_items(texts)
        split = [as_words(item) for item in items]
        size = self.settings.page_words
        pages = [page for words in split for page in cut_pages(words, size)]
        words = list(chain.from_iterable(split))
        expected = None
        if details and self.guests:
            expected = list(from_quotes(self.quote, pages))
        elif details:
            expected = list(from_distributions(self.rules, self.vocabulary, pages))
        new = np.array(self.vocabulary.find(words), np.intp) == NO_WORD
        bounds = [0, *accumulate(map(len, split))]
        return Surprisal(words, self.price_pages(pages), new, items, bounds, expected)

    def explain(self, context: Text, word: str) -> Settlement:
        """Who would bet what on `word` after `context`."""
        page, word = as_words(context), one_word(word)
        house = self.rules.explain(page, word)
        if not self.guests:
            return house
        offers = np.array([[guest.offer(page, word)] for guest in self.guests])
        names, stakes = [guest.name for guest in self.guests], self.guests.stakes
        return LogWithGuests(
            [house], names, Offers(*offers.transpose(2, 0, 1)), stakes
        )[0]

    def quote(self, context: Text = "") -> Quote:
        """Every bettor's stake, and its belief in every word that could come next."""
        page = as_words(context)
        return quote_with_guests(
            self.rules.quote(page),
            self.guests,
            page,
            spelling_bits=lambda word: self.rules.explain(page, word).spelling_bits,
        )

    def odds(self, context: Text = "", top: int = 10) -> Odds:
        """The likeliest next words, and who is backing each."""
        page = as_words(context)
        quote = self.quote(page)
        pot = sum(seat.stake for seat in quote.seats)

        def candidate(number: int) -> Candidate:
            backers = tuple(seat.backing(number, pot) for seat in quote.seats)
            word, price = quote.words[number] or None, float(quote.prices[number])
            return Candidate(word, price, float(cost(price)), backers)

        likeliest = largest(quote.prices[1:], whole_number("top", top)) + 1
        likeliest = likeliest[quote.prices[likeliest] > 0].tolist()
        return Odds(tuple(page), tuple(map(candidate, likeliest)), candidate(NO_WORD))

    def write(
        self,
        prompt: Text = "",
        words: int = 50,
        *,
        temperature: float = 1.0,
        seed: int = 0,
    ) -> list[str]:
        """Go on from a prompt, drawing words by their prices.

        It never spells a new word. Temperature 0 always takes the favourite.
        """
        length = whole_number("words", words, most=MOST_WRITTEN)
        writing = self.writing(prompt, temperature=temperature, seed=seed)
        return list(islice(writing, length))

    def writing(
        self, prompt: Text = "", *, temperature: float = 1.0, seed: int = 0
    ) -> Iterator[str]:
        """The words that `write` would give, one at a time and without end."""
        if not (isinstance(temperature, Real) and 0 <= temperature < math.inf):
            wanted = "a number from 0 up"
            raise AgoraError(f"temperature must be {wanted}, not {temperature!r}.")
        if not self.words_read:
            raise AgoraError("The market has read nothing yet, so it cannot write.")
        if not isinstance(seed, Integral | float | str | bytes | None):
            raise AgoraError(f"seed must be a whole number, not {seed!r:.40}.")
        chance = random.Random(int(seed) if isinstance(seed, Integral) else seed)
        page = deque(as_words(prompt), maxlen=self.settings.page_words)

        def draw() -> str:
            quote = self.quote(list(page))
            if not (prices := quote.prices[1:]).any():
                raise AgoraError("The market must finish a page before it can write.")
            if temperature:
                tickets = np.cumsum((prices / prices.max()) ** (1 / temperature))
                drawn = tickets.searchsorted(chance.random() * tickets[-1], "right")
            else:
                drawn = prices.argmax()
            page.append(quote.words[int(drawn) + 1])
            return page[-1]

        return (draw() for _ in count())

    def tree(self, context: Text = "", depth: int = 2, width: int = 8) -> Tree | None:
        """The trader with this context and its descendants, or None if there is none.

        With no context, the tree starts at the maker.
        """
        numbers = self.vocabulary.find(as_words(context))
        sizes = whole_number("depth", depth), whole_number("width", width)
        return self.rules.tree(numbers, *sizes)

    def similar(self, word: str, top: int = 8) -> list[tuple[str, float]]:
        """The words whose roles are nearest to this one's, with their cosines."""
        roles, word = self.roles(), one_word(word)
        numbers = np.array(self.vocabulary.find([word]), np.intp)
        if not 0 < numbers[0] < roles.size:
            where = "on any page that it has finished"
            raise AgoraError(f"The market has not met {word!r:.40} {where}.")
        most = min(whole_number("top", top), roles.size)
        (found,), (cosines,) = (each.tolist() for each in roles.nearest(numbers, most))
        pairs = zip(self.vocabulary.spell(found), cosines, strict=True)
        return [(other, min(cosine, 1.0)) for other, cosine in pairs if other]

    def roles(self) -> Roles:
        """Every word's role vector."""
        if self.rules.roles is None:
            raise AgoraError("This market has no analyst, so its words have no roles.")
        return self.rules.roles

    def census(self) -> Census:
        """How many traders and counts the market holds."""
        return self.rules.census()

    # For those who price the same pages again and again. These leave the guests out.

    def batch(self, pages: Sequence[Page]) -> Batch:
        """Some pages laid out as arrays, for `price_batch`."""
        return Batch(pages, self.vocabulary)

    def price_batch(self, batch: Batch) -> Floats:
        """The house's cost in bits for each word of a batch, with learning off."""
        return self.rules.price(batch)

    @property
    def revision(self) -> object:
        """Something that changes whenever a price might have."""
        return self.words_read, len(self.open_page), len(self.sleeps)

    @property
    def caches_batches(self) -> bool:
        """Whether pricing a batch again is much quicker than pricing a new one."""
        return self.rules.caches_batches

    def house_costs(self, pages: Sequence[Page]) -> Floats:
        """Short pages, such as single sentences, go in batches of as many words."""
        words_at_once = PAGES_AT_ONCE * self.settings.page_words
        batches = map(self.batch, in_groups(pages, map(len, pages), words_at_once))
        return np.concatenate([np.zeros(0), *map(self.price_batch, batches)])


def train(
    *texts: Text,
    settings: Settings | None = None,
    progress: bool = False,
    **changes: Any,
) -> Market:
    """A market that has read all of some texts, under the reformed rules.

    No page is sealed, and there is no exam. `settings` and `changes` are as for
    `Market`, so a whole `Settings` brings its own rules.

    >>> train("The king is dead.", "Long live the king.").words_read
    10
    """
    market = Market(settings or Settings(rules="reformed"), **changes)
    finish(market.reading(texts), progress=progress)
    if not market.words_read:
        raise AgoraError("The text has no words in it.")
    return market
