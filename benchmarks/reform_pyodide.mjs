// node reform_pyodide.mjs RUNTIME APP CODE: runs Python code on the page's runtime, with APP importable.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [runtime, app, code] = process.argv.slice(2);
const python = await loadPyodide();
python.unpackArchive(new Uint8Array(readFileSync(`${runtime}/packages.zip`)), "zip", { extractDir: "/packages" });
python.mountNodeFS("/app", app);
python.runPython("import sys; sys.dont_write_bytecode = True; sys.path += ['/app', '/packages']");
python.runPython(code);
