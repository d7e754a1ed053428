// The worker that hosts the tour. It fetches Python's files for the whole page, whose own thread is busy with the essay.
import { startPython } from "./python.js";

const TYPES = { mjs: "text/javascript", wasm: "application/wasm" };
const address = (path) => new URL(`../${path}`, location).href;

async function download(path, size) {
  const name = path.split("/").at(-1);
  const response = await fetch(address(path));
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
  const chunks = [];
  const write = (chunk) => {
    chunks.push(chunk);
    postMessage({ arrived: chunk.length });
  };
  await response.body.pipeTo(new WritableStream({ write }));
  const file = new Blob(chunks, { type: TYPES[name.split(".").at(-1)] });
  // Given a damaged module, Pyodide would wait for ever.
  if (name.endsWith(".wasm") && file.size !== size) throw new Error(`${name} is damaged`);
  postMessage({ path, file });
  return file;
}

async function start({ sizes, folder, archives, site }) {
  const downloads = Object.fromEntries(Object.entries(sizes).map(([path, size]) => [path, download(path, size)]));
  [self.pyodide] = await Promise.all([startPython(downloads, { packageBaseUrl: address(folder) }), ...Object.values(downloads)]);
  for (const path of archives) pyodide.unpackArchive(await (await downloads[path]).arrayBuffer(), "zip");
  answer = pyodide.pyimport("tour.browser.worker").serve(site, archives.join());
}

// The first message starts the tour, and the rest are requests to it. Each comes once the last has been answered.
let answer = start;
onmessage = async ({ data }) => {
  try {
    postMessage({ reply: await answer(data) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
