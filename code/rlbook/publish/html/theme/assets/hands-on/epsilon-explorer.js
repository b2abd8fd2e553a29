// The three arms. The data is that of present/hands_on/epsilon_explorer.py.
handsOn.figures["epsilon-explorer"] = (root, data) => {
  const { element, slider, checkbox, number, armColour } = handsOn;
  const { means, sampled, titles, words } = data;
  const { colour, line, dashesOf } = plots;
  const steps = data.runs[0][0].actions.map((_, row) => row + 1);
  const arms = means.map((_, arm) => arm + 1);

  const curve = line("--ink", 1.6);
  const guide = line("--muted", 0.7);
  const level = (value) => sampled.map(() => value);
  const dots = (size) => ({
    ...curve,
    paths: () => null,
    points: { show: true, size, width: 0, fill: colour("--ink") },
  });

  const graphs = {
    estimates: {
      height: 125,
      gridless: true, // grid lines would pass for the true values
      range: data.range,
      series: [...means.map(() => guide), ...means.map((_, arm) => line(armColour(arm), 2, dashesOf(arm)))],
      columns: (run) => [sampled, ...means.map(level), ...run.estimates],
    },
    actions: {
      height: 22 + 15 * arms.length,
      range: [0.5, arms.length + 0.5],
      ticks: arms,
      series: [dots(3.5)],
      columns: (run) => [steps, run.actions],
    },
    rewards: { range: data.range, series: [dots(2.5)], columns: (run) => [steps, run.rewards] },
    average: { range: data.range, series: [curve], columns: (run) => [sampled, run.average] },
    cumulative: { series: [curve], columns: (run) => [sampled, run.cumulative] },
    lead: { series: [guide, curve], columns: (run) => [sampled, level(0), run.lead] },
  };

  const epsilon = slider(words.epsilon, data.epsilons, data.start, update);
  const seed = slider(words.seed, data.seeds, 0, update);
  const zoom = checkbox(words.zoom, update);
  const news = element("p", { class: "spoken", role: "status" });
  root.append(element("div", { class: "controls" }, epsilon.node, seed.node, zoom.node), news);
  const panels = Object.entries(graphs).map(panel);
  root.append(element("p", { class: "key axis" }, words.step));
  update();

  new ResizeObserver(() => {
    // On paper the figure is hidden, and has no width.
    for (const { plot, frame } of panels) {
      if (frame.clientWidth) plot.setSize({ width: frame.clientWidth, height: plot.height });
    }
  }).observe(root);
  plots.onNewLook(() => panels.forEach(({ plot }) => plot.redraw(false)));

  function panel([name, graph]) {
    const reading = element("span", { class: "reading" });
    const frame = element("div", { "aria-hidden": "true" });
    const heading = element("div", { class: "spread" }, element("b", {}, titles[name]), reading);
    root.append(element("div", { class: `graph ${name}` }, heading, frame));
    const axis = plots.axis(number, !graph.gridless);
    const options = {
      width: frame.clientWidth,
      height: (graph.height ?? 80) + 20,
      padding: [7, 16, 0, 0],
      cursor: { show: false },
      legend: { show: false },
      scales: { x: { time: false, range: (_, first, last) => [0, last] }, y: { range: graph.range } },
      axes: [
        { ...axis, size: 20, space: 55 },
        { ...axis, size: 56, space: 18, ...(graph.ticks && { splits: graph.ticks }) },
      ],
      series: [{}, ...graph.series],
    };
    return { name, graph, frame, reading, plot: new uPlot(options, graph.columns(data.runs[0][0]), frame) };
  }

  function armKey(text, arm) {
    return element("span", {}, plots.sample(armColour(arm), dashesOf(arm)), text);
  }

  function update() {
    const run = data.runs[seed.index][epsilon.index];
    // Both kinds of column hold every one of the early steps.
    const end = zoom.input.checked ? data.early : undefined;
    const readings = zoom.input.checked ? run.early_readings : run.readings;
    for (const { name, graph, reading, plot } of panels) {
      plot.setData(graph.columns(run).map((column) => column.slice(0, end)));
      const found = readings[name];
      reading.replaceChildren(...(name === "estimates" ? found.map(armKey) : [found]));
    }
    news.textContent = ["actions", "cumulative", "lead"]
      .map((name) => `${titles[name]}, ${readings[name]}`)
      .join("; ");
  }
};
