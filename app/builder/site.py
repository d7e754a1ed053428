"""Assembles the static site. Every file but the page and its service worker has a checksum in its path."""

import json
import shutil
import tempfile
from html import escape
from pathlib import Path
from typing import Any

from builder import CACHE, ROOT, SITE
from builder.claims import all_scores, measurements
from builder.essay import essay, recording
from builder.findings import findings
from builder.licences import licences
from builder.runtime import build_runtime, python_archive
from builder.sources import node
from builder.stamps import fingerprint, refresh
from builder.texts import build_corpora

APP = ROOT / "app"
PACKAGED_SITE = APP / "agora_cli/site"  # the copy that `agora serve` serves and the wheel carries
WORKER = 'from tour.browser.worker import serve\n\nrespond = serve()\n__export__ = ["respond"]\n'
LARGE = ("pyodide.asm.wasm", "pyodide.asm.mjs", "python_stdlib.zip", "packages.zip", "worker.zip")


def files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)


def _app(folder: Path, measured: dict[str, Any]) -> None:
    """Our own script, styles and Python, for the main thread and for the worker."""

    def worker_side(into: Path) -> None:
        unused = shutil.ignore_patterns("__pycache__", "crawl", "py.typed", "*.css", "notebook.py")
        for package in ("agora", "tour"):
            shutil.copytree(APP / package, into / package, ignore=unused)
        (into / "measured.json").write_text(json.dumps(measured))

    def page_side(into: Path) -> None:
        shutil.copytree(
            APP / "tour/browser", into / "tour/browser", ignore=shutil.ignore_patterns("__pycache__")
        )
        for name in ("__init__.py", "spreadsheet.py"):
            shutil.copyfile(APP / "tour" / name, into / "tour" / name)

    bundled = json.loads(node("bundle.mjs", folder))
    (folder / "licences.txt").write_text(licences(bundled), "utf-8")
    (folder / "worker.py").write_text(WORKER)
    shutil.copyfile(ROOT / "static/icon.svg", folder / "icon.svg")
    python_archive(folder / "worker.zip", worker_side)
    python_archive(folder / "page.zip", page_side)


def _publish(folder: Path, name: str) -> str:
    """Copy a folder into the site, and give its path there."""
    path = f"{name}-{fingerprint(files(folder))[:10]}"
    shutil.copytree(folder, SITE / path)
    return path


def _assemble() -> None:
    measured = measurements()
    print("Building the site", flush=True)
    tour, views = recording(measured)
    shutil.rmtree(SITE, ignore_errors=True)
    runtime = _publish(build_runtime(), "runtime")
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        _app(Path(scratch), measured)
        app = _publish(Path(scratch), "app")
    (SITE / app).chmod(0o755)

    shipped = {path.relative_to(SITE).as_posix(): path for path in files(SITE)}
    downloads = {name: path.stat().st_size for name, path in shipped.items() if path.name in LARGE}
    manifest = {
        "downloads": downloads,
        "pyscript": f"{runtime}/core.js",
        "interpreter": f"{runtime}/pyodide.mjs",
        "worker": f"{app}/worker.py",
        "workerArchives": [f"{runtime}/packages.zip", f"{app}/worker.zip"],
    }
    config = {
        "interpreter": manifest["interpreter"],
        "plugins": ["!error"],
        "files": {f"{app}/page.zip": "./*"},
    }
    paths = {"app": app, "manifest": json.dumps(manifest), "config": escape(json.dumps(config))}
    page = SITE / "index.html"
    page.write_text(essay(views, paths | findings(all_scores(), tour.stage.session.market)), "utf-8")
    constants = f'const RELEASE = "{fingerprint([page])}";\nconst FILES = {json.dumps(list(shipped))};\n'
    (SITE / "service-worker.js").write_text(
        constants + (ROOT / "static/js/service-worker.js").read_text("utf-8"), "utf-8"
    )


def build_site() -> Path:
    build_corpora()
    folders = [
        APP / "agora",
        APP / "tour",
        APP / "builder",
        ROOT / "static",
        ROOT / "corpora",
        ROOT / "benchmarks/results",
    ]
    inputs = [
        ROOT / "index.html",
        ROOT / "package-lock.json",
        *(path for folder in folders for path in files(folder)),
    ]
    refresh(SITE, inputs, _assemble)
    shutil.rmtree(PACKAGED_SITE, ignore_errors=True)
    shutil.copytree(SITE, PACKAGED_SITE)
    return SITE
