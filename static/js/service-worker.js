// Keeps one release for use offline. The build puts RELEASE, FILES, ON_DEMAND and DOWNLOADS above this.
// Every file but the page has a checksum in its path, so a cached one is never out of date.
const PREFIX = `agora ${registration.scope} `;
const CACHE = PREFIX + RELEASE;
const PATIENCE_MS = 4000;

// A document's library is kept only once the reader has used it, in this release or an older one.
async function wasUsed(name) {
  for (const each of (await caches.keys()).filter((each) => each.startsWith(PREFIX))) {
    const held = await (await caches.open(each)).keys();
    if (held.some(({ url }) => url.endsWith(`/${name}`))) return true;
  }
  return false;
}

// The browser's own cache has any file that was fetched before this worker took over.
async function fetchAndKeep(path) {
  const response = await fetch(path, { cache: "force-cache" });
  // A successor may have deleted this release's cache meanwhile, and opening it would bring it back.
  if (response.ok && (await caches.has(CACHE))) await caches.open(CACHE).then((cache) => cache.put(path, response.clone())).catch(() => {});
  return response;
}

// The page has fetched Python's files already, and a private window's cache does not keep them.
async function fromPage(path) {
  const ask = (client) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data: file }) => (file instanceof Blob ? resolve(new Response(file)) : reject());
      client.postMessage(path, [port2]);
      setTimeout(reject, PATIENCE_MS);
    });
  const pages = await clients.matchAll({ includeUncontrolled: true });
  return Promise.any(pages.filter(({ url }) => url.startsWith(registration.scope)).map(ask)).catch(() => null);
}

addEventListener("install", (event) => {
  const keep = async (cache, path) => {
    const held = (await caches.match(path)) ?? (DOWNLOADS.includes(path) && (await fromPage(path)));
    if (held) return cache.put(path, held);
    const name = path.split("/").pop();
    if (!ON_DEMAND.includes(name) || (await wasUsed(name))) return cache.add(path);
  };
  const fill = (cache) =>
    Promise.all([cache.add(new Request("./", { cache: "no-cache" })), ...FILES.map((path) => keep(cache, path))]);
  event.waitUntil(caches.open(CACHE).then(fill).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const old = (names) => names.filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  const clear = (names) => Promise.all(old(names).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(clear).then(() => clients.claim()));
});

// The page itself comes from the network when there is one, so that a new release shows at once.
async function page(request) {
  const held = await caches.match("./", { cacheName: CACHE });
  const fresh = fetch(request, { cache: "no-cache" });
  if (!held) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, held));
  return Promise.race([fresh.then((response) => (response.status < 500 ? response : held), () => held), late]);
}

addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.split(/[?#]/)[0].slice(registration.scope.length);
  if (request.mode === "navigate" && ["", "index.html"].includes(path)) event.respondWith(page(request));
  else if (FILES.includes(path)) event.respondWith(caches.match(path).then((held) => held ?? fetchAndKeep(path)));
});
