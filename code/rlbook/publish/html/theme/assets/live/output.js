// What a run shows, always as text. The built output waits aside, for Reset and for paper.
// `placeOf(id, line)` gives a link to a line of a block, or null.
function liveOutput(box, placeOf) {
  const { element } = elements;
  const { say } = liveWords;
  const SPOKEN_LETTERS = 200;
  const LONG_LINES = 40;
  const built = element("div", { class: "live-built" });
  const hasBuilt = box.childElementCount > 0;
  let charts = [];
  let lines = 0;
  box.after(built);
  for (const copy of box.querySelectorAll(".copy")) copy.remove(); // the block has its own

  // A keyboard can scroll only what it can focus.
  new ResizeObserver(() => {
    if (box.classList.contains("own") && box.scrollHeight > box.clientHeight) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }).observe(box);

  const withCode = (message) => message.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", {}, part) : part));

  const makers = {
    text({ text, stream }) {
      const last = box.lastElementChild;
      if (last?.dataset.stream === stream) return last.append(text);
      return element("pre", { "data-stream": stream }, text);
    },
    table: liveTable,
    curves(data) {
      charts.push(liveChart(data));
      return charts.at(-1).node;
    },
    verdict: ({ passed, message }) => element("p", { class: `verdict ${passed ? "passed" : "failed"}` }, ...withCode(message)),
    notice: ({ kind, name }) => element("p", { class: "live-notice" }, say(kind, { name })),
    error({ message, hint, block, line }) {
      const place = line && placeOf(block, line);
      const parts = [element("samp", { lang: "en" }, message), hint && withCode(hint), place].filter(Boolean);
      return element("div", { class: "live-error" }, ...parts.map((part) => element("p", {}, ...[part].flat())));
    },
  };

  function empty() {
    for (const chart of charts) chart.discard();
    charts = [];
    lines = 0;
    box.classList.remove("long");
    box.replaceChildren();
  }

  const findings = () => [...box.querySelectorAll(".verdict, .live-error, .live-notice")];

  return {
    hasBuilt,

    get isEmpty() {
      return !box.childElementCount;
    },

    begin() {
      if (!box.classList.contains("own")) built.append(...box.childNodes);
      box.classList.add("own");
      empty();
    },

    add(event) {
      const made = makers[event.type](event);
      if (made) box.append(made);
      // Only a flood gets a box that scrolls: a ranking must show the reader's own row.
      lines += event.rows?.length ?? (event.text ? Math.max(event.text.split("\n").length - 1, event.text.length / 80) : 3);
      box.classList.toggle("long", lines > LONG_LINES);
    },

    // What went wrong, or else the verdict, must not stay hidden below a long output.
    end() {
      const chief = box.querySelector(".live-error, .failed") ?? findings().at(-1);
      const below = chief ? chief.offsetTop + chief.offsetHeight + 12 - box.clientHeight : 0;
      if (below > 0) box.scrollTop = Math.min(below, chief.offsetTop);
    },

    // A line or two for a screen reader, which can then go on to read the rest.
    summary() {
      const said = findings().slice(-2).flatMap((found) => (found.matches("p") ? found : [...found.children]));
      if (said.length) return said.map((line) => line.textContent.slice(0, 2 * SPOKEN_LETTERS)).join(" ");
      return box.querySelector("pre")?.textContent.slice(0, SPOKEN_LETTERS) ?? "";
    },

    restore() {
      if (!box.classList.contains("own")) return;
      empty();
      box.classList.remove("own");
      box.append(...built.childNodes);
    },
  };
}
