// Field visits under two policies. The data is that of present/hands_on/visit_stepper.py.
handsOn.figures["visit-stepper"] = (root, data) => {
  const { element, button, slider, checkbox, number, percent, share } = handsOn;
  const { highest, periods, policies, range, subscribers, words } = data;
  const FACTS = ["action", "reward", "discounted", "return"];

  const period = slider(words.period, periods, 0, update);
  const stepper = (name, sign, by) => button({ "aria-label": name }, () => period.move(period.index + by), sign);
  const back = stepper(words.back, "‹", -1);
  const forward = stepper(words.forward, "›", 1);
  const episode = menu(words.episode, data.episodes, 0, () => period.move(0));
  const reveal = checkbox(words.reveal, update);
  const sides = words.sides.map(side);
  const news = element("p", { class: "spoken", role: "status" });
  root.append(
    element("div", { class: "spread" }, element("label", { class: "episode" }, words.episode, episode), reveal.node),
    element("div", { class: "sides" }, ...sides.map(({ node }) => node)),
    element("div", { class: "stepper" }, back, period.node, forward),
    element("p", { class: "key" }, words.key),
    news,
  );
  update();

  function menu(name, texts, start, change) {
    const select = element("select", { "aria-label": name }, ...texts.map((text) => element("option", {}, text)));
    select.selectedIndex = start;
    select.addEventListener("change", change);
    return select;
  }

  // A level as a digit, and as that many filled pips.
  function gauge(kind, level) {
    const pips = Array.from({ length: highest[kind] }, (_, pip) => element("i", { class: pip < level ? "on" : "" }));
    return element("td", { class: kind }, number(level), ...pips);
  }

  function subscriberRow(frame, name, i) {
    return element(
      "tr",
      i === frame.visited ? { "aria-current": "true" } : {},
      element("th", { scope: "row" }, name),
      gauge("class", frame.classes[i]),
      reveal.input.checked ? gauge("condition", frame.conditions[i]) : element("td", { class: "condition" }, "?"),
    );
  }

  function bar({ bar: value }, index) {
    const made = element("span");
    made.style.left = percent(index / periods.length);
    made.style.width = percent(0.8 / periods.length);
    made.style.bottom = percent(share(Math.min(value, 0), range));
    made.style.top = percent(1 - share(Math.max(value, 0), range));
    return made;
  }

  function side(name, index) {
    const policy = menu(name, policies.map((each) => each.name), index, update);
    const head = element(
      "tr",
      {},
      element("th", { scope: "col" }, element("span", { class: "spoken" }, words.subscriber)),
      element("th", { scope: "col" }, words.class),
      element("th", { scope: "col" }, words.condition),
    );
    const body = element("tbody");
    const facts = element("dl");
    const bars = element("div", { class: "bars", "aria-hidden": "true", style: `--zero: ${percent(share(0, range))}` });
    const table = element("table", {}, element("thead", {}, head), body);

    // Returns what a screen reader should say.
    function show() {
      const chosen = policies[policy.selectedIndex];
      const frames = chosen.episodes[episode.selectedIndex].slice(0, period.index + 1);
      const frame = frames.at(-1);
      body.replaceChildren(...subscribers.map((subscriber, i) => subscriberRow(frame, subscriber, i)));
      facts.replaceChildren(
        ...FACTS.flatMap((fact) => [element("dt", {}, words[fact]), element("dd", { class: fact }, frame[fact])]),
      );
      bars.replaceChildren(...frames.map(bar));
      return `${chosen.name}: ${FACTS.map((fact) => `${words[fact]} ${frame[fact]}`).join("; ")}`;
    }

    return { node: element("div", { class: "side", role: "group", "aria-label": name }, policy, table, facts, bars), show };
  }

  function update() {
    back.setAttribute("aria-disabled", period.index === 0);
    forward.setAttribute("aria-disabled", period.index === periods.length - 1);
    news.textContent = [`${words.period} ${periods[period.index]}`, ...sides.map(({ show }) => show())].join(". ");
  }
};
