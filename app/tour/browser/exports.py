"""Saving a chart or a picture as a file that says which run it shows."""

import json
import re
from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import to_js


def download(name: str, content: bytes, media_type: str) -> None:
    link = js.document.createElement("a")
    link.href = js.URL.createObjectURL(js.Blob.new(to_js([content]), type=media_type))
    link.download = name
    link.click()
    js.URL.revokeObjectURL(link.href)


def save(
    button: Any, about: dict[str, str], send: Callable[[str, object], None]
) -> None:
    """Save what an export button belongs to. `about` has the book and settings.

    Rows are sent to the worker to be written, because this thread has no library.
    """
    kind, chart = button.dataset.export, button.closest(".chart")
    source = chart or js.document.getElementById(button.dataset.of)
    if not source.closest("[data-figure]"):  # the build drew it, not this run
        about = {}
    about = {key: source.getAttribute(f"data-{key}") or about[key] for key in about}
    words = ["agora", source.getAttribute("data-name") or source.id, *about.values()]
    name = "-".join(re.findall(r"\w+", " ".join(words).lower()))[:100] + f".{kind}"
    if kind == "svg":
        picture = js.agora.asSvg(source, ", ".join(about.values()))
        download(name, picture.encode(), "image/svg+xml")
    else:
        rows = json.loads(chart.querySelector("agora-chart").dataset.spec)["rows"]
        send("controls.csv", {"name": name, "rows": [row | about for row in rows]})
