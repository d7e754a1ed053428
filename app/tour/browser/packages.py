"""Fetches the Python packages that the page needs only later, on first use.

The build puts each group of them in one archive, compiled, with the parts of Python's
own library that nothing else needs (see `LATER` in builder/runtime.py). The archives
are in the site's own folder, so the service worker keeps them for use offline.

micropip could not do this job alone: it installs wheels, and no wheel has those parts
of Python's library. It would also leave each reader's browser to compile the source.
"""

import io
import sys
import zipfile
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

import js
import pyodide_js
from pyodide.ffi import JsException

from agora.core.errors import AgoraError

FOLDER = Path("/later")
_loaded: set[str] = set()


class LaterFinder:
    """Finds modules in FOLDER, also those of a package that began elsewhere.

    Python looks for `encodings.cp1250` only where it found `encodings`, so adding the
    folder to `sys.path` would not be enough.
    """

    @staticmethod
    def find_spec(name: str, *_: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(FOLDER.joinpath(*name.split(".")[:-1]))])


async def load(group: str) -> None:
    """Make a group of packages importable. After a failure, it can be tried again."""
    if group in _loaded:
        return
    archive = await _fetch(f"{group}.zip")
    zipfile.ZipFile(io.BytesIO(archive)).extractall(FOLDER)
    if not _loaded:
        sys.meta_path.append(LaterFinder)
    sys.path_importer_cache.clear()  # It remembers what the folders held before.
    _loaded.add(group)


async def _fetch(path: str) -> bytes:
    """A file of the runtime's folder."""
    try:
        response = await js.fetch(f"{pyodide_js.lockfileBaseUrl}{path}")
        if response.ok:
            return bytes((await response.arrayBuffer()).to_bytes())
    except JsException:
        pass
    raise AgoraError(
        "The page could not fetch the code that it needs for this. "
        "Check your connection, and try again."
    )
