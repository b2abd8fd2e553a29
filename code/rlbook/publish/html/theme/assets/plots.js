// The book's look for uPlot. A colour is the name of a CSS variable, such as "--blue".
const plots = (() => {
  // As in present/palette.py.
  const COLOURS = ["--blue", "--pink", "--green", "--orange", "--purple", "--muted"];
  const DASHES = [[], [7, 4], [8, 3, 2, 3], [2, 3], [8, 2, 2, 2, 2, 2], [13, 3]];
  const root = document.documentElement;

  // A canvas knows no CSS variables, so colours are looked up at every redraw.
  const colour = (name) => () => getComputedStyle(root).getPropertyValue(name).trim();

  return {
    colour,
    colourOf: (index) => COLOURS[index % COLOURS.length],
    dashesOf: (index) => DASHES[index % DASHES.length],

    line: (name, width, dashes = []) => ({
      stroke: colour(name),
      width,
      dash: dashes.map((length) => length * devicePixelRatio),
      points: { show: false },
    }),

    axis: (number, hasGrid = true) => ({
      font: "12px Sarabun, sans-serif",
      stroke: colour("--muted"),
      gap: 4,
      ticks: { show: false },
      grid: { show: hasGrid, stroke: colour("--grid"), width: 1 },
      values: (_, ticks) => ticks.map((tick) => number(tick)),
    }),

    // A piece of a line, for a legend.
    sample: (name, dashes) =>
      elements.sketch("M0 4H24", { style: `stroke: var(${name}); stroke-dasharray: ${dashes.join(" ") || "none"}` }),

    onNewLook(redraw) {
      new MutationObserver(redraw).observe(root, { attributeFilter: ["data-theme"] });
      matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
      document.fonts.ready.then(redraw);
    },
  };
})();
