// The worker in which Python runs. The build packs it with Python itself, and the page
// starts it from a data: address, as file:// allows no other module worker.

// A phone ends the whole tab when it runs short, so Python must get a MemoryError first.
const MOST_BYTES = 768 * 2 ** 20;
const PAGE_BYTES = 2 ** 16;
const NOWHERE = "file:///python/";

const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (pages) {
  if (this.buffer.byteLength + pages * PAGE_BYTES > MOST_BYTES) throw new RangeError("memory");
  return grow.call(this, pages);
};

/** The files of a .tar.gz, given in parts, as [name, bytes]. */
async function unpacked(parts) {
  const source = new ReadableStream({
    start(stream) {
      parts.forEach((part) => stream.enqueue(part));
      stream.close();
    },
  });
  const response = new Response(source.pipeThrough(new DecompressionStream("gzip")));
  const tar = new Uint8Array(await response.arrayBuffer());
  const decoder = new TextDecoder();
  const text = (from, length) => decoder.decode(tar.subarray(from, from + length)).split("\0")[0];
  const files = [];
  for (let at = 0, longName = ""; tar[at]; ) {
    const size = parseInt(text(at + 124, 12), 8);
    const isName = text(at + 156, 1) === "L";
    if (!isName) files.push([longName || text(at, 100), tar.slice(at + 512, at + 512 + size)]);
    longName = isName ? text(at + 512, size) : "";
    at += 512 + Math.ceil(size / 512) * 512;
  }
  return files;
}

function imported(bytes) {
  const source = () => encodeURIComponent(new TextDecoder().decode(bytes));
  const address = URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }));
  // Not every browser lets a worker without an origin import its own blob.
  return import(address).catch(() => import(`data:text/javascript,${source()}`));
}

const dump = []; // what Python says as it dies
const note = (line) => dump.push(line);

async function start(packs) {
  const files = new Map((await Promise.all(packs.map(unpacked))).flat());
  // Pyodide gets its files from here, and nothing reaches the network.
  self.fetch = async (address) => {
    const file = files.get(String(address).replace(NOWHERE, ""));
    if (!file) throw new TypeError("the page's Python has no network");
    return new Response(file, { headers: { "Content-Type": "application/wasm" } });
  };
  // Pyodide only logs that its WebAssembly was refused, and would then wait for ever.
  const refusal = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = async (response, imports) => {
      const bytes = await (await response).arrayBuffer();
      return WebAssembly.instantiate(bytes, imports).catch(reject);
    };
  });
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => imported(files.get(name))),
  );
  const options = { indexURL: NOWHERE, createPyodideModule, stdout: note, stderr: note };
  const python = await Promise.race([loadPyodide(options), refusal]);
  // WebKit ends a stopped worker only once it runs JavaScript, as Python does to poll this.
  python.setInterruptBuffer(new Int32Array(1));
  for (const [name, bytes] of files) {
    if (!name.includes("/")) continue;
    python.FS.mkdirTree(`/${name.slice(0, name.lastIndexOf("/"))}`);
    python.FS.writeFile(`/${name}`, bytes, { canOwn: true });
  }
  files.clear();
  return python.runPython(`
import sys
sys.path += ["/packages", "/course/code"]
sys.dont_write_bytecode = False  # every run imports the course anew
from rlbook.present.live.browser import serve
serve`);
}

/** Recursion through C, as in __repr__, overflows the browser's stack before Python's. */
function overflowed(error, request) {
  const ids = JSON.parse(request).data.blocks.map(({ id }) => id);
  const frames = dump.map((line) => /File "(.+)", line (\d+)/.exec(line));
  const [, block = null, line] = frames.find((frame) => ids.includes(frame?.[1])) ?? [];
  postMessage({ ...error, block, line: block && Number(line) });
  postMessage({ type: "ended", outcome: "failed", isSpent: true });
}

function run(serve, request) {
  let ifOverflow;
  try {
    serve(request, (json) => {
      const event = JSON.parse(json);
      if (event.type === "if-overflow") ifOverflow = event.error;
      else postMessage(event);
    });
  } catch (error) {
    if (!ifOverflow || !/call stack|too much recursion/.test(error?.message)) throw error;
    overflowed(ifOverflow, request);
  }
}

let serve;
self.onmessage = async ({ data }) => {
  try {
    if (data.packs) {
      serve = await start(data.packs);
      postMessage({ type: "ready" });
    } else {
      run(serve, data.request);
    }
  } catch (error) {
    postMessage({ type: "broken", cause: [error, ...dump].join("\n").slice(0, 4000) });
  }
};
//# sourceURL=python-worker.js
