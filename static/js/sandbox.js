// Runs a reader's code where it can reach nothing: not the network, the page or its storage.
//
// A static host sends no headers, and a worker with an address of its own takes its content
// security policy only from headers. But a data: worker inherits the policy of the document
// that starts it, and passes it on to any worker of its own. So a hidden frame, whose policy
// allows no request at all, starts one. Both have opaque origins, and so no storage.
// The page fetches the files that Python needs, and hands over their bytes.
import { downloads, manifest } from "./runtime.js";
import workerScript from "./sandbox-worker.js" with { type: "text" };

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; worker-src data:";
const FRAME = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<script>
onmessage = ({ source, data, ports }) => {
  if (source !== parent) return;
  onmessage = null;
  const worker = new Worker(data.script, { type: "module" });
  worker.onerror = () => ports[1].postMessage("");
  worker.postMessage(data.files, [ports[0], ...Object.values(data.files)]);
};
</script>`;
// Beyond these, the code inside is flooding the page.
const MOST_MESSAGES = 20_000;
const LONGEST_MESSAGE = 4_000_000;

async function fetchFile(path) {
  const response = path in downloads ? new Response(await downloads[path]) : await fetch(path);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return [path.split("/").at(-1), await response.arrayBuffer()];
}

// `hear(kind, text)` is only ever given two strings. After "unstarted" or "broken", close it.
export function openSandbox(hear) {
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, sandbox: "allow-scripts", srcdoc: FRAME });
  const [talk, failure] = [new MessageChannel(), new MessageChannel()];
  let heard = 0;
  let open = true;
  const tell = (kind, text) => open && hear(kind, text);

  talk.port1.onmessage = ({ data }) => {
    const sound = typeof data?.kind === "string" && typeof data.text === "string" && data.text.length < LONGEST_MESSAGE;
    if (sound && ++heard < MOST_MESSAGES) tell(data.kind, data.text);
    else tell("broken", "it sent the page more than a score");
  };
  failure.port1.onmessage = () => tell("broken", "its worker failed");

  const loaded = new Promise((resolve) => (frame.onload = resolve));
  document.body.append(frame);
  Promise.all([Promise.all(manifest.sandbox.map(fetchFile)), loaded]).then(
    ([entries]) => {
      const files = Object.fromEntries(entries);
      const script = `data:text/javascript,${encodeURIComponent(workerScript)}`;
      frame.contentWindow?.postMessage({ script, files }, "*", [talk.port2, failure.port2, ...Object.values(files)]);
    },
    (error) => tell("unstarted", String(error)),
  );

  return {
    ask(request) {
      heard = 0;
      talk.port1.postMessage(request);
    },
    close() {
      open = false;
      talk.port1.close();
      frame.remove();
    },
  };
}
