// Runs a live block in a worker. Nothing of Python is loaded before the first run.
// Its files are scripts that hold base64, because file:// lets a page load nothing else.
window.rlbookPython = (() => {
  const FOLDER = new URL("../python/", document.currentScript.src);
  const AT_ONCE = 4;
  const TEXT_DELAY_MS = 40;
  const json = (id) => JSON.parse(document.getElementById(id).textContent);

  const parts = new Map(); // by file name; they outlast a worker
  const downloads = new Map();
  let python = null; // {worker, ready, isReady, isBusy}
  let current = null; // the run that has not ended

  function receive(name, base64) {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    parts.set(name, bytes);
  }

  function download(name) {
    if (!downloads.has(name)) {
      const script = Object.assign(document.createElement("script"), { src: new URL(name, FOLDER) });
      const ended = new Promise((resolve) => (script.onload = script.onerror = resolve));
      const checked = ended.then(() => {
        script.remove();
        downloads.delete(name);
        if (!parts.has(name)) throw new Error(`${name} could not be loaded`);
      });
      downloads.set(name, checked);
      document.head.append(script);
    }
    return downloads.get(name);
  }

  async function load(run, files) {
    const all = [files.worker, ...files.packs].flat();
    const bytes = (some) => some.reduce((sum, [, size]) => sum + size, 0);
    const report = () => {
      const done = bytes(all.filter(([name]) => parts.has(name)));
      run.emit({ type: "loading", done, total: bytes(all) });
    };
    const due = all.map(([name]) => name).filter((name) => !parts.has(name));
    report();
    const lanes = Array.from({ length: AT_ONCE }, async () => {
      while (due.length && run === current) await download(due.shift()).then(report);
    });
    await Promise.all(lanes);
  }

  function startPython() {
    const files = json("python-files");
    const bytesOf = (pack) => pack.map(([name]) => parts.get(name));
    const source = encodeURIComponent(new TextDecoder().decode(bytesOf(files.worker)[0]));
    const worker = new Worker(`data:text/javascript;charset=utf-8,${source}`, { type: "module" });
    const started = { worker, isReady: false, isBusy: false };
    started.ready = new Promise((resolve) => {
      const handle = (message) => {
        if (started !== python) return;
        if (message.type === "ready") resolve((started.isReady = true));
        else if (message.type === "broken") resolve(broken(message.cause));
        else if (message.type === "ended") ended(message);
        else current?.emit(message);
      };
      worker.onmessage = ({ data }) => handle(data);
      worker.onerror = (error) => handle({ type: "broken", cause: error.message });
    });
    worker.postMessage({ packs: files.packs.map(bytesOf) });
    python = started;
  }

  function discardPython() {
    python?.worker.terminate();
    python = null;
  }

  function broken(cause) {
    console.warn("Python:", cause);
    const kind = python?.isReady ? "memory" : "unavailable";
    discardPython();
    current?.emit({ type: "notice", kind });
    current?.end("failed");
  }

  function ended({ outcome, isSpent }) {
    python.isBusy = false;
    if (isSpent) discardPython(); // only a new worker gives memory back
    current?.end(outcome);
  }

  /** A run's end of the line to its caller. Text that comes fast is passed on in batches. */
  function newRun(onEvent, resolve) {
    let held = null;
    const pass = (event) => {
      try {
        if (run === current) onEvent(event);
      } catch (error) {
        reportError(error);
      }
    };
    const flush = () => {
      const event = held;
      held = null;
      if (event) pass(event);
    };
    const run = {
      emit(event) {
        if (event.type === "text" && held?.stream === event.stream) {
          held.text += event.text;
          return;
        }
        flush();
        if (event.type !== "text") return pass(event);
        held = event;
        setTimeout(flush, TEXT_DELAY_MS);
      },
      end(outcome) {
        flush();
        if (run === current) current = null;
        resolve(outcome);
      },
    };
    return run;
  }

  async function perform(run, id, edits) {
    if (!python?.isReady) {
      await load(run, json("python-files"));
      if (run !== current) return;
      if (!python) startPython();
      await python.ready;
    }
    if (run !== current) return;
    python.isBusy = true;
    python.worker.postMessage({ request: JSON.stringify({ data: json("live-data"), id, edits }) });
    run.emit({ type: "running" });
  }

  function run({ id, edits = {} }, onEvent) {
    endRun();
    return new Promise((resolve) => {
      const started = (current = newRun(onEvent, resolve));
      perform(started, id, edits).catch((error) => started === current && broken(error));
    });
  }

  function endRun() {
    if (python?.isBusy) {
      discardPython();
      startPython(); // ready by the time that the reader has mended the loop
    }
    current?.end("stopped");
  }

  function stop() {
    if (current && python && !python.isReady) discardPython();
    endRun();
  }

  return { run, stop, receive };
})();
