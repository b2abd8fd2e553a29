// The records of a reader's work, in the browser's storage. docs/reading.md has the format.
// Each has a key of its own, so that two tabs never write over each other's blocks.
window.rlbookStore = (() => {
  const VERSION = 1;
  const PREFIX = "rlbook-work ";
  const FIELDS = { page: "string", kind: "string", id: "string", base: "string", passed: "boolean", aside: "string" };
  const unsaved = new Map();
  const listeners = { change: [], write: [] };
  const tell = (event) => listeners[event].forEach((listener) => listener());
  let trouble = null;

  const keyOf = (r) => PREFIX + JSON.stringify([r.book, r.page, r.kind, r.id, r.base, r.aside]);

  const isRecord = (r) =>
    Object.entries(FIELDS).every(([name, type]) => typeof r?.[name] === type) &&
    ["code", "answer"].includes(r.kind) &&
    (r.text === null || typeof r.text === "string") &&
    Number.isSafeInteger(r.time);

  function stored(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  function storedKeys() {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    } catch {
      return [];
    }
  }

  function get(key) {
    const record = unsaved.get(key) ?? stored(key);
    return record?.version === VERSION && isRecord(record) && keyOf(record) === key ? record : undefined;
  }

  // Those of every book.
  const all = () => [...new Set([...storedKeys(), ...unsaved.keys()])].sort().flatMap((key) => get(key) ?? []);

  // In order, and none after one that fails: work is copied before its old place is emptied.
  function flush() {
    trouble = null;
    for (const [key, record] of unsaved) {
      if (stored(key)?.version > VERSION) {
        trouble = "newer";
        continue;
      }
      try {
        localStorage.setItem(key, JSON.stringify(record));
        unsaved.delete(key);
      } catch (error) {
        trouble = error.name === "QuotaExceededError" ? "full" : "blocked";
        return;
      }
    }
  }

  function put(...records) {
    for (const record of records) {
      const time = Math.max(record.time, (get(keyOf(record))?.time ?? 0) + 1);
      unsaved.set(keyOf(record), { ...record, version: VERSION, time });
    }
    flush();
    tell("write");
  }

  // Takes whatever is later than our own from another copy of this store.
  function follow(records) {
    const later = records.filter((r) => r?.version === VERSION && isRecord(r) && !(get(keyOf(r))?.time >= r.time));
    if (later.length) put(...later);
    return later.length > 0;
  }

  addEventListener("storage", ({ key }) => (key === null || key.startsWith(PREFIX)) && tell("change"));
  addEventListener("pageshow", ({ persisted }) => persisted && tell("change"));

  return {
    VERSION,
    all,
    follow,
    isRecord,
    put,
    tell,
    like: (record) => get(keyOf(record)),
    on: (event, listener) => listeners[event].push(listener),
    // Why some work is only in memory: "blocked", "full", "newer" or null.
    trouble: () => trouble,
  };
})();
