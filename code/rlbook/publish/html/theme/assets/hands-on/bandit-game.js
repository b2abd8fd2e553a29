// Play the bandit. The data is that of present/hands_on/bandit_game.py.
handsOn.figures["bandit-game"] = (root, { games, progress, range, words }) => {
  const { element, button, number, percent, share, armColour } = handsOn;
  const pulls = progress.length - 1;
  let round = 0;
  let game, machines, used, total;

  const title = element("b");
  const left = element("span", { class: "left" });
  const score = element("b", { class: "score" });
  const floor = element("div", { class: "machines" });
  const news = element("p", { class: "news", role: "status" });
  const results = element("div", { class: "scroll" });
  const again = button({ class: "again" }, nextGame, words.again);
  root.append(
    element("div", { class: "spread" }, title, left),
    floor,
    news,
    results,
    element("div", { class: "spread" }, element("span", {}, `${words.total}: `, score), again),
    element("p", { class: "key" }, words.key),
  );
  begin();

  function begin() {
    game = games[round];
    used = total = 0;
    machines = game.arms.map(machine);
    title.textContent = game.name;
    floor.replaceChildren(...machines.map(({ lever }) => lever));
    news.textContent = words.invitation;
    results.replaceChildren();
    showProgress();
  }

  function nextGame() {
    round = (round + 1) % games.length;
    begin();
    machines[0].lever.focus();
  }

  function showProgress() {
    left.textContent = progress[used];
    score.textContent = number(total);
  }

  function place(mark, value) {
    mark.style.bottom = percent(share(value, range));
    return mark;
  }

  function machine(arm, index) {
    let count = 0;
    const line = element("span", { class: "estimate", hidden: "" });
    const display = element("span", { class: "window", "aria-hidden": "true" }, "?");
    const plot = element("span", { class: "rewards", "aria-hidden": "true" }, line);
    const Q = element("span", { class: "Q" }, arm.states[0].Q);
    const N = element("span", { class: "N" }, arm.states[0].N);
    const truth = element("b", { class: "truth" });
    // The whole machine is the button, so that a thumb cannot miss it.
    const lever = button(
      { class: "machine", style: `--colour: var(${armColour(index)})` },
      pull,
      display,
      plot,
      element("b", { class: "name" }, arm.name),
      Q,
      N,
      truth,
    );

    function pull() {
      const state = arm.states[++count];
      used += 1;
      total += state.reward;
      const dot = place(element("span", { class: "dot" }), state.reward);
      dot.style.left = percent(count / (pulls + 1));
      plot.append(dot);
      place(line, state.estimate).hidden = false;
      // A new node, so that an equal reward is seen to arrive too.
      display.replaceChildren(element("span", { class: "paid" }, state.paid));
      Q.textContent = state.Q;
      N.textContent = state.N;
      news.replaceChildren(state.news, element("span", { class: "spoken" }, ` ${state.Q}; ${progress[used]}`));
      showProgress();
      if (used === pulls) finish();
    }

    function reveal() {
      lever.setAttribute("aria-disabled", "true");
      plot.append(place(element("span", { class: "mean" }), arm.mean));
      truth.textContent = arm.truth;
    }

    return { lever, reveal, count: () => count };
  }

  function finish() {
    for (const { reveal } of machines) reveal();
    const you = { name: words.you, pulls: machines.map(({ count }) => count()), total };
    const players = [you, ...game.rivals].sort((a, b) => b.total - a.total);
    const totals = players.map((player) => player.total);
    const scale = [Math.min(0, ...totals), Math.max(0, ...totals)];
    const heading = (name) => element("th", { scope: "col", class: "number" }, name);
    const cell = (value) => element("td", { class: "number" }, number(value));
    const row = (player) =>
      element(
        "tr",
        { class: player === you ? "you" : "", style: `--length: ${percent(share(player.total, scale))}` },
        element("th", { scope: "row" }, player.name),
        ...[...player.pulls, player.total].map(cell),
      );
    const head = element(
      "tr",
      {},
      element("th", { scope: "col" }, words.player),
      ...[...game.arms.map(({ name }) => name), words.total].map(heading),
    );
    results.append(
      element(
        "table",
        {},
        element("caption", {}, words.scores),
        element("thead", {}, head),
        element("tbody", {}, ...players.map(row)),
      ),
    );
    const standings = players.map((player) => `${player.name}: ${number(player.total)}`);
    news.replaceChildren(words.over, element("span", { class: "spoken" }, ` ${standings.join("; ")}`));
  }
};
