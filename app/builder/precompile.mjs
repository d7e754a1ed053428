// node precompile.mjs FOLDER: has the browser's own Python replace each .py in FOLDER's folders with a .pyc,
// which spares every reader the time that it takes to compile them.
import { loadPyodide } from "pyodide";

// Tracebacks keep their line numbers. With no source to point into, they have no use for columns.
const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
python.mountNodeFS("/folder", process.argv[2]);
python.runPython(`
import pathlib, py_compile
for source in pathlib.Path("/folder").rglob("*.py"):
    path = source.parts[3:]
    keeps_docstrings = "pyodide" in path[0]  # it reads its own
    py_compile.compile(
        source, source.with_suffix(".pyc"), "/".join(path), doraise=True,
        optimize=0 if keeps_docstrings else 2,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
    source.unlink()
`);
