// Starts the worker while the essay is still being parsed, and holds the files that the worker fetches.
// Whatever else needs one gets it from here, because a private window's cache drops large files.
import { startPython } from "./python.js";

export const manifest = JSON.parse(document.getElementById("manifest").textContent);
// This copy of the site, among any others on its host.
export const site = `agora:${new URL(".", location).pathname}`;
export const progress = new EventTarget();
export const downloads = {}; // a promise of each file's Blob, by path

const deliver = {};
for (const path in manifest.sizes) downloads[path] = new Promise((resolve) => (deliver[path] = resolve));
const total = Object.values(manifest.sizes).reduce((sum, size) => sum + size);
let loaded = 0;

async function startWorker() {
  if (!globalThis.WebAssembly) throw new Error("this browser has WebAssembly turned off");
  const thread = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const respond = (request) =>
    new Promise((resolve, reject) => {
      thread.onerror = () => reject(new Error("its worker failed"));
      thread.onmessage = ({ data: { arrived, path, file, reply, error } }) => {
        if (arrived >= 0) progress.dispatchEvent(new ProgressEvent("progress", { loaded: (loaded += arrived), total }));
        else if (file) deliver[path](file);
        else if (error) reject(new Error(error));
        else resolve(reply);
      };
      thread.postMessage(request);
    });
  await respond({ ...manifest, site });
  return { respond };
}

export const worker = startWorker();
// PyScript is told that this module is the interpreter, and calls this for the main thread's Python.
export const loadPyodide = (options) => startPython(downloads, options);
