// Cuts a block that is too tall for a slide in two, at the best place that fits.
const splitBlock = (() => {
  const UNITS = ".line, tbody > tr, li, dt, p, div, figure, img, br";
  const WHOLE = ".katex, .equation *, th *, td *, figcaption, figcaption *, caption *, .notes, .notes *";
  const REPEATED = "thead, colgroup, caption, figcaption, .admonition-title, .code-block-caption";

  const before = (node, offset) => {
    const range = new Range();
    if (offset === undefined) range.setStartBefore(node);
    else range.setStart(node, offset);
    return range;
  };

  // In pixels of imbalance: a method's edge is worth an uneven pair of slides.
  function cost(unit) {
    if (!unit.matches(".line")) return unit.parentElement.closest("li") ? 150 : 0;
    const code = unit.textContent, above = unit.previousElementSibling?.textContent ?? "";
    if (!code.trim() || /^\s*@|[:,([{]\s*$/.test(above)) return 2000;
    if (/^\s*(@|(async )?def |class )/.test(code)) return /^\S/.test(code) ? 0 : 100;
    return (above.trim() ? 800 : 500) + 20 * code.search(/\S/);
  }

  // Something other than a title must stay behind.
  function hasAbove(unit, block) {
    for (let node = unit; node !== block; node = node.parentElement) {
      for (let other = node.previousSibling; other; other = other.previousSibling) {
        if (other.matches?.(REPEATED)) continue;
        if (other.textContent.trim() || other.matches?.("img, :has(img)")) return true;
      }
    }
    return false;
  }

  // A cut before a first child belongs before its parent.
  function outermost(unit, block) {
    const isFirst = (node) => !node.previousElementSibling && !node.previousSibling?.textContent.trim();
    while (unit.parentElement !== block && isFirst(unit) && !unit.matches("tr")) unit = unit.parentElement;
    return unit;
  }

  function* betweenUnits(block) {
    for (const unit of block.querySelectorAll(UNITS)) {
      if (unit.matches(WHOLE) || !hasAbove(unit, block) || outermost(unit, block) !== unit) continue;
      yield { range: before(unit), top: unit.getBoundingClientRect().top, cost: cost(unit) };
    }
  }

  function* betweenWords(block) {
    const texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
      if (text.parentElement.closest(`${WHOLE}, ${REPEATED}, table`)) continue;
      for (const gap of text.data.matchAll(/(?<=\S\s)\S/gu)) {
        const range = before(text, gap.index);
        range.setEnd(text, gap.index + 1);
        const endsSentence = /[.?!]\s$/.test(text.data.slice(0, gap.index));
        yield { range, top: range.getBoundingClientRect().bottom, cost: endsSentence ? 0 : 300 };
      }
    }
  }

  function cut(block, range) {
    const start = range.startContainer, parents = [];
    for (let node = start.nodeType === Node.TEXT_NODE ? start.parentElement : start; node !== block; node = node.parentElement) {
      parents.unshift(node);
    }
    range.setEndBefore(block.querySelector(":scope > .notes"));
    const rest = block.cloneNode(false); // with the same notes, which are about the whole
    rest.append(range.extractContents(), block.querySelector(":scope > .notes").cloneNode(true));
    // The range has copied each parent that it cut through.
    let copy = rest;
    const copies = parents.map(() => (copy = copy.firstElementChild));
    parents.forEach((parent, at) => {
      const repeated = [...parent.children].filter((child) => child.matches(REPEATED));
      copies[at].prepend(...repeated.map((child) => child.cloneNode(true)));
      if (parent.matches("ol")) copies[at].start = parent.start + parent.children.length - (at + 1 < parents.length);
      if (parent.matches("li")) copies[at].style.listStyle = "none";
    });
    return rest;
  }

  // Gives the rest of the block, or nothing if it cannot be cut.
  return (block, room) => {
    const { top, height } = block.getBoundingClientRect();
    const even = height / Math.ceil(height / room);
    for (const places of [betweenUnits, betweenWords]) {
      const fitting = [...places(block)].filter((place) => place.top > top && place.top - top <= room - 12);
      const badness = (place) => place.cost + Math.abs(place.top - top - even);
      const [best] = fitting.sort((one, other) => badness(one) - badness(other));
      if (best) return cut(block, best.range);
    }
    return null;
  };
})();
