// Making elements, for the hands-on figures and the live blocks.
const elements = (() => {
  // Children that are strings become text, never markup.
  function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    // After Back, a browser would restore a control's value and not its figure.
    if (made.matches("input, select")) made.autocomplete = "off";
    made.append(...children);
    return made;
  }

  // A button is switched off by aria-disabled, so that it keeps the keyboard's focus.
  function button(attributes, press, ...children) {
    const made = element("button", { type: "button", ...attributes }, ...children);
    made.addEventListener("click", () => made.getAttribute("aria-disabled") === "true" || press());
    return made;
  }

  // A drawing of one line, which screen readers skip.
  function sketch(outline, attributes = {}) {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    for (const [name, value] of Object.entries({ "aria-hidden": true, ...attributes })) svg.setAttribute(name, value);
    svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", outline);
    return svg;
  }

  return { element, button, sketch };
})();
