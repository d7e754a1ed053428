// What has to happen before there is a Python: show how its start is going, or say why it failed.
// It also hands Python the libraries that it calls.
import { Idiomorph } from "idiomorph";
import "./chart.js";
import { asSvg } from "./export.js";
import { unfold } from "./frames.js";
import { dismiss, notify, offerLink } from "./notices.js";
import { downloads, manifest, progress, site, worker } from "./runtime.js";
import { store } from "./store.js";

const STALLED_SECONDS = 120;
const byId = (id) => document.getElementById(id);
let started = false;
let watchdog;

function fail(detail) {
  if (document.body.dataset.state === "error") return;
  document.body.dataset.state = "error";
  const message = started
    ? "Something went wrong in the market. Reload to go on from where you were."
    : "Python could not start, so the figures show a recorded run. Check your connection, and reload.";
  const reason = String(detail).trim().split("\n").at(-1);
  byId("failure").textContent = `${message} (${reason})`;
  for (const control of document.querySelectorAll("[data-live]")) control.disabled = true;
}

function failToStart(detail) {
  if (!started) fail(detail);
}

function stillAlive() {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => failToStart("it stopped loading"), 1000 * STALLED_SECONDS);
}

// A view may open a fold, but only the reader closes one.
const beforeAttributeUpdated = (attribute, _, change) => !(attribute === "open" && change === "remove");
// An element marked as preserved belongs to other code, such as the editor.
const preserved = (old) => old.hasAttribute?.("data-preserved");
const samePicture = (old, fresh) => old instanceof SVGElement && old.isEqualNode(fresh);
const beforeNodeMorphed = (old, fresh) => !(preserved(old) || samePicture(old, fresh));
let failedLoads = 0; // a browser remembers that a module failed, unless its address changes

globalThis.agora = {
  site,
  worker,
  store,
  notify,
  dismiss,
  offerLink,
  fail,
  unfold,
  asSvg,
  async load(script) {
    try {
      return await import(new URL(failedLoads ? `${script}?${failedLoads}` : script, import.meta.url));
    } catch (error) {
      failedLoads += 1;
      throw error;
    }
  },
  enable() {
    if (started) return;
    started = true;
    document.body.dataset.started = "";
    for (const control of document.querySelectorAll("[data-live]")) control.disabled = false;
  },
  morph(mount, html, ignoreActiveValue) {
    const hadFocus = mount.contains(document.activeElement);
    // A picture that is not on show has nothing to animate, and replacing is quicker than patching.
    const unseen = [...mount.querySelectorAll("svg.picture")].filter((picture) => !picture.checkVisibility());
    for (const picture of unseen) picture.replaceChildren();
    const callbacks = { beforeAttributeUpdated, beforeNodeMorphed };
    Idiomorph.morph(mount, html, { morphStyle: "innerHTML", ignoreActiveValue, callbacks });
    // If the focused control has gone, the keyboard's place stays nearby.
    if (hadFocus && document.activeElement.matches("body, :disabled")) {
      const around = mount.closest("figure, aside");
      around.tabIndex = -1;
      around.focus({ preventScroll: true });
    }
  },
};

function showProgress({ loaded, total }) {
  byId("loaded").value = loaded / total;
  byId("loading-text").textContent = `Fetching Python and NumPy: ${Math.round((100 * loaded) / total)}%`;
  stillAlive();
}

async function showStart() {
  addEventListener("unhandledrejection", (event) => failToStart(event.reason));
  progress.addEventListener("progress", showProgress);
  stillAlive();
  await Promise.all(Object.values(downloads));
  byId("loaded").value = 1;
  byId("loading-text").textContent = "Starting Python…";
}

const startPyScript = () => globalThis.WebAssembly && import(new URL(`${manifest.folder}core.js`, document.baseURI));

const starting = Promise.all([showStart(), startPyScript(), worker]);
starting.catch(failToStart);

// The essay works without a service worker; it only will not work offline.
async function keepOffline() {
  // A new service worker asks for the files that this page fetches.
  navigator.serviceWorker.onmessage = async ({ data: path, ports: [port] }) => port.postMessage(await downloads[path]);
  await starting;
  const { active } = await navigator.serviceWorker.register("service-worker.js");
  // Registering revives a worker that has just removed itself, as that of `agora serve` does. So it is told.
  active?.postMessage("registered");
}
keepOffline().catch(() => {});
