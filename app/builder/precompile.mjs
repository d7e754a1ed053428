// node precompile.mjs FOLDER: has the browser's own Python replace each .py in the folder with a .pyc,
// which spares every reader the time that it takes to compile them.
import { loadPyodide } from "pyodide";

const python = await loadPyodide();
python.mountNodeFS("/folder", process.argv[2]);
python.runPython(`
import pathlib, py_compile
for source in pathlib.Path("/folder").rglob("*.py"):
    keeps_docstrings = "pyodide" in source.parts[2]  # it reads its own
    py_compile.compile(
        source, source.with_suffix(".pyc"), str(source.relative_to("/folder")), doraise=True,
        optimize=0 if keeps_docstrings else 2,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
    source.unlink()
`);
