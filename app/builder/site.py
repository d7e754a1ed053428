"""Assembles the static site.

Every file but the page and its service worker has a checksum in its path.
"""

import json
import shutil
import tempfile
from html import escape
from pathlib import Path
from typing import Any

from agora.text import corpora
from builder import APP, CACHE, ROOT, SITE
from builder.bettors import samples_and_pars
from builder.claims import all_scores, measurements
from builder.contest import contest_figure_data, load_results
from builder.essay import essay, maths_characters, recording, template
from builder.federalist import federalist
from builder.findings import findings
from builder.licences import OWN_NOTICES, licences
from builder.runtime import (
    ENTRIES,
    INTERPRETER,
    NO_PLUGINS,
    ON_DEMAND,
    build_runtime,
    own_files,
    write_archives,
)
from builder.sources import node
from builder.stamps import fingerprint, refresh
from builder.texts import build_corpora

# The copy that `agora serve` serves and the wheel carries.
PACKAGED_SITE = APP / "agora_cli/site"


def files(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    )


def _python(folder: Path, measured: dict[str, Any]) -> None:
    """Archives of our own modules: the main thread's, and the worker's with data."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, entry in ENTRIES.items():
            for path in own_files(entry) + (
                files(corpora.FOLDER) if name == "worker" else []
            ):
                copy = Path(scratch, name, path.relative_to(APP))
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
        Path(scratch, "worker/measured.json").write_text(json.dumps(measured))
        write_archives(Path(scratch), folder)


def _app(folder: Path, page: str, measured: dict[str, Any]) -> None:
    """Our own script, styles and Python."""
    # The maths font must also cover the equations that the worker writes.
    sources = (path.read_text("utf-8") for path in own_files(ENTRIES["worker"]))
    bundled = json.loads(
        node("bundle.mjs", folder, feed=maths_characters(page, *sources))
    )
    (folder / "licences.txt").write_text(licences(bundled), "utf-8")
    shutil.copyfile(ROOT / "static/icon.svg", folder / "icon.svg")
    _python(folder, measured)


def _publish(folder: Path, name: str) -> str:
    """Copy a folder into the site, and give its path there."""
    path = f"{name}-{fingerprint(files(folder))[:10]}"
    shutil.copytree(folder, SITE / path)
    return path


def _assemble() -> None:
    measured = measurements() | samples_and_pars() | {"federalist": federalist()}
    measured["contest"] = contest_figure_data(load_results())
    print("Building the site", flush=True)
    _, views = recording(measured)
    page = template()
    shutil.rmtree(SITE, ignore_errors=True)
    runtime = _publish(build_runtime(), "runtime")
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        _app(Path(scratch), page, measured)
        app = _publish(Path(scratch), "app")
    (SITE / app).chmod(0o755)

    shipped = [path.relative_to(SITE).as_posix() for path in files(SITE)]
    archives = [f"{runtime}/packages.zip", f"{app}/worker.zip"]
    downloads = [*(f"{runtime}/{name}" for name in INTERPRETER), *archives]
    manifest = {
        "folder": f"{runtime}/",
        "archives": archives,
        "sizes": {path: (SITE / path).stat().st_size for path in downloads},
        "sandbox": [*downloads, f"{runtime}/bettors.zip"],
    }
    config = {
        "interpreter": f"./{app}/runtime.js",
        "files": {f"{app}/page.zip": "./*"},
        **NO_PLUGINS,
    }
    paths = {
        "app": app,
        "manifest": json.dumps(manifest),
        "config": escape(json.dumps(config)),
    }
    paths["no_plugins"] = json.dumps(NO_PLUGINS)
    index = SITE / "index.html"
    index.write_text(
        essay(page, views, paths | findings(all_scores())),
        "utf-8",
    )
    constants = f'const RELEASE = "{fingerprint([index])}";\n'
    constants += f"const FILES = {json.dumps(shipped)};\n"
    constants += f"const DOWNLOADS = {json.dumps(downloads)};\n"
    constants += f"const ON_DEMAND = {json.dumps(ON_DEMAND)};\n"
    script = (ROOT / "static/js/service-worker.js").read_text("utf-8")
    (SITE / "service-worker.js").write_text(constants + script, "utf-8")


def build_site() -> Path:
    build_corpora()
    folders = (
        "app/agora",
        "app/tour",
        "app/builder",
        "static",
        "essay",
        "examples",
        "corpora",
        "benchmarks/results",
    )
    inputs = [ROOT / "index.html", ROOT / "package-lock.json", *OWN_NOTICES]
    inputs += (path for folder in folders for path in files(ROOT / folder))
    refresh(SITE, inputs, _assemble)
    shutil.rmtree(PACKAGED_SITE, ignore_errors=True)
    shutil.copytree(SITE, PACKAGED_SITE)
    return SITE
