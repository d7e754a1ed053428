"""The Python that the page runs on: Pyodide, PyScript and the modules it can import."""

import ast
import codecs
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import get_args

from agora.text import encodings
from agora.text.documents.kinds import Kind
from builder import APP, CACHE, ROOT
from builder.imports import modules_in, named, reached
from builder.pyscript import without_storage
from builder.sources import node, npm_package, pypi_file
from builder.stamps import refresh

PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
# PyScript fetches each plugin unless both its kinds of Python turn it off. It fetches
# "error" even then.
PYSCRIPT = ("core", "error")
PLUGINS = (
    "codemirror",
    "deprecations-manager",
    "donkey",
    "error",
    "py-editor",
    "py-game",
    "py-terminal",
)
NO_PLUGINS = {"plugins": [f"!{name}" for name in PLUGINS]}
# The wheels that the worker starts with.
FIRST_WHEELS = ("numpy",)
# Groups that `tour.browser.packages.load` fetches on first need. Each has some wheels,
# and patterns for the modules that those use with no import statement, or past a dead
# end. A group for documents has the name of its module in agora/text/documents.
LATER: dict[str, dict[str, tuple[str, ...]]] = {
    "files": {
        "wheels": ("chardet", "filetype"),
        "unnamed": ("encodings.*", "importlib.readers"),
    },
    "html": {"wheels": ("webencodings",), "unnamed": ()},
    "epub": {"wheels": ("webencodings",), "unnamed": ()},
    "word": {
        "wheels": ("mammoth", "cobble"),
        "unnamed": ("calendar", "urllib.error", "urllib.request"),
    },
    "pdf": {"wheels": ("pypdf",), "unnamed": ()},
    # Only the sandbox has this one. It is what a reader's bettor might import.
    "bettors": {
        "wheels": (),
        "unnamed": (
            *("bisect", "decimal", "difflib", "fractions", "graphlib", "heapq"),
            *("pprint", "random", "statistics", "string", "textwrap"),
        ),
    },
}
# The files that each of the page's Pythons starts from.
INTERPRETER = (*PYODIDE, "pyodide-lock.json", "python_stdlib.zip")
# The service worker fetches these only once the reader opens such a document.
ON_DEMAND = tuple(f"{kind}.zip" for kind in get_args(Kind))
WHEELS = (
    *FIRST_WHEELS,
    *dict.fromkeys(name for each in LATER.values() for name in each["wheels"]),
)
# The module in which each of the page's two Pythons starts, by its archive's name.
ENTRIES = {"page": "tour.browser.page", "worker": "tour.browser.worker"}
SANDBOX_ENTRY = "tour.beat.sandbox"  # it shares the worker's archive
# Python itself uses these with no import statement: for huge integers, names in ZIP
# files, and its own text.
UNNAMED = (
    "_pylong",
    "encodings.cp437",
    "encodings.ascii",
    "encodings.latin_1",
    "encodings.unicode_escape",
)
# Libraries import these only for things that the page never does. Any that our own code
# names is shipped all the same.
DEAD_ENDS = {
    "being run as a script": "argparse doctest getopt pprint",
    "a prompt": "_pyrepl pydoc rlcompleter",
    "other systems": "asyncio.windows_events encodings._win_cp_codecs "
    "encodings.mbcs encodings.oem plistlib pyodide._nodesock_transport",
    "a Python without its C modules": "_py_abc _pydatetime _pydecimal _threading_local",
    "networks and pools of workers": "calendar concurrent.futures.interpreter "
    "concurrent.futures.process concurrent.futures.thread urllib.error urllib.request",
    "installing and finding packages": "importlib.metadata importlib.readers "
    "py_compile",
    "codecs for host names and mail": "encodings.idna encodings.quopri_codec",
    "archives other than ZIP and gzip": "tarfile",
    "NumPy's attributes": "numpy.char numpy.core numpy.ctypeslib numpy.f2py "
    "numpy.fft numpy.matlib numpy.polynomial numpy.rec numpy.strings numpy.testing",
}
DEAD_END_MODULES = " ".join(DEAD_ENDS.values()).split()
# Our modules whose imports come with a later group.
LATER_MODULES = {kind: f"agora.text.documents.{kind}" for kind in get_args(Kind)}
NOTEBOOKS_ONLY = ("agora.display.notebook",)


def own_files(entry: str, leaving_out: Iterable[str] = ()) -> list[Path]:
    """The modules of ours that one of the page's Pythons can import."""
    modules = modules_in(APP)
    entries = [entry, SANDBOX_ENTRY] if entry == ENTRIES["worker"] else [entry]
    names = reached(entries, modules, (*NOTEBOOKS_ONLY, *leaving_out))
    return sorted(modules[name] for name in names & modules.keys())


def asked_for(source: str) -> Iterator[str]:
    """What some code imports, the parts of NumPy it uses, and the codecs it names."""
    yield from named(ast.parse(source), "")
    yield from {
        f"numpy.{name}" for name in re.findall(r"\bnp\.(\w+)", source)
    }.intersection(DEAD_END_MODULES)
    for string in re.findall(r"[\"']([\w-]+)[\"']", source):
        with suppress(LookupError, UnicodeError):
            "".encode(string)  # refuses codecs that are not for text
            yield codecs.getincrementaldecoder(string).__module__


def _roots() -> list[str]:
    """What our code, and the Python inside PyScript's script, ask of other packages."""
    later = LATER_MODULES.values()
    files = [path for entry in ENTRIES.values() for path in own_files(entry, later)]
    files += npm_package("@pyscript/core").glob("src/stdlib/pyscript/*.py")
    names = {
        name
        for path in files
        for name in asked_for(path.read_text("utf-8"))
        # That module lists every codec, and the group "files" brings them.
        if not (path == Path(encodings.__file__) and name.startswith("encodings."))
    }
    return sorted(
        name for name in names.union(UNNAMED) if not name.startswith(("agora", "tour"))
    )


def _later() -> dict[str, object]:
    """The later groups, each with the `roots` that its modules of ours ask for."""
    roots = {
        group: {
            name
            for path in own_files(module, ["agora.files"])  # That imports every format.
            for name in named(ast.parse(path.read_bytes()), "")
        }
        for group, module in LATER_MODULES.items()
    }
    return {
        group: {**contents, "roots": sorted(roots.get(group, ()))}
        for group, contents in LATER.items()
    }


def write_archives(folders: Path, into: Path) -> None:
    """Compile each folder in `folders` for the browser, and zip it reproducibly."""
    node("precompile.mjs", folders)
    for folder in folders.iterdir():
        with zipfile.ZipFile(into / f"{folder.name}.zip", "w") as zipped:
            for path in sorted(filter(Path.is_file, folder.rglob("*"))):
                entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
                zipped.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED, 9)


def build_runtime() -> Path:
    folder, request = CACHE / "runtime", CACHE / "imports.json"
    CACHE.mkdir(exist_ok=True)
    request.write_text(json.dumps([_roots(), DEAD_END_MODULES, _later()]))

    def assemble() -> None:
        print("Assembling the browser's Python", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        pyodide = npm_package("pyodide")
        for name in PYODIDE:
            shutil.copyfile(pyodide / name, folder / name)
        # The wheels are unpacked as plain files, so the lock file lists no packages.
        lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
        (folder / "pyodide-lock.json").write_text(
            json.dumps({"info": lock["info"], "packages": {}})
        )
        scripts = npm_package("@pyscript/core").glob("dist/*.js")
        for script in (each for each in scripts if each.name.startswith(PYSCRIPT)):
            (folder / script.name).write_bytes(
                without_storage(script.read_bytes().split(b"//# sourceMappingURL=")[0])
            )
        with tempfile.TemporaryDirectory() as scratch:
            shutil.unpack_archive(
                pyodide / "python_stdlib.zip", Path(scratch, "python_stdlib")
            )
            later = {group: each["wheels"] for group, each in LATER.items()}
            for archive, wheels in {"packages": FIRST_WHEELS, **later}.items():
                for wheel in map(pypi_file, wheels):
                    shutil.unpack_archive(wheel, Path(scratch, archive), "zip")
            node("prune.mjs", scratch, feed=request.read_text())
            write_archives(Path(scratch), folder)

    tools = [
        APP / "builder" / name
        for name in (
            "runtime.py",
            "pyscript.py",
            "imports.py",
            "prune.mjs",
            "precompile.mjs",
        )
    ]
    pins = [ROOT / "package-lock.json", ROOT / "corpora/sources.toml"]
    return refresh(folder, [request, *tools, *pins], assemble)
