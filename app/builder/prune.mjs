// node prune.mjs FOLDER: deletes from each folder in FOLDER all that the page cannot import.
// Standard input has the JSON [roots, dead ends]. Only the browser's Python can tell what it starts with,
// and what compiled modules import.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const python = await loadPyodide();
python.mountNodeFS("/folder", process.argv[2]);
python.mountNodeFS("/builder", "app/builder");
python.globals.set("request", readFileSync(0, "utf8"));
python.runPython(`
import importlib, json, pathlib, sys
sys.dont_write_bytecode = True
sys.path += ["/folder/packages", "/builder"]
from imports import modules_in, reached

roots, dead_ends = json.loads(request)
folders = list(pathlib.Path("/folder").iterdir())
modules, needed = modules_in(*folders), set()
while new := {*roots, *sys.modules} - needed:
    unread = {name: path for name, path in modules.items() if name not in needed}
    needed |= reached(new, unread, dead_ends)
    for name in sorted(needed & unread.keys()):
        importlib.import_module(name)

# A frozen module is inside the interpreter already.
kept = {modules[name] for name in needed & modules.keys() if sys.modules[name].__spec__.origin != "frozen"}
for folder in folders:
    for path in list(folder.rglob("*")):
        if path.is_file() and path not in kept:
            path.unlink()
`);
