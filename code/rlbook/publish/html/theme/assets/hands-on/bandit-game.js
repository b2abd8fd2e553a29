// Play the bandit. The data is that of present/hands_on/bandit_game.py.
handsOn.figures["bandit-game"] = (root, { deal, games, progress, range, words }) => {
  const { element, button, number, percent, share, armColour } = handsOn;
  const pulls = progress.length - 1;
  const key = `rlbook-game ${JSON.stringify([rlbookWork.whole.book, deal])}`;
  let round, moves, game, machines, total;

  const title = element("b");
  const left = element("span", { class: "left" });
  const score = element("b", { class: "score" });
  const floor = element("div", { class: "machines" });
  const news = element("p", { class: "news", role: "status" });
  const results = element("div", { class: "scroll" });
  const again = button({ class: "again" }, nextGame, words.again);
  root.append(
    element("div", { class: "spread" }, title, element("span", { class: "total" }, `${words.total}: `, score), left),
    floor,
    news,
    results,
    element("div", { class: "spread last" }, element("p", { class: "key" }, words.key), again),
  );
  begin(0);
  resume();
  // The game may have gone on in another tab, or while Back kept this page asleep.
  addEventListener("storage", (event) => event.key === key && resume());
  addEventListener("pageshow", ({ persisted }) => persisted && resume());

  function save() {
    try {
      localStorage.setItem(key, JSON.stringify({ round, moves }));
    } catch {
      // Storage is off or full: the game lasts for this page.
    }
  }

  function saved() {
    try {
      const kept = JSON.parse(localStorage.getItem(key));
      const isIn = (list) => (index) => Number.isInteger(index) && index in list;
      return isIn(games)(kept.round) && kept.moves.length <= pulls && kept.moves.every(isIn(game.arms)) && kept;
    } catch {
      return null;
    }
  }

  function resume() {
    const kept = saved();
    if (!kept) return;
    begin(kept.round);
    for (const arm of kept.moves) machines[arm].pull();
  }

  function begin(index) {
    round = index;
    game = games[round];
    moves = [];
    total = 0;
    machines = game.arms.map(machine);
    title.textContent = game.name;
    floor.replaceChildren(...machines.map(({ lever }) => lever));
    news.textContent = words.invitation;
    results.replaceChildren();
    showProgress();
  }

  function nextGame() {
    if (moves.length > 0 && moves.length < pulls && !confirm(words.leave)) return;
    begin((round + 1) % games.length);
    save();
    machines[0].lever.focus();
  }

  function showProgress() {
    left.textContent = progress[moves.length];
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
      () => {
        pull();
        save();
      },
      display,
      plot,
      element("b", { class: "name" }, arm.name),
      Q,
      N,
      truth,
    );

    function pull() {
      const state = arm.states[++count];
      moves.push(index);
      total += state.reward;
      const dot = place(element("span", { class: "dot" }), state.reward);
      dot.style.left = percent(count / (pulls + 1));
      plot.append(dot);
      place(line, state.estimate).hidden = false;
      // A new node, so that an equal reward is seen to arrive too.
      display.replaceChildren(element("span", { class: "paid" }, state.paid));
      Q.textContent = state.Q;
      N.textContent = state.N;
      news.replaceChildren(state.news, element("span", { class: "spoken" }, ` ${state.Q}; ${progress[moves.length]}`));
      showProgress();
      if (moves.length === pulls) finish();
    }

    function reveal() {
      lever.setAttribute("aria-disabled", "true");
      plot.append(place(element("span", { class: "mean" }), arm.mean));
      truth.textContent = arm.truth;
    }

    return { lever, pull, reveal, count: () => count };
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
