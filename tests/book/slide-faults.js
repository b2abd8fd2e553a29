// What a lecturer would see wrong on each slide, given the least size of each kind of text.
(floors) => Reveal.getSlides().flatMap((slide, at) => {
  Reveal.slide(at);
  const faults = new Set(), boxOf = (node) => node.getBoundingClientRect();
  const holds = (outer, box, slack) => box.left >= outer.left - 2 && box.right <= outer.right + 2
    && box.top >= outer.top - slack && box.bottom <= outer.bottom + slack;
  const screen = new DOMRect(0, 0, 1280, 720);
  function place(element, box) {
    if (!box.width) return;
    // A font's own box is taller than its line.
    const frame = element.closest("pre, .body, h2, .keys");
    if (!holds(screen, box, 0) || !holds(boxOf(frame), box, 12)) faults.add("overflows");
    for (let up = element; up !== slide; up = up.parentElement) {
      const clips = !up.closest(".katex") && getComputedStyle(up).overflow !== "visible";
      if (clips && !holds(boxOf(up), box, 2)) faults.add("is clipped");
    }
  }
  const texts = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT), range = new Range();
  for (let text; (text = texts.nextNode()); ) {
    const parent = text.parentElement;
    if (!text.data.trim() || parent.closest(".notes, .katex-mathml")) continue;
    range.selectNode(text);
    place(parent, boxOf(range));
    if (parent.closest(".keys")) continue;
    // An index or a name in code is smaller than the text that it stands in.
    const sized = parent.closest(".katex, sub, sup, code")?.parentElement ?? parent;
    const kinds = { code: "pre", table: "table", caption: "figcaption", formula: ".equation" };
    const kind = Object.keys(kinds).find((name) => sized.closest(kinds[name])) ?? "prose";
    const size = parseFloat(getComputedStyle(sized).fontSize) * sized.currentCSSZoom;
    if (size < floors[kind]) faults.add(`has ${kind} of ${size.toFixed(1)} px`);
  }
  for (const image of slide.querySelectorAll(".body img")) {
    place(image, boxOf(image));
    if (!image.naturalWidth || !boxOf(image).width) faults.add("lacks an image");
    // The book's figures have text of 11.5 points, in a width of 4.8 inches.
    const size = (boxOf(image).width * 11.5) / (4.8 * 72);
    if (size < floors.figure) faults.add(`has a figure's text of ${size.toFixed(1)} px`);
    const title = boxOf(slide.querySelector("h2")), box = boxOf(image);
    if (box.top < title.bottom && box.right > title.left) faults.add("covers its title");
  }
  if (!slide.querySelector("h1, h2").innerText.trim()) faults.add("has no title");
  return [...faults].map((fault) => `slide ${at + 1} ${fault}`);
})
