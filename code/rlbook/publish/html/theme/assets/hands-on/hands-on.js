// What the hands-on figures share. They only draw: words and results come as data.
const handsOn = (() => {
  // As in arm_style of present/charts.py.
  const ARM_COLOURS = ["green", "orange", "purple", "muted", "blue", "pink"];
  const figures = {};
  const format = new Intl.NumberFormat(document.documentElement.lang);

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

  // A slider over a list of texts. Its `index` is the chosen one's.
  function slider(name, texts, start, change) {
    const input = element("input", { type: "range", max: texts.length - 1, value: start, "aria-label": name });
    const value = element("b");
    const show = () => {
      value.textContent = texts[input.value];
      input.setAttribute("aria-valuetext", texts[input.value]);
    };
    const move = (index) => {
      input.value = index;
      show();
      change();
    };
    input.addEventListener("input", () => move(input.value));
    show();
    return {
      node: element("label", { class: "slider" }, element("span", {}, `${name}: `, value), input),
      move,
      get index() {
        return input.valueAsNumber;
      },
    };
  }

  function checkbox(name, change) {
    const input = element("input", { type: "checkbox" });
    input.addEventListener("change", change);
    return { node: element("label", { class: "check" }, input, name), input };
  }

  return {
    figures,
    element,
    button,
    slider,
    checkbox,
    armColour: (arm) => `--${ARM_COLOURS[arm % ARM_COLOURS.length]}`,
    // For axis ticks, and for sums that depend on the reader's choices.
    number: (value) => format.format(value + 0).replace("-", "−"),
    share: (value, [low, high]) => (value - low) / (high - low || 1),
    percent: (share) => `${100 * share}%`,

    // Called by a figure's data script, which stands beside the static figure.
    start(name, data) {
      const host = document.currentScript.parentElement;
      const live = element("div", { class: `live ${name}` });
      host.append(live);
      figures[name](live, data);
      host.classList.add("started");
    },
  };
})();
