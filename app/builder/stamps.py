"""Skipping work whose inputs have not changed."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

from builder import APP, CACHE


def fingerprint(paths: Iterable[Path]) -> str:
    """A digest of the names and contents of some files."""
    digest = hashlib.sha256()
    for path in sorted(paths):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def refresh(output: Path, inputs: Iterable[Path], make: Callable[[], object]) -> Path:
    """Call `make` unless `output` was last made from these same inputs."""
    stamp, wanted = CACHE / "stamps" / output.name, fingerprint(inputs)
    if not (output.exists() and stamp.exists() and stamp.read_text() == wanted):
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.unlink(missing_ok=True)
        make()
        stamp.write_text(wanted)
    return output


def market_files() -> list[Path]:
    """The code and the corpora that a market's scores depend on."""
    library, unused = APP / "agora", ("display", "crawl", "pond")
    code = (each for each in library.rglob("*.py") if each.parent.name not in unused)
    return [*code, *library.glob("texts/*")]
