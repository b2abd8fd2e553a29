// What the hands-on figures share. They only draw: words and results come as data.
const handsOn = (() => {
  const { element, button } = elements;
  const figures = {};
  const format = new Intl.NumberFormat(document.documentElement.lang);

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
    // As in arm_style of present/charts.py.
    armColour: (arm) => plots.colourOf(arm + 2),
    // For axis ticks, and for sums that depend on the reader's choices.
    number: (value) => format.format(value + 0).replace("-", "−"),
    share: (value, [low, high]) => (value - low) / (high - low || 1),
    percent: (share) => `${100 * share}%`,

    // Called by a figure's data script, which stands beside the static figure.
    start(name, data) {
      const host = document.currentScript.parentElement;
      const drawn = element("div", { class: `drawn ${name}` });
      host.append(drawn);
      figures[name](drawn, data);
      host.classList.add("started");
    },
  };
})();
