"""The exam as the reading goes on, against the compressors."""

import math

from agora import AgoraError
from agora.display.markup import Child, h
from agora.display.numbers import counted
from agora.exam import as_bytes
from agora.opponents import xz_steps
from agora.run import Curve
from tour.charts import Mark, Row, chart, ink, level, margin_labels, mark, words_axis
from tour.figure import Figure
from tour.job import Work
from tour.pins import Pin
from tour.session import Session
from tour.shared import SharedState

HEIGHT = 300
HOPELESS = 30  # bits a word; past this, perplexity has too many digits to print


def exam_points(session: Session) -> list[tuple[int, float]]:
    """Bits per word at each sitting, and after each sleep that the reader asked for."""
    sittings = Curve(session.run.curve).sittings()
    return sorted(
        sittings
        + [
            (slept.sleep.words_read, slept.exam_after)
            for slept in session.requested_sleeps
        ],
        key=lambda p: p[0],
    )


def opponents(shared: SharedState, *, whole: bool = False) -> dict[str, float]:
    """Bits per word for each compressor whose figure is known.

    They are for the running exam, or with `whole` for all of it. The two differ for a
    long book, whose running exam is a sample.
    """
    session = shared.session
    on_sample = {"deflate": session.deflate, "xz": session.xz}
    on_whole = {
        "deflate": session.whole_deflate,
        "xz": shared.scores.get("xz"),
        "PPMd": shared.scores.get("ppmd"),
    }
    both = [on_whole] if whole else [on_sample]
    if not session.run.exam.sampled:
        both = [on_sample, on_whole]
    return {
        name: bits for known in both for name, bits in known.items() if bits is not None
    }


def curve(series: str, colour: str, **style: object) -> Mark:
    return mark(
        "line",
        None,
        {"series": series},
        x="words_read",
        y="bits_per_word",
        stroke=ink(colour),
        **style,
    )


def curve_rows(series: str, points: list[tuple[int, float]]) -> list[Row]:
    return [
        {"series": series, "words_read": words, "bits_per_word": bits}
        for words, bits in points
    ]


def book_words(session: Session) -> int:
    """Where the words axis ends."""
    return max(
        session.words_at_start + sum(map(len, session.open_pages)),
        session.market.words_read,
    )


class ExamChart(Figure):
    name = "exam"
    questions = ("pin", "unpin")

    def on_pin(self, _: str) -> None:
        if not self.run.done:
            raise AgoraError("Only a finished run can be pinned.")
        label = f"{self.session.title}, {self.session.changed()}"
        if self.session.exam_leaked:
            label += ", exam leaked"
        self.shared.pin = Pin(label, exam_points(self.session))

    def on_unpin(self, _: str) -> None:
        self.shared.pin = None

    def in_sight(self) -> None:
        if "xz" not in opponents(self.shared) and not self.job:
            self.start(self._run_xz())

    def _run_xz(self) -> Work:
        running = self.run.exam.running
        read = as_bytes(self.session.open_pages)
        bits = yield from xz_steps(read, as_bytes(running))
        self.session.xz = bits / sum(map(len, running))

    def view(self) -> Child:
        session, pin, rivals = self.session, self.shared.pin, opponents(self.shared)
        points = exam_points(session)
        pinned, pinned_as = (pin.points, f"pinned: {pin.label}") if pin else ([], "")
        most = max([book_words(session), *(words for words, _ in pinned[-1:])])
        values = [*rivals.values(), *(bits for _, bits in points + pinned)]
        domain = (
            max(math.floor(min(values) - 1) if points else 0, 0),
            math.ceil(max(values) + 0.5),
        )
        labels = [
            (bits, f"{name} {bits:.2f}", name.lower()) for name, bits in rivals.items()
        ]
        labels += [(bits, f"market {bits:.2f}", "market") for _, bits in points[-1:]]
        labels += [(bits, f"pinned {bits:.2f}", "quiet") for _, bits in pinned[-1:]]
        rows = curve_rows("market", points) + curve_rows(pinned_as, pinned)
        rows += [
            row
            for name, bits in rivals.items()
            for row in curve_rows(name, [(most, bits)])
        ]
        latest = "; ".join(text for _, text, _ in labels)
        picture = chart(
            "exam",
            f"Bits per word on the exam, by words read. {latest}.",
            rows,
            *self._unsealed(most),
            *(
                level(bits, name.lower(), "5 4" if name == "deflate" else "2 3")
                for name, bits in rivals.items()
            ),
            curve(pinned_as, "quiet", strokeWidth=1.5),
            curve("market", "market", strokeWidth=2.5, tip="x"),
            mark("dot", points[-1:], fill=ink("market"), r=4),
            *margin_labels(labels, domain, HEIGHT),
            height=HEIGHT,
            marginRight=96,
            x=words_axis(most),
            y={
                "label": "Bits per word on sealed pages",
                "domain": domain,
                "grid": True,
            },
        )
        pinning = self.button("pin", "Pin this run", disabled=not self.run.done)
        unpinning = (
            (
                self.button("unpin", "Unpin"),
                h("span.quiet", "Pinned: ", h("bdi", pin.label)),
            )
            if pin
            else None
        )
        verdict = h("span.spreads", self._verdict())
        return picture, h("div.controls", verdict, pinning, unpinning)

    def _unsealed(self, most: int) -> list[Mark]:
        curve = self.run.curve
        first = next(
            (at for at, point in enumerate(curve) if not point.exam_sealed), None
        )
        if first is None:
            return []
        since = curve[first - 1].words_read if first else 0
        side = (
            {"textAnchor": "end", "dx": -5}
            if since > most / 2
            else {"textAnchor": "start", "dx": 5}
        )
        note = [{"from": since, "to": most, "text": "exam no longer sealed"}]
        return [
            mark("rect", note, x1="from", x2="to", fill=ink("heat"), fillOpacity=0.12),
            mark("ruleX", [since], stroke=ink("loss")),
            mark(
                "text",
                note,
                None,
                x="from",
                text="text",
                frameAnchor="top",
                dy=5,
                fill=ink("loss"),
                **side,
            ),
        ]

    def _verdict(self) -> str:
        session, exam, curve = self.session, self.run.exam, self.run.curve
        pages = counted(len(exam.pages), "sealed page")
        said = [f"The exam is {counted(exam.words, 'word')} from {pages}."]
        if exam.sampled:
            said.append(
                f"The chart follows {len(exam.running)} of them; the final score in "
                "the bar is for all."
            )
        if not all(point.exam_sat for point in curve):
            said.append("At full speed, the reformed market sits it less often.")
        if session.plan.market:
            said.append("This market came from a file, and may have met them before.")
        bits, deflate = session.exam_bits, session.deflate or 0
        if bits is None or not curve:
            said.append("Press Read to begin.")
        elif session.exam_leaked:
            said.append("A page that you added quotes it, which flatters the market.")
        else:
            if bits < HOPELESS:
                said.append(f"The market’s perplexity on it is {2**bits:,.0f}.")
            scores = (point.exam_bits_per_word for point in curve)
            ahead = [at for at, score in enumerate(scores, 1) if score < deflate]
            said.append(
                f"It passed deflate after {counted(ahead[0], 'page')}."
                if ahead and bits < deflate
                else "Deflate is ahead."
            )
        return " ".join(said)


FIGURES = (ExamChart,)
