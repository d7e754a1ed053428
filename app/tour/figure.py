"""What every live figure has: state, actions, a view, and perhaps a long job."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar

from agora import AgoraError, Market, Run
from agora.display.markup import Child, Html, h
from tour.job import Job, Work
from tour.session import Session
from tour.shared import SharedState


class Figure:
    """An element with `data-do="name.act"` calls `on_act(value)`, then `view`."""

    name: ClassVar[str]
    # It is drawn again whenever the run moves on.
    follows_run: ClassVar[bool] = True
    # Until the page is live, it shows the build's recording.
    recorded: ClassVar[bool] = True
    # Its first view would hold up a click on Read, so that waits until it is seen.
    slow_to_draw: ClassVar[bool] = False
    # The essay around it is true of the classic rules alone.
    classic_prose: ClassVar[bool] = False
    # It has nothing to show until something has been read.
    asks_market: ClassVar[bool] = False
    # If it does not ask the market: the actions that are about the run.
    questions: ClassVar[tuple[str, ...]] = ()
    # It can be linked to, and shown alone.
    shareable: ClassVar[bool] = True
    # The only actions that a link may carry out: those that `linked` can give.
    link_actions: ClassVar[tuple[str, ...]] = ()
    # For each action that needs one, the group of packages to fetch first.
    packages: ClassVar[Mapping[str, str]] = {}

    def __init__(self, shared: SharedState) -> None:
        self.shared = shared
        self.job: Job | None = None
        self.restart()

    def restart(self) -> None:
        """Forget whatever belonged to the last run."""

    def view(self) -> Child:
        raise NotImplementedError

    def is_question(self, act: str) -> bool:
        """Whether an action is about the run on show, and so needs the live one."""
        steps = act == "arrow" and self.recorded
        return self.asks_market or steps or act in self.questions

    def linked(self) -> dict[str, str]:
        """What a link to this figure holds: actions, in order, with their values.

        Opening the link calls `on_ACTION(value)` for each that is in `link_actions`.
        Nothing that the reader has typed or opened may be among the values.
        """
        return {}

    def on_arrow(self, direction: str) -> None:
        """Go "back" or "forward", when the figure is shown alone."""

    def in_sight(self) -> None:
        """The reader can see this figure, and the market is at rest."""

    def record(self) -> None:
        """Get ready to be shown in the recording that the build makes."""
        self.in_sight()

    @property
    def session(self) -> Session:
        return self.shared.session

    @property
    def run(self) -> Run:
        return self.shared.session.run

    @property
    def market(self) -> Market:
        return self.shared.session.market

    def on_cancel(self, _: str) -> None:
        self.job = None

    def start(self, work: Work) -> None:
        self.job = Job(work)

    def progress(self) -> Html | None:
        return (
            h("div.controls", self.job.view(), self.button("cancel", "Cancel"))
            if self.job
            else None
        )

    # Controls

    def do(self, act: str) -> str:
        return act if "." in act else f"{self.name}.{act}"

    def button(
        self,
        act: str,
        *label: Child,
        value: object = "",
        look: str = "",
        **more: object,
    ) -> Html:
        return h(
            f"button.{look}",
            *label,
            type="button",
            data_do=self.do(act),
            data_value=value,
            **more,
        )

    def field(
        self, act: str, label: str, value: object, look: str = "", **more: object
    ) -> Html:
        box = h(
            "input",
            **({"type": "text"} | more),
            value=value,
            data_do=self.do(act),
            id=f"{self.name}-{act}",
        )
        return h(f"label.field.{look}", h("span", label), box)

    def text_field(self, act: str, label: str, value: str) -> Html:
        plain = {
            "autocomplete": "off",
            "autocapitalize": "none",
            "spellcheck": "false",
            "dir": "auto",
        }
        return self.field(act, label, value, "wide", maxlength=300, **plain)

    def slider(
        self,
        act: str,
        label: str,
        value: float,
        low: float,
        high: float,
        step: float = 1,
    ) -> Html:
        return self.field(
            act, label, value, "wide", type="range", min=low, max=high, step=step
        )

    def menu(
        self,
        act: str,
        label: str,
        options: dict[str, str],
        chosen: object,
        **more: object,
    ) -> Html:
        items = (
            h("option", text, value=key, selected=key == str(chosen))
            for key, text in options.items()
        )
        return h(
            "label.field",
            h("span", label),
            h("select", items, data_do=self.do(act), id=f"{self.name}-{act}", **more),
        )


def waiting(message: str) -> Html:
    """An empty figure, with a way to fill it."""
    return h(
        "div.empty",
        h("p", message),
        h(
            "button",
            "Read the whole book now",
            type="button",
            data_do="controls.finish",
        ),
    )


def stats(values: Mapping[str, Child]) -> Html:
    """A few headline numbers."""
    return h(
        "dl.stats",
        (h("div", h("dt", label), h("dd", value)) for label, value in values.items()),
    )


def table(
    heads: Iterable[Child], rows: Iterable[Sequence[Child]], look: str = ""
) -> Html:
    """A table whose first column names its rows."""
    head = h("thead", h("tr", (h("th", text, scope="col") for text in heads)))
    body = (
        h("tr", h("th", row[0], scope="row"), (h("td", cell) for cell in row[1:]))
        for row in rows
    )
    return h(f"table.ranking.{look}", head, h("tbody", body))


def or_else(view: Callable[[], Child]) -> Child:
    """A view, or the reason why there is none."""
    try:
        return view()
    except AgoraError as error:
        return h("p.empty", str(error))


def within(value: str, low: float, high: float) -> float:
    """A number that the reader typed or dragged, held in range."""
    try:
        return min(high, max(low, float(value)))
    except ValueError:
        return low
