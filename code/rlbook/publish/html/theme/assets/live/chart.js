// Draws the data of present/curves.py, with a table of it for those who cannot see the lines.
const liveChart = (() => {
  const { element } = elements;
  const LIBRARY = new URL("../uplot/", document.currentScript.src);
  const TABLE_ROWS = 11;
  const MOST_DOTS = 30;
  const WHOLE_STEPS = Array.from({ length: 10 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
  const drawn = new Set();
  let loading;

  plots.onNewLook(() => drawn.forEach((plot) => plot.redraw(false)));

  function loadLibrary() {
    if (window.uPlot) return Promise.resolve();
    const load = (node) =>
      new Promise((onload, onerror) => document.head.append(Object.assign(node, { onload, onerror })));
    loading ??= Promise.all([
      load(element("link", { rel: "stylesheet", href: new URL("uPlot.min.css", LIBRARY) })),
      load(element("script", { src: new URL("uPlot.iife.min.js", LIBRARY) })),
    ]).catch((failure) => {
      loading = null; // the next chart tries again
      throw failure;
    });
    return loading;
  }

  function written(options) {
    const { format } = new Intl.NumberFormat(document.documentElement.lang, { numberingSystem: "latn", ...options });
    // A true minus sign, and none before what rounds to zero.
    return (value) => format(value).replace(/^-(?![^1-9∞]*$)/, "−").replace(/^-/, "");
  }

  const scientific = written({ notation: "scientific", maximumSignificantDigits: 3 });

  // A diverging learner's numbers would be too long to write out.
  function formatter(options) {
    const usual = written(options);
    return (value) => (Math.abs(value) < 1e9 ? usual : scientific)(value);
  }

  // `spec` is as in present/numbers.py. Ticks take the decimals that tell them apart.
  function formats(spec) {
    const places = spec.match(/\.(\d+)/)?.[1];
    const style = spec.endsWith("%") ? "percent" : "decimal";
    const kind = { style, useGrouping: !spec.endsWith("d"), signDisplay: spec.startsWith("+") ? "exceptZero" : "auto" };
    const digits = Math.min(places, 20);
    const rounding = places ? { minimumFractionDigits: digits, maximumFractionDigits: digits } : { maximumFractionDigits: 3 };
    return {
      x: formatter({ maximumFractionDigits: 8 }),
      tick: formatter({ ...kind, maximumFractionDigits: 8 }),
      value: formatter({ ...kind, ...rounding }),
      margin: formatter({ ...kind, ...rounding, signDisplay: "auto" }),
    };
  }

  function reading({ mean, high }, at, format) {
    if (mean[at] === null) return "–";
    const margin = high?.[at] == null ? "" : `\u00a0±\u00a0${format.margin(high[at] - mean[at])}`;
    return format.value(mean[at]) + margin;
  }

  function asTable({ x, at, lines }, format) {
    const count = Math.min(at.length, TABLE_ROWS);
    const sampled = (row) => Math.max(Math.ceil((row * at.length) / (TABLE_ROWS - 1)) - 1, 0);
    const places = Array.from({ length: count }, (_, row) => (count === at.length ? row : sampled(row)));
    const rows = places.map((place) => [format.x(at[place]), ...lines.map((line) => reading(line, place, format))]);
    const headings = [x, ...lines.map(({ name }) => name)];
    const table = liveTable({ rows: [headings, ...rows], numeric: headings.map(() => true) });
    return element("details", {}, element("summary", {}, liveWords.say("asTable")), table);
  }

  // uPlot's ticks can loop for ever on huge numbers, or on those that barely differ.
  function scaleOf(rows) {
    const values = rows.flat().filter((value) => value !== null);
    const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), values[0] ?? 0));
    const size = Math.max(-least, most) || 1;
    const unit = size < 1e-4 || size >= 1e9 ? 10 ** Math.max(Math.floor(Math.log10(size)), -300) : 1;
    const [low, high] = [least / unit, most / unit];
    const margin = high - low < (1e-6 * size) / unit ? size / unit / 2 : 0;
    return {
      unit,
      range: [low - margin, high + margin],
      fit: (row) => row.map((value) => value && value / unit),
      label: (format) => (tick) => (unit === 1 ? format(tick) : scientific(tick * unit)),
    };
  }

  function draw(frame, { at, lines }, format) {
    const [x, y] = [scaleOf([at]), scaleOf(lines.flatMap(({ mean, low, high }) => [mean, low, high]))];
    const widthOf = (labels) => 7 * Math.max(1, ...labels.map((label) => label.length));
    const lastWidth = widthOf([format.x(at.at(-1))]);
    const isCount = x.unit === 1 && at.every(Number.isInteger);
    const [columns, series, bands] = [[x.fit(at)], [{}], []];
    lines.forEach(({ mean, low, high }, index) => {
      const name = plots.colourOf(index);
      if (low && high) {
        bands.push({ series: [series.length, series.length + 1], fill: () => `${plots.colour(name)()}33` });
        columns.push(y.fit(high), y.fit(low));
        series.push(...[high, low].map(() => ({ stroke: "transparent", points: { show: false } })));
      }
      const points = { show: at.length <= MOST_DOTS, size: 5, fill: plots.colour(name) };
      columns.push(y.fit(mean));
      series.push({ ...plots.line(name, 1.8, plots.dashesOf(index)), points });
    });
    const options = {
      ...sizeOf(frame),
      pxAlign: 0, // or a gentle slope is drawn as stairs
      padding: [8, 6 + lastWidth / 2, 0, 0],
      cursor: { show: false },
      legend: { show: false },
      scales: { x: { time: false, range: x.range }, y: { range: uPlot.rangeNum(...y.range, 0.05, true) } },
      axes: [
        { ...plots.axis(x.label(format.x), false), size: 22, space: 24 + lastWidth, ...(isCount && { incrs: WHOLE_STEPS }) },
        { ...plots.axis(y.label(format.tick)), size: (_, labels) => 10 + widthOf(labels ?? []), space: 32 },
      ],
      series,
      bands,
    };
    return new uPlot(options, columns, frame);
  }

  const sizeOf = (frame) => ({ width: frame.clientWidth, height: frame.clientHeight });

  // Gives the element, and a function to call when it is thrown away.
  return (data) => {
    const format = formats(data.spec);
    const last = data.at.length - 1;
    const ends = data.lines.map((line) => `${line.name}: ${reading(line, last, format)}`).join("; ");
    const about = liveWords.say("chart", { y: data.y, x: data.x, last: format.x(data.at[last]), ends });
    const frame = element("div", { class: "live-plot", role: "img", "aria-label": about });
    const keys = data.lines.map(({ name }, at) => element("li", {}, plots.sample(plots.colourOf(at), plots.dashesOf(at)), name));
    const table = asTable(data, format);
    const picture = element(
      "div",
      {},
      element("ul", { class: "live-legend" }, ...keys),
      element("p", { class: "live-y" }, data.y),
      frame,
      element("p", { class: "live-x" }, data.x),
    );
    const node = element("div", { class: "live-chart" }, picture, table);
    let plot;
    // In a closed fold, and on paper, the frame has no width.
    const fit = new ResizeObserver(() => {
      if (!frame.clientWidth) return;
      if (plot) plot.setSize(sizeOf(frame));
      else drawn.add((plot = draw(frame, data, format)));
    });
    loadLibrary().then(
      () => node.isConnected && fit.observe(frame),
      () => {
        picture.replaceChildren(element("p", {}, data.y));
        table.open = true;
      },
    );
    const discard = () => {
      fit.disconnect();
      drawn.delete(plot);
      plot?.destroy();
    };
    return { node, discard };
  };
})();
