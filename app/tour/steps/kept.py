"""What this browser keeps for the reader, and saving the market as a file."""

import agora
from agora import AgoraError, saved
from agora.display.markup import Child, h
from agora.display.numbers import counted
from agora.files import ENCODINGS
from tour.figure import Figure
from tour.link import Link
from tour.pins import pin_key
from tour.session import Plan
from tour.stored import StoredItem, StoredItems


class Kept(Figure):
    name = "kept"
    follows_run = recorded = shareable = False
    questions = ("download",)

    def restart(self) -> None:
        self.confirming = False

    def on_download(self, _: str) -> None:
        if not self.market.words_read:
            raise AgoraError(
                "The market has read nothing yet, so there is nothing to save."
            )
        self.shared.download(f"market{saved.SUFFIX}", saved.to_bytes(self.market))
        self.shared.notices.append(
            "Take care in sharing it: a saved market contains the words that it has "
            "read, yours included."
        )

    def on_open(self, key: str) -> None:
        self.shared.open_market(key)

    def on_close(self, _: str) -> None:
        self.shared.close_market()

    def on_remove(self, key: str) -> None:
        plan = self.session.plan
        if key in (plan.book, plan.market) or key in self.session.additions:
            raise AgoraError(
                "This run depends on it. Reset, or choose another book, and then "
                "remove it."
            )
        self.shared.stored_items.remove(key)
        if pin_key(key) in self.shared.stored_items:
            self.shared.stored_items.remove(pin_key(key))

    def on_confirm(self, value: str) -> None:
        self.confirming = bool(value)

    def on_forget(self, where: str) -> None:
        self.shared.stored_items, self.shared.places = StoredItems(), []
        self.shared.guessed_file = None
        self.shared.begin(Plan(Link()))
        self.shared.for_browser["forget"] = where
        self.shared.notices.append(
            "This browser no longer holds any of your texts or places."
        )

    def view(self) -> Child:
        stored_items = self.shared.stored_items
        items = [
            self._item(each)
            for kind in ("page", "book", "market")
            for each in stored_items.of_kind(kind)
        ]
        forgetting: Child = self.button(
            "confirm", "Forget everything…", value="yes", id="forget"
        )
        if self.confirming:
            forgetting = (
                self.button("confirm", "No, keep it", id="forget"),
                self.button(
                    "forget", "Yes, forget it all", value="everywhere", look="danger"
                ),
            )
        if not self.shared.storing:
            state = "This browser blocks storage, so nothing will be kept."
        else:
            state = "Kept in this browser" if items else "No texts are kept yet."
        return (
            h(
                "div.controls",
                h("span.label.spreads", state),
                self.button("download", "Download this market"),
                forgetting,
            ),
            self._encodings(),
            items and h("ul.kept", items),
        )

    def _encodings(self) -> Child:
        guess = self.shared.guessed_file
        if not guess or guess.book != self.session.book:
            return None
        names = {name: f"{label} ({name})" for name, label in ENCODINGS.items()}
        names.setdefault(guess.encoding, guess.encoding)
        menu = self.menu(
            "own.encoding", "Encoding", names, guess.encoding, data_testid="encoding"
        )
        opening = agora.join(self.run.pages[0])[:80]
        return h("div.controls", menu, h("span", h("bdi.said", opening, "…")))

    def _item(self, each: StoredItem) -> Child:
        plan, addition = self.session.plan, self.session.additions.get(each.key)
        if each.kind == "page":
            note = (
                f"added to this run as {counted(len(addition.pages), 'page')}"
                if addition
                else "not in this run"
            )
            acts = {"own.show": "Show"} | ({} if addition else {"own.read": "Read it"})
        else:
            in_use = each.key in (plan.book, plan.market)
            note = f"{each.kind}, open now" if in_use else each.kind
            opens = "controls.corpus" if each.kind == "book" else "open"
            acts = {} if in_use else {opens: "Open"}
            if each.key == plan.market:
                acts = {"close": "Close"}
        buttons = (
            self.button(
                act,
                label,
                value=each.key,
                look="small",
                aria_label=f"{label}: {each.name}",
            )
            for act, label in (acts | {"remove": "Remove"}).items()
        )
        return h(
            "li",
            h("span", h("bdi.said", each.name), " ", h("span.quiet", note)),
            h("span", buttons),
        )


FIGURES = (Kept,)
