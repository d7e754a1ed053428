// The reader's texts in IndexedDB. Each call gives false if the browser refuses or never answers.
import { clear, createStore, del, entries, set } from "idb-keyval";
import { site } from "./runtime.js";

const PATIENCE_MS = 15000;

const ours = createStore(site, "keepsakes");
// What was stored before names held the path is read and deleted, but never written.
const stores = [createStore("agora", "keepsakes"), ours];

function attempt(work) {
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, false));
  const done = (async () => (await work()) ?? true)();
  return Promise.race([done.catch(() => false), late]);
}

const inEach = (work) => Promise.all(stores.map(work));

export const store = {
  values: () => attempt(async () => [...new Map((await inEach((each) => entries(each))).flat()).values()]),
  set: (key, text) => attempt(() => set(key, text, ours)),
  remove: (key) => attempt(async () => void (await inEach((each) => del(key, each)))),
  clear: () => attempt(async () => void (await inEach((each) => clear(each)))),
};
