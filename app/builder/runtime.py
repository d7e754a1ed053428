"""The Python that the page runs on: Pyodide, PyScript and a few wheels, less what the page never uses."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from builder import CACHE, ROOT
from builder.sources import node, npm_package, pypi_file
from builder.stamps import refresh

PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
# PyScript fetches its plugins on starting, whatever its configuration says.
PYSCRIPT = ("core", "deprecations-manager", "donkey", "error", "py-editor", "py-game", "py-terminal")
WHEELS = ("numpy", "charset-normalizer", "filetype")
UNUSED = (
    *("*/tests/*", "*_tests.*", "*.pyi", "*.pxd", "*.h", "*.c", "*.a", "*.ini", "*.pc", "*/conftest.py"),
    *("*/RECORD", "*/METADATA", "*/_examples/*", "*/cli/*"),
    *(f"numpy/{name}/*" for name in ("f2py", "fft", "polynomial", "testing", "typing/mypy*", "_pyinstaller")),
)
UNUSED_STDLIB = (
    *(
        "_pyrepl/*",
        "curses/*",
        "dbm/*",
        "multiprocessing/*",
        "sqlite3/*",
        "tomllib/*",
        "unittest/*",
        "wsgiref/*",
    ),
    *("xml/*", "xmlrpc/*", "zoneinfo/*", "http/server.py", "http/cookie*", "email/mime/*", "logging/[ch]*"),
    *(
        "_pydatetime.py",
        "_pydecimal.py",
        "_pyio.py",
        "argparse.py",
        "bdb.py",
        "configparser.py",
        "difflib.py",
    ),
    *("doctest.py", "ftplib.py", "imaplib.py", "mailbox.py", "optparse.py", "pdb.py", "pickletools.py"),
    *("plistlib.py", "poplib.py", "pstats.py", "pydoc.py", "smtplib.py", "trace.py"),
)


def python_archive(archive: Path, fill: Callable[[Path], object]) -> None:
    """Zip what `fill` puts in a folder, compiled for the browser. The same files give the same bytes."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        fill(folder)
        node("precompile.mjs", folder)
        with zipfile.ZipFile(archive, "w") as zipped:
            for path in sorted(filter(Path.is_file, folder.rglob("*"))):
                entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
                zipped.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED, 9)


def _unpack(archives: Iterable[Path], unused: Sequence[str], folder: Path) -> None:
    for archive in archives:
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(
                folder, [n for n in zipped.namelist() if not any(fnmatch(n, each) for each in unused)]
            )


def build_runtime() -> Path:
    folder = CACHE / "runtime"

    def assemble() -> None:
        print("Assembling the browser's Python", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        pyodide = npm_package("pyodide")
        for name in PYODIDE:
            shutil.copyfile(pyodide / name, folder / name)
        # The wheels are unpacked as plain files, so the lock file lists no packages.
        lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
        (folder / "pyodide-lock.json").write_text(json.dumps({"info": lock["info"], "packages": {}}))
        scripts = npm_package("@pyscript/core").glob("dist/*.js")
        for script in (each for each in scripts if each.name.startswith(PYSCRIPT)):
            (folder / script.name).write_bytes(script.read_bytes().split(b"//# sourceMappingURL=")[0])
        python_archive(
            folder / "python_stdlib.zip", partial(_unpack, [pyodide / "python_stdlib.zip"], UNUSED_STDLIB)
        )
        python_archive(folder / "packages.zip", partial(_unpack, map(pypi_file, WHEELS), UNUSED))

    inputs = [ROOT / "package-lock.json", ROOT / "corpora/sources.toml", Path(__file__)]
    return refresh(folder, [*inputs, Path(__file__).with_name("precompile.mjs")], assemble)
