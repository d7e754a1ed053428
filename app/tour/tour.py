"""The whole tour behind one call: a request comes in, and changed figures go out."""

import gc
import time
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from agora import AgoraError
from tour import places as stored_places
from tour.figure import Figure
from tour.figures import BAR, CHROME, FIGURES
from tour.frame import Frame, Report
from tour.later import groups_needed
from tour.link import Link, made_no_sense, parse
from tour.pins import adopt_pins
from tour.player import FRAME, HURRIED_FRAME, SLICE
from tour.session import Session
from tour.shared import SharedState
from tour.snapshots import Snapshots
from tour.stored import StoredItems

Message = dict[str, Any]
# These act at once, even while the page is catching up. Other actions wait for it.
INTERRUPTS = ("controls.reset", "controls.corpus", "kept.forget")
FROM_NEWER_RELEASE = (
    "Some stored data is from a newer release of Agora, and cannot be used by this one."
)


@dataclass(frozen=True)
class Action:
    name: str  # "figure.act"
    value: Any = ""
    repeat: bool = False  # it is the second click of a double click
    from_link: bool = False


async def _load_nothing(group: str) -> None:
    """Outside a browser, every package is installed already."""


def _raise(error: Exception) -> None:
    raise error


class Tour:
    def __init__(
        self,
        measured: Message,
        deflate: Callable[[bytes], Awaitable[int]],
        load: Callable[[str], Awaitable[None]] = _load_nothing,
        report: Report = _raise,
        snapshots: Snapshots | None = None,
    ) -> None:
        """`deflate` gives the size in bits of some bytes, compressed.

        `load` fetches a group of packages that the page starts without. `report` is
        told when a figure fails. The default raises the error, which stops a build or
        a test; the page logs it and goes on. With no `snapshots`, going back to a place
        is always reading that far again.
        """
        self._measured, self._deflate = measured, deflate
        self._load, self._report, self._snapshots = load, report, snapshots

    @property
    def figures(self) -> dict[str, Figure]:
        return {name: frame.figure for name, frame in self._frames.items()}

    def view(self, figure: Figure) -> str:
        return self._frames[figure.name].view()

    def open(
        self,
        query: str = "",
        stored: Iterable[Message] = (),
        places: Sequence[tuple[str, Message]] = (),
    ) -> None:
        """Start from a link's query, and from the texts and places in storage."""
        shared = self.shared = SharedState(StoredItems(stored), self._measured)
        link, shared.notices = parse(query)
        records = [record for _, record in places]
        newer = any(map(stored_places.from_newer_release, records))
        if newer or shared.stored_items.from_newer_release:
            shared.notices.append(FROM_NEWER_RELEASE)
        adopt_pins(shared.stored_items, records)
        shared.places = stored_places.read_places(places)
        link = self._without_unknown_figures(link)
        shared.alone = link.alone
        try:
            shared.open_link(link)
        except AgoraError as error:
            shared.notices.append(f"This run cannot be opened. {error}")
        self._frames = {
            kind.name: Frame(kind, shared, self._report) for kind in FIGURES
        }
        self._session, self._changes = shared.session, _shown_changes(shared.session)
        self._unseen = {kind.name for kind in FIGURES if kind.slow_to_draw}
        self._stale = self._frames.keys() - self._unseen
        self._shown: dict[str, str] = {}
        self._held = [Action(*each, from_link=True) for each in link.actions]
        # The address keeps a figure's state until the reader does something.
        self._opened: Link | None = link
        self._last_used, self._last_was_lasting = BAR[0], False
        self._drawn_at = self._bar_drawn_at = 0.0
        if self._snapshots:
            self._snapshots.discard_unusable(shared.stored_items)

    async def respond(self, request: Message) -> Message:
        """A request may `open` the tour or `do` an action. Any other lets work go on.

        An action that may open another run comes with the `places` in storage.
        """
        if "open" in request:
            self.open(**request["open"])
        shared = self.shared
        if "places" in request:
            shared.places = stored_places.read_places(request["places"])
        if request.get("storing", True) != shared.storing:
            shared.storing = not shared.storing
            shared.redraw.add("kept")
        wait: float | None = 0.0
        if self._snapshots:
            await self._snapshots.skip_ahead(shared.session)
        session, started = shared.session, time.monotonic()
        words_read = session.market.words_read
        if "do" in request:
            self._opened = None
            value, repeat = request.get("value", ""), request.get("repeat", False)
            await self._act(Action(request["do"], value, repeat))
        else:
            wait = await self._work()
        if session.market.words_read != words_read or shared.player.busy(session.run):
            session.reading_seconds += time.monotonic() - started
        restarted = shared.session is not self._session
        await self._notice_changes()
        # The first reply makes the page ready, and so it has only the bar to draw.
        visible = [] if "open" in request else request.get("visible", [])
        self._stale |= self._unseen.intersection(visible)
        self._unseen.difference_update(visible)
        if wait is None and shared.live:
            for name in visible:
                self._frames[name].in_sight()
        if restarted:
            # WebAssembly memory never shrinks, so the old run must go before the new
            # one grows. Every figure is drawn at once, so that none shows the old run.
            gc.collect()
            figures = self._changed_views(self._frames)
        else:
            wanted = [request.get("do", "").partition(".")[0], *visible]
            figures = self._draw(wanted, urgent="do" in request, idle=wait is None)
        working = any(figure.job for figure in self.figures.values())
        if working or (wait is None and self._due()):
            wait = 0.0
        if snapshots := self._snapshots:
            self._discard_snapshots(snapshots)
            if wait is None and snapshots.store.busy:
                wait = FRAME
        return {"figures": figures, "wait": wait, **self._news()}

    def _news(self) -> Message:
        """What the browser has to show, store and do, besides drawing figures."""
        shared = self.shared
        link, place = shared.link(), shared.place_to_store()
        opened = self._opened
        if opened and (opened.start, opened.events) == (link.start, link.events):
            link = replace(link, words_read=opened.words_read, actions=opened.actions)
        news = {
            "state": self._state(),
            "live": shared.live,
            "query": link.query(),
            "about": {
                "book": shared.session.title,
                "settings": shared.session.changed(),
            },
            "place": place and place.record(),
            "place_key": link.start.query(),
            "notices": list(dict.fromkeys(shared.notices)),
            "store": shared.stored_items.unsaved,
            **shared.for_browser,
        }
        shared.notices, shared.stored_items.unsaved, shared.for_browser = [], {}, {}
        return news

    def _without_unknown_figures(self, link: Link) -> Link:
        """Drop the parts of a link that no figure takes, and say so."""
        kinds = {kind.name: kind for kind in FIGURES if kind.shareable}

        def taken(action: str) -> bool:
            name, _, act = action.partition(".")
            return name in kinds and act in kinds[name].link_actions

        unknown = [action[:30] for action, _ in link.actions if not taken(action)]
        if link.alone and link.alone not in kinds:
            link, unknown = replace(link, alone=None), [*unknown, "figure"]
        if unknown:
            self.shared.notices.append(made_no_sense(unknown))
        return replace(link, actions=tuple(a for a in link.actions if taken(a[0])))

    # Acting and working

    async def _act(self, action: Action) -> None:
        shared = self.shared
        name, _, act = action.name.partition(".")
        frame = self._frames[name]
        if not shared.live and act != "share" and frame.figure.is_question(act):
            shared.catch_up_with_recording()
        if action.name in INTERRUPTS:
            self._held.clear()
        elif shared.catching_up:
            self._held.insert(0 if action.from_link else len(self._held), action)
            return
        if action.repeat and self._last_was_lasting:
            return
        before, notices = self._lasting_state(), len(shared.notices)
        if action.from_link:
            frame.act_on_link(act, action.value)
        elif group := frame.kind.packages.get(act):
            with frame.contained():
                for each in groups_needed(group, action.value):
                    await self._load(each)
                frame.act(act, action.value)
        else:
            frame.act(act, action.value)
        self._last_used = name
        self._last_was_lasting = before != self._lasting_state()
        shared.live |= shared.session.started or shared.player.playing
        self._stale.add(name)
        if name in CHROME or len(shared.notices) > notices:
            # A control may hold a value that was refused, so it is sent again.
            for each in name, *shared.redraw:
                self._shown.pop(each, None)

    def _lasting_state(self) -> object:
        """If a click changes this, the second half of a double click is dropped."""
        shared = self.shared
        journal = shared.session.place().journal
        return (
            id(shared.session),
            journal,
            len(shared.stored_items),
            len(shared.for_browser),
        )

    async def _work(self) -> float | None:
        """Gives the seconds until there is more to do, or None if there is none."""
        shared, wait = self.shared, None
        if self._held and not shared.catching_up:
            await self._act(self._held.pop(0))
            return 0.0
        # If reading fails, it stops, and the controls say so.
        if job := shared.catching_up:
            shared.catching_up = None
            with self._frames["controls"].contained():
                shared.catching_up = job if job.advance(2 * SLICE) else None
            if not shared.catching_up:
                self._stale |= self._frames.keys() - self._unseen
            return 0.0
        with self._frames["controls"].contained():
            if self._keep_snapshot():
                return 0.0
            wait = shared.player.advance(shared.session.run)
        if wait is None:
            shared.player.pause()
        # The figure that the reader last used does not wait behind the others.
        frames = self._frames[self._last_used], *self._frames.values()
        if frame := next((each for each in frames if each.figure.job), None):
            job = frame.figure.job
            self._stale.update(
                name for name, each in self.figures.items() if each.job is job
            )
            before = self._lasting_state()
            frame.work(SLICE)
            self._last_was_lasting |= before != self._lasting_state()
            return 0.0
        return wait

    def _keep_snapshot(self) -> bool:
        """Do a little of a snapshot, if one is due. Gives whether it did."""
        shared = self.shared
        if not (self._snapshots and shared.storing and shared.place_to_store()):
            return False
        at_rest = not shared.player.busy(shared.session.run)
        return self._snapshots.advance(shared.session, at_rest=at_rest)

    def _discard_snapshots(self, snapshots: Snapshots) -> None:
        """Whatever the reader has just removed or forgotten goes from these too."""
        if "forget" in self.shared.for_browser:
            snapshots.discard_all()
        for key, record in self.shared.stored_items.unsaved.items():
            if record is None:
                snapshots.discard_holding(key)

    async def _notice_changes(self) -> None:
        session = self.shared.session
        changes = _shown_changes(session)
        if session is not self._session:
            for frame in self._frames.values():
                frame.restart()
            if self._snapshots:
                self._snapshots.restart()
            self._stale.update(self._frames)
        elif changes != self._changes:
            self._stale.update(
                name for name, frame in self._frames.items() if frame.kind.follows_run
            )
        self._session, self._changes = session, changes
        if session.deflate is None:
            (running, whole), exam = session.exam_texts(), session.run.exam
            session.deflate = await self._deflate(running) / sum(map(len, exam.running))
            session.whole_deflate = session.deflate
            if exam.sampled:
                session.whole_deflate = await self._deflate(whole) / exam.words

    # Drawing

    def _due(self) -> set[str]:
        """The figures that are out of date, and can be drawn now."""
        shared = self.shared
        self._stale |= shared.redraw
        shared.redraw.clear()
        if shared.live and not (shared.catching_up or self._held):
            return set(self._stale)
        frames = self._frames
        return {
            n for n in self._stale if frames[n].error or not frames[n].kind.recorded
        }

    def _draw(self, wanted: list[str], *, urgent: bool, idle: bool) -> dict[str, str]:
        """Draw the bar and the figures in sight, at most once a frame while working.

        When there is no work, the rest are drawn, one at a time.
        """
        now, due, player = time.monotonic(), self._due(), self.shared.player
        busy = player.busy(self.shared.session.run)
        if busy and not urgent and now - self._bar_drawn_at < FRAME:
            return {}
        self._bar_drawn_at = now
        frame = HURRIED_FRAME if busy and player.hurried else FRAME
        names = dict.fromkeys(BAR)
        if urgent or idle or now - self._drawn_at >= frame:
            names |= dict.fromkeys(name for name in wanted if name in due)
        if idle and len(names) == len(BAR):
            rest = [name for name in self._frames if name in due - names.keys()]
            names |= dict.fromkeys(rest[:1])
        return self._changed_views(names)

    def _changed_views(self, names: Collection[str]) -> dict[str, str]:
        views = {name: self._frames[name].view() for name in names}
        if len(names) > len(BAR):
            self._drawn_at = time.monotonic()
        self._stale.difference_update(names)
        changed: dict[str, str] = {
            name: view for name, view in views.items() if view != self._shown.get(name)
        }
        self._shown |= changed
        return changed

    def _state(self) -> str:
        shared, run = self.shared, self.shared.session.run
        if shared.catching_up or self._held:
            asked = any(not action.from_link for action in self._held)
            return "reading" if asked else "loading"
        if shared.player.busy(run):
            return "reading"
        return "done" if run.done else "paused" if shared.session.started else "ready"


def _shown_changes(session: Session) -> object:
    """The exam may be sat a moment after the last word is read, so it counts too."""
    return session.changes, session.run.curve[-1:]
