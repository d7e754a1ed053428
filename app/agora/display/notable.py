"""A guest's best or worst bet, in the sentence where it was made."""

from agora.display.markup import Html, h, html
from agora.display.numbers import signed
from agora.display.words import shortened
from agora.records import NotableBet
from agora.text.words import SENTENCE_ENDS, gaps, join

SHORTEST_LEAD, LONGEST_LEAD = 8, 18  # words shown before a bet


def words_before(bet: NotableBet) -> Html:
    """What leads up to the word, from the start of a sentence if one is near enough."""
    lead = [shortened(word) for word in bet.context[-LONGEST_LEAD:]]
    ends = (
        at for at, word in enumerate(lead[:-SHORTEST_LEAD]) if word in SENTENCE_ENDS
    )
    start = max(ends, default=-1) + 1
    cut = not start and len(bet.context) > LONGEST_LEAD
    *_, gap = gaps([*lead, bet.word])
    return html(cut and "… ", join(lead[start:]), gap)


def bits_saved(bet: NotableBet, unit: str = "") -> Html:
    look = "gain" if bet.bits_saved > 0 else "loss"
    places = 2 if abs(bet.bits_saved) >= 0.01 else 4
    return h(f"b.{look}", signed(bet.bits_saved, places), unit)
