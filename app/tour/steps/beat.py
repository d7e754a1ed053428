"""Beat the market: the reader writes a bettor, and it sits the exam beside the house.

No code of the reader's runs here. This figure asks the browser to run it in a sandbox
(see tour/browser/editor.py), and draws what comes back.
"""

import base64
from importlib.util import decode_source
from typing import Any

from agora import AgoraError, catalogue
from agora.core.checks import require
from agora.display.markup import Child, Html, h
from agora.market import RULES
from agora.reforms import BETTORS
from tour.beat import attempts as kept
from tour.beat import views
from tour.beat.challenges import (
    CHALLENGES,
    PLACES,
    SAMPLES,
    STARTER,
    Challenge,
    Opponent,
)
from tour.beat.outcomes import Fault, Score, decoded
from tour.figure import Figure, table, within
from tour.offered import under_rules

LONGEST_CODE = 100_000  # characters
SIDES = {"best": "Its best bets", "worst": "Its worst bets"}


class Beat(Figure):
    name = "beat"
    follows_run = recorded = False
    link_actions = ("challenge",)  # a link can neither run code nor bring any
    _ticket = 0  # counts the runs, so that a late answer is not taken for a new one
    running = False

    def restart(self) -> None:
        if self.running:
            self.on_stop("")
        self.opponent = Opponent(self.session.book, self.session.offered_settings)
        self.code = self.message = ""
        self.ran = self.opponent  # the opponent in the latest run
        self.fault: Fault | None = None
        self.attempt: kept.Attempt | None = None
        self.shown = dict.fromkeys(SIDES, 0)
        # A score is drawn once, as it arrives.
        self._headline = self._stakes = Html()
        self._bets: dict[str, list[Html]] = {}

    @property
    def samples(self) -> dict[str, str]:
        sources: dict[str, str] = self.shared.measured.get("samples", {})
        return sources

    def linked(self) -> dict[str, str]:
        chosen = [at for at, c in enumerate(CHALLENGES, 1) if self._is_chosen(c)]
        return {"challenge": str(chosen[0])} if chosen else {}

    def on_arrow(self, direction: str) -> None:
        number = int(self.linked().get("challenge", 0))
        self.on_challenge(str(number + (1 if direction == "forward" else -1)))

    # Choosing the opponent

    def on_challenge(self, number: str) -> None:
        self.opponent = CHALLENGES[int(within(number, 1, len(CHALLENGES))) - 1].opponent

    def on_book(self, book: str) -> None:
        if book in self._books():
            self.opponent = Opponent(book, self.opponent.settings)

    def on_rules(self, rules: str) -> None:
        settings = under_rules(self.opponent.settings, rules)
        self.opponent = Opponent(self.opponent.book, settings)

    # Changing the code

    def on_sample(self, name: str) -> None:
        if name in self.samples:
            self._edit(self.samples[name])

    def on_restore(self, key: str) -> None:
        if attempt := kept.attempts(self.shared.stored_items).get(key):
            self._edit(attempt.code)

    def on_open(self, file: dict[str, str]) -> None:
        """Put a file in the editor, decoded as Python itself would decode it."""
        try:
            code = decode_source(base64.b64decode(file["content"]))
            require("\0" not in code, "text")
        except (SyntaxError, ValueError, LookupError):
            raise AgoraError(
                f"{file['name']} was not opened: it is not Python saved as UTF-8."
            ) from None
        self._edit(_within_limit(code))
        self.message = f"Opened {file['name']}. Read it, and then press Run."

    def on_download(self, code: str) -> None:
        self.shared.download("bettor.py", code.encode(errors="replace"))

    def _edit(self, code: str) -> None:
        """The browser keeps the menu of samples in step with the editor."""
        self.message, self.fault = "", None
        self.shared.for_browser["bettor"] = {
            "edit": code,
            "sample": self._sample_with(code),
        }

    def _sample_with(self, code: str) -> str:
        same = (n for n, each in self.samples.items() if each.strip() == code.strip())
        return next(same, "")

    # Running

    def on_run(self, code: str) -> None:
        opponent = self.opponent
        request = {"link": opponent.query(), "code": _within_limit(code)}
        if opponent.own:
            request["text"] = self.shared.stored_items[opponent.book].content
        self._ticket += 1
        self.running, self.code, self.ran = True, code, opponent
        self.message, self.fault, self.attempt = "", None, None
        self.shared.for_browser["bettor"] = {"run": request, "ticket": self._ticket}

    def on_check(self, book: str) -> None:
        self.opponent = self.ran
        self.on_book(book)
        self.on_run(self.code)

    def on_stop(self, _: str) -> None:
        if self.running:
            self.running, self.message, self._bets = False, "Stopped.", {}
            self.shared.for_browser["bettor"] = {"stop": True}

    def on_answer(self, answer: dict[str, Any]) -> None:
        """Take the sandbox's `outcome`, or the reason why the run `failed`."""
        if not self.running or answer["ticket"] != self._ticket:
            return
        self.running, self._bets = False, {}
        try:
            failed = answer.get("failed")
            outcome = Fault(failed) if failed else decoded(answer["outcome"])
            if isinstance(outcome, Score):
                self._take(outcome)
                return
        except Exception:  # values of the right types may still not fit together
            outcome = Fault("The score that came back from the bettor made no sense.")
        self.fault = outcome
        if outcome.lines:
            self.shared.for_browser["bettor"] = {
                "blame": outcome.lines[-1],
                "in": self.code,
            }

    def _take(self, score: Score) -> None:
        account, ran, stored_items = score.account, self.ran, self.shared.stored_items
        columns = (each.columns for each in score.best + score.worst)
        require(all(c.kind in BETTORS for row in columns for c in row), "bettors")
        title = self._books().get(ran.book, "A removed book")
        sides = (account.best, score.best), (account.worst, score.worst)
        bets = [list(map(views.bet_view, bets[:3], tables)) for bets, tables in sides]
        self._headline = views.headline(score, title, ran.market())
        self._stakes = views.stake_chart(account, ran.settings, title, ran.market())
        self._bets = dict(zip(SIDES, bets, strict=True))
        self.shown = dict.fromkeys(SIDES, 0)
        sample, saved = self._sample_with(self.code), account.bits_per_word_saved
        name = SAMPLES.get(sample) or kept.draft_name(stored_items, self.code)
        self.attempt = kept.Attempt(
            name, self.code, ran.book, title, ran.market(), round(saved, PLACES)
        )
        kept.keep_attempt(stored_items, self.attempt)
        self.message = f"{name} saved {views.saving(saved)} bits a word."

    def on_bet(self, which: str) -> None:
        side, _, number = which.partition(" ")
        if self._bets.get(side):
            self.shown[side] = int(within(number, 0, len(self._bets[side]) - 1))

    # Drawing

    def view(self) -> Child:
        starter = self.samples.get(STARTER, "")
        return (
            h("div.challenges", map(self._challenge, CHALLENGES)),
            self._menus(),
            # The browser fills each element that is marked as preserved.
            h("div.code", h("pre", starter), **_preserved("bettor-code")),
            h(
                "div.controls",
                self.button(
                    "run",
                    "Run",
                    look="primary",
                    data_from="bettor-code",
                    data_prepare=" ".join(self._likely_links()),
                    **_named("bettor-run"),
                ),
                self.button(
                    "stop",
                    "Stop",
                    aria_disabled=str(not self.running).lower(),
                    **_named("bettor-stop"),
                ),
                h("span.progress", **_preserved("bettor-progress")),
                h("span.spreads", self.message, role="status", id="bettor-status"),
                self._file_buttons(),
                id="bettor-buttons",
            ),
            views.fault_view(self.fault, self.code) if self.fault else None,
            h(
                "pre.printed",
                tabindex=0,
                role="group",
                aria_label="What the bettor printed",
                **_preserved("bettor-printed"),
            ),
            self._result(),
            self._attempts(),
        )

    def _likely_links(self) -> list[str]:
        """This book under the chosen rules, and then the others, to be read ahead."""
        book, settings = self.opponent.book, self.opponent.settings
        markets = (under_rules(settings, rules) for rules in (settings.rules, *RULES))
        links = (f"?{Opponent(book, each).query()}" for each in markets)
        return [] if self.opponent.own else list(dict.fromkeys(links))

    def _books(self) -> dict[str, str]:
        books = {name: corpus.title for name, corpus in catalogue().items()}
        return books | {b.key: b.name for b in self.shared.stored_items.of_kind("book")}

    def _is_chosen(self, challenge: Challenge) -> bool:
        return challenge.opponent.query() == self.opponent.query()

    def _challenge(self, challenge: Challenge) -> Html:
        number, opponent = CHALLENGES.index(challenge) + 1, challenge.opponent
        par = self.shared.measured.get("pars", {}).get(challenge.sample)
        best = kept.best_saving(self.shared.stored_items, opponent)
        standing: Child = None
        if par is not None and best is not None:
            verdict = "beaten" if best > par else "matched" if best == par else ""
            look = "span.gain" if verdict else "span"
            said = f"✓ {verdict}:" if verdict else "your best"
            standing = h(look, f"{said} {views.saving(best)}")
        return self.button(
            "challenge",
            h("b", f"{number}. {challenge.title}"),
            h("span.quiet", f"{self._books()[opponent.book]}, {opponent.market()}"),
            h("span.hint", challenge.hint),
            par is not None
            and h("span.par", h("b", f"Par {views.saving(par)}"), standing),
            value=number,
            aria_pressed=str(self._is_chosen(challenge)).lower(),
            data_testid=f"challenge-{number}",
        )

    def _menus(self) -> Html:
        samples, opponent = {"": "Your own code", **SAMPLES}, self.opponent
        markets = {rules: rules for rules in RULES}
        markets[opponent.settings.rules] = opponent.market()
        return h(
            "div.controls.menus",
            self.menu("sample", "Bettor", samples, STARTER, data_preserved=True),
            self.menu("book", "Book", self._books(), opponent.book),
            self.menu("rules", "Market", markets, opponent.settings.rules),
            h(
                "span.quiet.small",
                "Ctrl+Enter runs. Esc, then Tab, leaves the editor.",
                id="bettor-keys",
            ),
            id="bettor-menus",
        )

    def _file_buttons(self) -> Html:
        chooser = h("input", type="file", accept=".py", **_named("bettor-file"))
        return h(
            "span.files",
            h("button", "Undo", type="button", **_named("bettor-undo")),
            h("label.file", "Open…", chooser),
            self.button("download", "Download", data_from="bettor-code"),
        )

    def _result(self) -> Child:
        if not self._bets:
            return None
        panels = h("div.trio", self._stakes, map(self._side, SIDES))
        if not self.attempt:  # the last result holds its place until the next comes
            headline = Html(self._headline.replace(' data-testid="bettor-saving"', ""))
            return h("div.result", headline, panels, inert=True, id="bettor-result")
        return h(
            "div.result",
            self._headline,
            panels,
            self._check(self.attempt),
            id="bettor-result",
        )

    def _side(self, side: str) -> Html:
        bets, shown = self._bets[side], self.shown[side]
        chips = (
            self.button(
                "bet",
                at + 1,
                value=f"{side} {at}",
                look="small.chip",
                aria_pressed=str(at == shown).lower(),
                aria_label=f"{side.capitalize()} bet {at + 1}",
            )
            for at in range(len(bets))
        )
        none = f"It {'saved' if side == 'best' else 'lost'} nothing on any exam word."
        return h(
            "div",
            h("p.label", SIDES[side], h("span.chips", chips)),
            bets[shown] if bets else h("p.lead", none),
        )

    def _check(self, attempt: kept.Attempt) -> Child:
        """Compare this code's savings on each book, and offer one more."""
        same = {
            each.book: each
            for each in kept.attempts(self.shared.stored_items).values()
            if (each.code, each.market) == (attempt.code, attempt.market)
        }
        found = (f"{views.saving(a.saved)} on {a.title}" for a in same.values())
        said = f"This code saved {', '.join(found)}."
        if len(same) == 1:
            said += " Does it know the language, or only this exam?"
        fresh = [corpus for name, corpus in catalogue().items() if name not in same]
        offers = (
            self.button(
                "check",
                f"Check it on {corpus.title}",
                value=corpus.name,
                data_testid="bettor-check",
            )
            for corpus in fresh[:1]
        )
        return h("div.controls.aside", h("span.spreads", said), offers)

    def _attempts(self) -> Child:
        rows = [
            (
                self.button(
                    "restore",
                    each.name,
                    value=key,
                    look="bare",
                    title="Put this code back in the editor",
                ),
                h("bdi", each.title),
                each.market,
                views.saving(each.saved),
            )
            for key, each in reversed(kept.attempts(self.shared.stored_items).items())
        ]
        heads = "Your attempts", "Book", "Market", "Saved"
        return rows and h(
            "div", table(heads, rows, "attempts"), **_named("bettor-attempts")
        )


def _named(name: str) -> dict[str, Any]:
    return {"id": name, "data_testid": name}


def _preserved(name: str) -> dict[str, Any]:
    return _named(name) | {"data_preserved": True}


def _within_limit(code: str) -> str:
    if len(code) > LONGEST_CODE:
        raise AgoraError(
            f"A bettor in the page can have {LONGEST_CODE:,} characters at the most. "
            "The command line takes more."
        )
    return code


FIGURES = (Beat,)
