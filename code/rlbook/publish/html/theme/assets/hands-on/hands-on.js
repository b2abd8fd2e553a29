// What the hands-on figures share. They only draw: words and results come as data.
const handsOn = (() => {
  const { element, button } = elements;
  const figures = {};
  const format = new Intl.NumberFormat(document.documentElement.lang);

  // A browser moves a slider at the first touch, before it knows whether the finger will
  // scroll the page. So hold the value until the finger lifts or goes sideways.
  function onSliding(input, move) {
    const SIDEWAYS_PX = 6;
    let touch = null;
    const release = () => {
      const wanted = touch?.wanted;
      touch = null;
      if (wanted !== undefined) move(wanted);
    };
    const on = (event, listener) => input.addEventListener(event, listener, { passive: true });
    on("pointerdown", ({ pointerType, clientX, clientY }) => {
      touch = pointerType === "mouse" ? null : { x: clientX, y: clientY, held: input.value };
    });
    on("pointermove", ({ clientX, clientY }) => {
      if (touch && Math.abs(clientX - touch.x) > Math.max(SIDEWAYS_PX, Math.abs(clientY - touch.y))) release();
    });
    on("pointerup", release);
    // After a scroll, the browser's own handler of this event sets the value once more.
    for (const event of ["touchend", "touchcancel"]) {
      on(event, () => {
        const ended = touch;
        setTimeout(() => touch === ended && (touch = null));
      });
    }
    on("input", () => {
      if (!touch) return move(input.value);
      touch.wanted = input.value;
      input.value = touch.held;
    });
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
    onSliding(input, move);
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
