"""The licences of the third-party code and fonts that the site carries."""

import json
from collections.abc import Iterable

from builder import ROOT


def licences(bundled: Iterable[str]) -> str:
    """`bundled` lists the npm packages in the page's script and styles, as paths."""
    parts = [
        "Agora's page carries the packages below. The licences of NumPy and the other Python packages are\n"
        "inside packages.zip. Pyodide contains CPython, under the Python Software Foundation License."
    ]
    for path in ["node_modules/pyodide", "node_modules/@pyscript/core", *bundled]:
        package = json.loads((ROOT / path / "package.json").read_bytes())
        texts = (file.read_text("utf-8") for file in sorted((ROOT / path).glob("LICEN[CS]E*")))
        parts.append("\n\n".join([f"{package['name']} {package['version']} ({package['license']})", *texts]))
    return f"\n\n{'=' * 79}\n\n".join(parts)
