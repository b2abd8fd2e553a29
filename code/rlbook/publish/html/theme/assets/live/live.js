// Starts a page's live blocks, and holds what they need to know of each other.
(() => {
  const { element } = elements;
  const { say } = liveWords;
  const all = JSON.parse(document.getElementById("live-data").textContent).blocks;
  const hosts = new Map([...document.querySelectorAll(".live[data-id]")].map((host) => [host.dataset.id, host]));
  const shipped = new Map(all.filter(({ id }) => hosts.has(id)).map((data) => [data.id, data]));
  const blocks = new Map();

  // A listing goes by what it defines, and a cell by its exercise, table or figure if it has one.
  function nameOf(id) {
    const { kind, names } = shipped.get(id);
    if (kind === "listing") return names.map((name) => name.split(".").at(-1)).join(", ");
    const number = document.getElementById(id)?.querySelector(".caption-number");
    return number?.textContent.trim() ?? say("block", { n: [...shipped.keys()].indexOf(id) + 1 });
  }

  function linkTo(id, line) {
    if (!blocks.has(id)) return null;
    const host = hosts.get(id);
    const words = line ? say("line", { name: nameOf(id), n: line }) : nameOf(id);
    const link = element("a", { href: `#${host.id}` }, words);
    link.addEventListener("click", (event) => {
      for (let fold = host; (fold = fold.parentElement.closest("details")); ) fold.open = true;
      if (!line) return;
      event.preventDefault();
      blocks.get(id).editor.goTo(line);
    });
    return link;
  }

  function edits() {
    const codes = [...blocks].map(([id, { editor }]) => [id, editor.code]);
    return Object.fromEntries(codes.filter(([id, code]) => code !== shipped.get(id).source));
  }

  // Notes come and go above the reader's place, and not every browser keeps it.
  function keepingStill(anchor, change) {
    const top = anchor?.getBoundingClientRect().top;
    change();
    const moved = anchor ? anchor.getBoundingClientRect().top - top : 0;
    if (Math.abs(moved) >= 1) scrollBy(0, moved);
  }

  function refresh() {
    const now = edits();
    for (const block of blocks.values()) block.refresh(now);
  }

  const page = {
    nameOf,
    linkTo,
    edits,
    refresh: () => keepingStill(document.activeElement?.closest(".live"), refresh),
    influences: (data, now) => liveInfluence(all, data, now),
    barHeight: () => document.querySelector(".bar").offsetHeight,
    clearBlame: () => blocks.forEach(({ editor }) => editor.blame(null)),

    // A line's number holds only for the code that ran.
    blame(id, line, ranWith) {
      if (edits()[id] === ranWith[id]) blocks.get(id)?.editor.blame(line);
    },
  };

  // After a reload or Back, the browser's remembered place already allows for saved code.
  const target = document.querySelector("article :target");
  const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  const isAtTarget = target && isNewVisit && Math.abs(target.getBoundingClientRect().top) < innerHeight;
  keepingStill(isAtTarget ? target : null, () => {
    for (const [id, data] of shipped) blocks.set(id, liveBlock(hosts.get(id), data, page));
    refresh();
  });

  rlbookWork.onChange(() => {
    for (const block of blocks.values()) block.reload();
    refresh();
  });
})();
