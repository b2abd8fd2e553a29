// The controls of the offline copy, which offline-worker.js keeps. Words come from the markup.
(async () => {
  const root = new URL("..", document.currentScript.src).href;
  const panel = document.querySelector(".offline");
  if (!panel || !root.startsWith("http") || !navigator.serviceWorker) return;
  const POLL_MS = 400;
  const words = panel.dataset;
  const part = (name) => panel.querySelector(`.offline-${name}`);
  const megabytes = (bytes) =>
    (bytes / 1e6).toLocaleString(document.documentElement.lang, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

  // A book in a folder above this one may have a worker of its own.
  async function registered() {
    const found = await navigator.serviceWorker.getRegistration(root);
    return found?.scope === root ? found : null;
  }

  // Once the book is saved, the worker answers this with the page's own version.
  let own, poll, isFirstSave;
  try {
    await registered();
    own = await (await fetch(`${root}offline.json`, { cache: "no-store" })).json();
  } catch {
    return; // The browser blocks workers, or the host is out of reach.
  }

  function show({ saved, progress, failure, isRemoved }) {
    let status = saved ? words[saved === own.version ? "saved" : "outdated"] : isRemoved ? words.removed : "";
    if (progress) status = words.saving;
    if (failure) status = saved ? `${words[failure]} ${words.kept}` : words[failure];
    if (part("status").textContent !== status) part("status").textContent = status;
    part("save").textContent = failure ? words.retry : words.save.replace("{size}", megabytes(own.bytes));
    part("save").hidden = Boolean(progress || (saved && !failure));
    part("remove").hidden = !(saved || progress || failure);
    part("progress").hidden = !progress;
    const { done = 0, total = 0 } = progress || {};
    Object.assign(part("progress").querySelector("progress"), { max: total || 1, value: done });
    part("progress").querySelector("span").textContent = total ? `${megabytes(done)} / ${megabytes(total)} MB` : "";
  }

  async function ask(command) {
    const worker = (await registered())?.active;
    const { port1, port2 } = new MessageChannel();
    worker?.postMessage({ command, version: own.version }, [port2]);
    // Asked again if no answer comes, since a browser may stop or replace a worker.
    clearTimeout(poll);
    if (worker) poll = setTimeout(() => ask("status"), 10 * POLL_MS);
    const state = worker ? await new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data))) : {};
    clearTimeout(poll);
    if (state.progress) poll = setTimeout(() => ask("status"), POLL_MS);
    // This page came before the worker, which cannot serve it files of its own version.
    if (command === "save") isFirstSave = !state.saved;
    if (isFirstSave && state.saved && state.saved !== own.version) location.reload();
    if (state.saved) isFirstSave = false;
    show({ ...state, isRemoved: command === "remove" });
    return state;
  }

  async function save() {
    show({ progress: {} });
    navigator.storage?.persist?.(); // or else a browser may drop the copy when room is short
    try {
      const registration = (await registered()) ?? (await navigator.serviceWorker.register(`${root}offline-worker.js`));
      const worker = registration.active ?? registration.waiting ?? registration.installing;
      while (worker.state !== "activated") {
        if (worker.state === "redundant") throw new Error("the worker was not installed");
        await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
      }
      await ask("save");
    } catch {
      show({ failure: "failed" });
    }
  }

  part("save").addEventListener("click", save);
  part("remove").addEventListener("click", () => ask("remove"));
  addEventListener("online", () => ask("check"));
  document.addEventListener("visibilitychange", () => document.hidden || ask("check"));
  // Back may bring a page whose version is no longer kept.
  addEventListener("pageshow", async ({ persisted }) => {
    const { saved, progress, failure } = persisted ? await ask("status") : {};
    if (saved && saved !== own.version && !progress && !failure) location.reload();
  });
  await ask("status");
  panel.hidden = false;
  const link = document.querySelector(".to-work");
  link.textContent = link.dataset.withOffline;
})();
