"""An untrained pond ripples, forgets, and sorts its states into a tree."""

from agora import AgoraError
from agora.display.markup import Child, Html, h
from agora.display.numbers import counted
from agora.display.pond import visible
from agora.exam import as_bytes
from agora.pond import dendrogram, forgetting, ripples
from agora.pond.presets import FAST
from agora.pond.ripples import StateCluster
from tour.charts import Row, chart, ink, mark
from tour.figure import Figure, or_else, within

HEIGHT = 200
COLUMNS = 36  # characters on show
STORMIEST = 1.5
FAINTEST = 1e-6
WATER = ["rgba(176, 116, 40, 1)", "rgba(128, 128, 128, 0)", "rgba(8, 150, 136, 1)"]


class ReservoirFigure(Figure):
    """A figure of an untrained pond, with its own ρ."""

    link_actions = ("rho",)
    follows_run = recorded = False
    slow_to_draw = True
    rho = FAST.rho

    def on_rho(self, value: str) -> None:
        self.rho = within(value, 0, STORMIEST)

    def on_arrow(self, direction: str) -> None:
        self.on_rho(f"{self.rho + (-0.05 if direction == 'back' else 0.05):.2f}")

    def linked(self) -> dict[str, str]:
        return {"rho": f"{self.rho:g}"}

    def dial(self) -> Html:
        return self.slider("rho", f"ρ = {self.rho:.2f}", self.rho, 0, STORMIEST, 0.05)


class RipplesFigure(ReservoirFigure):
    name = "ripples"
    typed: str | None = None

    @property
    def text(self) -> str:
        """What the reader typed, or else the start of the book's middle page."""
        pages = self.session.open_pages
        opening = " ".join(pages[len(pages) // 2])[: COLUMNS + 1].rsplit(" ", 1)[0]
        return opening if self.typed is None else self.typed

    def on_text(self, text: str) -> None:
        self.typed = text

    def view(self) -> Child:
        controls = h(
            "div.controls",
            self.text_field("text", "Type into the pond", self.text),
            self.dial(),
        )
        if not self.text:
            return controls, h("p.empty", "The pond is still.")
        fading = forgetting(self.text, self.rho)
        after = fading.forgotten_after
        verdict = (
            f"is forgotten after {counted(after, 'character')}"
            if after
            else "is not forgotten yet"
        )
        memory = chart(
            "forgetting",
            "The distance between two ponds, character by character. "
            f"The first character {verdict}.",
            [
                {"characters": at, "distance": distance}
                for at, distance in enumerate(fading.distances, 1)
            ],
            mark(
                "line",
                x="characters",
                y="distance",
                stroke=ink("pond"),
                strokeWidth=2,
                clip=True,
            ),
            height=HEIGHT,
            marginLeft=58,
            x={"label": "Characters read", "tickFormat": "d", "tickSpacing": 60},
            y={
                "label": "Distance between the two",
                "type": "log",
                "domain": [FAINTEST, 20],
                "grid": True,
            }
            | {"ticks": [1e-6, 1e-4, 0.01, 1], "tickFormat": "~g"},
        )
        note = f"The first character {verdict}, counting 1% of its ripple as nothing."
        return (
            controls,
            h("div.pair.reversed", self._surface(), memory),
            h("p.verdict", note),
        )

    def _surface(self) -> Html:
        text = self.text[-COLUMNS:]
        states = ripples(self.text, self.rho).states[-COLUMNS:].astype(float).round(2)
        units = states.shape[1]
        names = [f"x{unit + 1}" for unit in range(units)]
        letters = [
            {"at": at + 0.5, "text": visible(character)}
            for at, character in enumerate(text)
        ]
        shape = {"width": len(text), "height": units, "imageRendering": "pixelated"}
        return chart(
            "pond",
            f"The pond's {units} numbers after each character.",
            [
                {"character": c} | dict(zip(names, state, strict=True))
                for c, state in zip(text, states.tolist(), strict=True)
            ],
            mark("raster", states.T.ravel().tolist(), None, **shape),
            mark(
                "text",
                letters,
                x="at",
                text="text",
                frameAnchor="bottom",
                dy=18,
                fill=ink("ink"),
                fontSize=13,
            ),
            height=HEIGHT,
            marginLeft=24,
            marginRight=0,
            x={"axis": None, "domain": [0, COLUMNS]},
            y={"label": "The pond’s numbers", "ticks": [1, units]},
            color={
                "type": "linear",
                "domain": [-0.8, 0, 0.8],
                "range": WATER,
                "clamp": True,
            },
        )


class DendrogramFigure(ReservoirFigure):
    name = "dendrogram"

    def view(self) -> Child:
        return h("div.controls", self.dial()), or_else(self._tree)

    def _tree(self) -> Html:
        text = as_bytes(self.session.open_pages[:8]).decode()
        root = dendrogram(text, self.rho)
        if not root.children:
            raise AgoraError("This text is too repetitive to have a tree.")
        leaves: list[Row] = []
        links: list[Row] = []
        endings: list[Row] = []

        def lay_out(branch: StateCluster) -> float:
            """Leaves go down the page, and a branch is midway between its children."""
            if not branch.children:
                leaves.append({"place": len(leaves), "text": visible(branch.label)})
                return len(leaves) - 1
            places = [lay_out(child) for child in branch.children]
            middle = sum(places) / len(places)
            for child, place in zip(branch.children, places, strict=True):
                ends = {
                    "distance": branch.height,
                    "place": middle,
                    "child_distance": child.height,
                    "child_place": place,
                }
                links.append({"shared": branch.label, "child": child.label, **ends})
                if child.children and len(branch.label) < len(child.label) <= 3:
                    endings.append(
                        {
                            "distance": child.height,
                            "place": place,
                            "text": visible(child.label),
                        }
                    )
            return middle

        lay_out(root)
        ends = {
            "x1": "distance",
            "y1": "place",
            "x2": "child_distance",
            "y2": "child_place",
        }
        type_style = {
            "textAnchor": "end",
            "fontFamily": "ui-monospace, monospace",
            "fill": ink("ink"),
        }
        label = {"frameAnchor": "right", "dx": 70, **type_style}
        ending = {"dx": -3, "dy": -7, "fontWeight": 700, **type_style}
        return chart(
            "dendrogram",
            "States of the pond, clustered by distance. In order: "
            + ", ".join(str(leaf["text"]) for leaf in leaves),
            links,
            mark(
                "link",
                None,
                None,
                curve="step-before",
                stroke=ink("pond"),
                strokeWidth=1.25,
                **ends,
            ),
            mark("text", leaves, None, y="place", text="text", **label),
            mark("text", endings, None, x="distance", y="place", text="text", **ending),
            height=66 + 14 * len(leaves),
            marginLeft=8,
            marginRight=74,
            x={
                "label": "Distance between states",
                "reverse": True,
                "zero": True,
                "labelAnchor": "left",
            },
            y={"axis": None, "reverse": True, "inset": 6},
        )


FIGURES = (RipplesFigure, DendrogramFigure)
