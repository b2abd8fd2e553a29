// Make a page ready for paper, where nothing can unfold, scroll or load later. The PDFs use it too.
(() => {
  const WIDTH = "166mm"; // A4 within the margins of print.css
  const SMALLEST_TYPE = 0.7; // a table that would need less is set in parts
  const TYPE_IN_PARTS = 0.85;
  const main = document.querySelector("main");
  const all = (selector) => [...main.querySelectorAll(selector)];
  const widthOf = (element) => element.getBoundingClientRect().width;
  const undoings = [];

  // Each change lasts until the printing is over.
  function set(element, name, value) {
    const was = element.getAttribute(name);
    undoings.push(() => (was === null ? element.removeAttribute(name) : element.setAttribute(name, was)));
    element.setAttribute(name, value);
  }

  const restyle = (element, rules) => set(element, "style", `${element.getAttribute("style") ?? ""};${rules}`);

  function replace(element, ...others) {
    undoings.push(() => others.forEach((other) => other.remove()));
    element.before(...others); // a link leads to the first element with its id
    set(element, "hidden", "");
  }

  // A figure that has not arrived gives way to its dark twin, or else to its finding in words.
  function standIn(image) {
    const hasArrived = (each) => each.complete && each.naturalWidth > 0;
    if (hasArrived(image) || image.matches(".only-dark")) return;
    const twin = image.nextElementSibling;
    if (twin?.matches("img.only-dark") && hasArrived(twin)) {
      set(image, "hidden", "");
      set(twin, "class", "dark-on-paper");
    } else if (image.alt) {
      replace(image, Object.assign(document.createElement("p"), { className: "absent-figure", textContent: image.alt }));
    }
  }

  function roomFor(element) {
    let box = element.parentElement;
    while (/^(inline|contents)/.test(getComputedStyle(box).display)) box = box.parentElement;
    const { paddingLeft, paddingRight } = getComputedStyle(box);
    return box.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
  }

  // A transform, since a browser has a least size of type.
  function shrink(element, room) {
    const { width, height } = element.getBoundingClientRect();
    const scale = room / width;
    const margins = `margin: 0 ${room - width - 1}px ${(scale - 1) * height}px 0`;
    if (scale < 1) restyle(element, `width: ${width}px; transform: scale(${scale}); transform-origin: 0 0; ${margins}`);
  }

  function fitFormula(formula) {
    const room = roomFor(formula);
    if (!room) return;
    const isWide = () => widthOf(formula) > room + 1 || formula.scrollWidth > room + 3;
    if (!isWide()) return;
    restyle(formula, "white-space: normal"); // KaTeX can break a line after an operator
    if (!isWide()) return;
    restyle(formula, "display: inline-block; width: min-content; vertical-align: top");
    shrink(formula, room);
  }

  // Copies of a table with as many columns as fit. Each repeats the first, which heads the rows.
  function partsOf(table, room) {
    const [first, ...widths] = [...table.rows[0].cells].map(widthOf);
    const groups = [];
    let free = 0;
    widths.forEach((width, index) => {
      if (width > free) {
        groups.push([0]);
        free = room - first;
      }
      groups.at(-1).push(index + 1);
      free -= width;
    });
    return groups.map((columns, index) => {
      const part = table.cloneNode(true);
      for (const row of part.rows) [...row.cells].forEach((cell, column) => columns.includes(column) || cell.remove());
      for (const extra of part.querySelectorAll(index ? "colgroup, caption" : "colgroup")) extra.remove();
      part.classList.add("table-part");
      return part;
    });
  }

  function fitTable(table) {
    const room = roomFor(table);
    if (!room || widthOf(table) <= room + 1) return;
    const cells = [...table.querySelectorAll("th, td")];
    const canPart = table.rows[0].cells.length > 2 && cells.every((cell) => cell.colSpan * cell.rowSpan === 1);
    let parts = [table];
    if (room / widthOf(table) < SMALLEST_TYPE && canPart) {
      parts = partsOf(table, room / TYPE_IN_PARTS);
      replace(table, ...parts);
    }
    for (const part of parts) {
      // Unlike a transform, this lets a long table break between its rows.
      const zoom = Math.max((0.98 * room) / widthOf(part), SMALLEST_TYPE);
      if (widthOf(part) > room + 1) restyle(part, `zoom: ${zoom}; min-width: 0`);
      if (widthOf(part) > room + 1) {
        restyle(part, "zoom: 1");
        shrink(part, room);
      }
    }
  }

  function undo() {
    for (const undoing of undoings.splice(0).reverse()) undoing();
  }

  function prepare() {
    undo();
    const place = scrollY;
    undoings.push(() => scrollTo(scrollX, place));
    for (const fold of all("details:not([open])")) set(fold, "open", "");
    // The page is still laid out for the screen, so lay it out as on paper to measure it.
    const sheet = document.querySelector('link[href$="print.css"]');
    const [media, style] = [sheet.media, main.style.cssText];
    sheet.media = "all";
    main.style.cssText = `width: ${WIDTH}; --show-light: block; --show-dark: none`;
    all("img").forEach(standIn);
    all("table").reverse().forEach(fitTable);
    all(".katex").forEach(fitFormula);
    [sheet.media, main.style.cssText] = [media, style];
  }

  addEventListener("beforeprint", prepare);
  addEventListener("afterprint", undo);
})();
