// The service worker that keeps the book on a reader's device. offline.py lists its files.
//
// Files are stored under their fingerprints, so a new build fetches only what changed, and
// one write of `state.saved` then replaces the whole book. Each open page stays with the
// version that it was opened in, so old and new files never meet.
const ROOT = registration.scope;
const CACHE = `rlbook-offline ${ROOT}`;
const STORE = `${ROOT}.offline/`;
const HOST_WAIT_MS = 2500;
const PAGE_WAIT_MS = 10_000;
const SILENCE_MS = 30_000;
const OPENING_MS = 60_000;
const AT_ONCE = 4;
const UNLISTED = "unlisted"; // the host has something else at this address now, such as a preview

// `wanted` is the latest version on the host. `pages` has each open page's version and time.
const blank = () => ({ saved: null, wanted: null, lastOpened: null, pages: {} });
let state;
const started = kept("state").then(async (found) => (state = (await found?.json()) ?? blank()));
const lists = new Map();
let job = null;
let failure = null;

function kept(name) {
  return caches.match(STORE + name, { cacheName: CACHE });
}
const keep = async (name, response) => (await caches.open(CACHE)).put(STORE + name, response);
const keepState = (changes) => keep("state", new Response(JSON.stringify({ ...state, ...changes })));
const nameOf = (path, [fingerprint]) => fingerprint + (path.match(/\.\w+$/)?.[0] ?? "");
const within = (ms, promise) => Promise.race([promise, new Promise((resolve) => setTimeout(resolve, ms))]);

async function fingerprintOf(blob) {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()), 0, 10);
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function download(address, cache, { signal, onBytes } = {}) {
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  let timer = setTimeout(stop, SILENCE_MS);
  signal?.addEventListener("abort", stop);
  try {
    if (signal?.aborted) stop();
    const response = await fetch(address, { cache, signal: stopper.signal });
    const reader = response.body.getReader();
    const parts = [];
    let size = 0;
    for (let part; !(part = await reader.read()).done; ) {
      clearTimeout(timer);
      timer = setTimeout(stop, SILENCE_MS);
      parts.push(part.value);
      onBytes?.((size += part.value.length));
    }
    return [new Blob(parts), response.headers.get("Content-Type") ?? ""];
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

// From the browser's own cache if that has these very bytes, or else past every cache.
async function verified(path, fingerprint, options) {
  const address = ROOT + path.split("/").map(encodeURIComponent).join("/");
  for (const [query, cache] of [["", "force-cache"], [`?v=${fingerprint}`, "no-store"]]) {
    const [blob, type] = await download(address + query, cache, options);
    if ((await fingerprintOf(blob)) === fingerprint) return new Response(blob, { headers: { "Content-Type": type } });
  }
  throw new Error(`${path} is not the file that the book lists`);
}

async function fileAt(path, entry) {
  const name = nameOf(path, entry);
  const found = await kept(name);
  if (found) return found;
  const response = await verified(path, entry[0]);
  if (state.wanted) await keep(name, response.clone()).catch(() => {}); // the save reports a lack of room
  return response;
}

function listOf(version) {
  if (!lists.has(version)) {
    const list = fileAt("offline-files.json", [version]).then(async (file) => new Map(Object.entries(await file.json())));
    lists.set(version, list);
    list.catch(() => lists.delete(version));
  }
  return lists.get(version);
}

// The host's version, UNLISTED, or null if the host does not answer.
async function hostsVersion() {
  const response = await fetch(`${ROOT}offline.json`, { cache: "no-store" }).catch(() => null);
  if (!response || response.status >= 500) return null;
  return (await response.json().catch(() => null))?.version ?? UNLISTED;
}

async function saveWhole(version, work) {
  const list = await listOf(version);
  const listName = nameOf("offline-files.json", [version]);
  if (!(await kept(listName))) await keep(listName, await verified("offline-files.json", version));
  const present = new Set((await (await caches.open(CACHE)).keys()).map((request) => request.url));
  const due = [...list].filter(([path, entry]) => !present.has(STORE + nameOf(path, entry)));
  work.total = due.reduce((sum, [, [, size]]) => sum + size, 0);
  work.done.clear();
  const fetchDue = async () => {
    while (due.length) {
      const [path, entry] = due.pop();
      const options = { signal: work.stopper.signal, onBytes: (size) => work.done.set(path, size) };
      try {
        await keep(nameOf(path, entry), await verified(path, entry[0], options));
      } catch (error) {
        work.error ??= error;
        work.stopper.abort();
        return;
      }
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, fetchDue));
  if (work.stopper.signal.aborted) throw work.error;
  // Pages that were open before the first save have no entry yet.
  for (const { id } of state.saved ? [] : await clients.matchAll()) state.pages[id] ??= [version, 0];
  await keepState({ saved: version });
  state.saved = version;
}

// Drops the files that neither the saved book, the next one nor an open page needs.
async function tidy() {
  const cache = await caches.open(CACHE);
  const stored = await cache.keys();
  const open = new Set((await clients.matchAll({ type: "all" })).map((client) => client.id));
  for (const [id, [, time]] of Object.entries(state.pages)) {
    if (!open.has(id) && Date.now() - time > OPENING_MS) delete state.pages[id];
  }
  const needed = new Set(["state"]);
  for (const version of new Set([state.saved, state.wanted, ...Object.values(state.pages).map(([v]) => v)])) {
    if (!version || version === UNLISTED) continue;
    needed.add(nameOf("offline-files.json", [version]));
    for (const [path, entry] of await listOf(version)) needed.add(nameOf(path, entry));
  }
  await Promise.all(stored.filter(({ url }) => !needed.has(url.slice(STORE.length))).map((old) => cache.delete(old)));
}

function catchUp() {
  if (job || !state.wanted) return job?.ended;
  const work = (job = { done: new Map(), total: 0, stopper: new AbortController() });
  failure = null;
  work.ended = (async () => {
    try {
      await keepState();
      do {
        if (state.wanted !== state.saved) await saveWhole(state.wanted, work);
        if (state.wanted) await tidy();
      } while (state.wanted && state.wanted !== state.saved);
    } catch (error) {
      failure = error?.name === "QuotaExceededError" ? "full" : "failed";
    }
    job = null;
  })();
  return work.ended;
}

function noteVersion(version) {
  if (state.wanted && version && version !== UNLISTED) state.wanted = version;
  return version;
}

async function fromVersion(version, request) {
  if (version === UNLISTED) return fetch(request, { cache: "no-store" });
  const address = new URL(request.url);
  const path = decodeURIComponent(address.pathname.slice(new URL(ROOT).pathname.length));
  const list = await listOf(version);
  if (path === "offline.json") {
    return new Response(JSON.stringify({ version, bytes: [...list.values()].reduce((sum, [, size]) => sum + size, 0) }));
  }
  if (list.has(`${path}/index.html`)) return Response.redirect(`${address.origin}${address.pathname}/${address.search}`);
  const name = [path, `${path}index.html`, `${path}.html`].find((each) => list.has(each));
  return name ? fileAt(name, list.get(name)) : fetch(request);
}

// A page comes from the host's latest build if that can be had, or else from the saved one.
async function openPage(event) {
  const asking = hostsVersion().then(noteVersion);
  let version = await within(HOST_WAIT_MS, asking);
  let response;
  if (version && version !== state.saved) {
    response = await within(PAGE_WAIT_MS, fromVersion(version, event.request).catch(() => null));
    if (version === UNLISTED && response?.status >= 400) response = null;
  }
  if (!response) response = await fromVersion((version = state.saved), event.request);
  state.lastOpened = version;
  if (event.resultingClientId) state.pages[event.resultingClientId] = [version, Date.now()];
  if (state.wanted) event.waitUntil(Promise.allSettled([keepState(), asking.then(catchUp)]));
  return response;
}

async function respond(event) {
  await started;
  const { request, clientId } = event;
  if (!state.saved) return fetch(request);
  if (request.mode === "navigate") return openPage(event);
  // A page's own workers have no entry.
  return fromVersion(state.pages[clientId]?.[0] ?? state.lastOpened ?? state.saved, request);
}

const COMMANDS = {
  async save({ version }) {
    state.wanted ??= version;
    await clients.claim();
    noteVersion(await within(HOST_WAIT_MS, hostsVersion()));
    catchUp();
  },
  async check() {
    if (noteVersion(await within(HOST_WAIT_MS, hostsVersion()))) catchUp();
  },
  async remove() {
    state = blank();
    job?.stopper.abort();
    await job?.ended;
    state = blank();
    lists.clear();
    await caches.delete(CACHE);
    await registration.unregister();
  },
  // A browser may stop this worker in the middle of a save.
  status() {
    if (state.wanted !== state.saved && !failure) catchUp();
  },
};

async function obey({ data, ports }) {
  await started;
  await COMMANDS[data.command](data);
  const isBehind = state.wanted !== state.saved;
  const progress = job && { done: [...job.done.values()].reduce((sum, size) => sum + size, 0), total: job.total };
  ports[0].postMessage({ saved: state.saved, progress: isBehind && progress, failure: isBehind && !job && failure });
  await job?.ended;
}

addEventListener("install", () => skipWaiting());
addEventListener("message", (event) => event.waitUntil(obey(event)));
addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(ROOT)) event.respondWith(respond(event));
});
