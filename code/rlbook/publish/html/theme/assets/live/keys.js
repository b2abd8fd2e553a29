// The keys that a phone's keyboard lacks or hides, in a row that stays just above it.
const liveKeys = (() => {
  const { element, button, sketch } = elements;
  const SYMBOLS = [..."()[]:=_.,+-*/<>\"#{}!%"];
  const ICONS = {
    indentMore: "M4 12h12m-4-5 5 5-5 5M20 5v14",
    indentLess: "M20 12H8m4-5-5 5 5 5M4 5v14",
    undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
    redo: "m15 5 5 5-5 5m5-5H10a5 5 0 0 0 0 10h3",
  };

  // The keyboard covers the page and does not shorten it, so a sticky row must be lifted.
  function followKeyboard(row) {
    const lift = () => {
      const covered = innerHeight - visualViewport.height - visualViewport.offsetTop;
      row.style.bottom = `${Math.max(covered, 0)}px`;
    };
    for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, lift);
    lift();
  }

  return (editor) => {
    const key = (attributes, press, face) => button({ tabindex: -1, ...attributes }, press, face);
    const command = (name) =>
      key({ "aria-label": liveWords.say(name) }, () => editor.press(name), sketch(ICONS[name], { viewBox: "0 0 24 24" }));
    const symbols = SYMBOLS.map((symbol) => key({}, () => editor.type(symbol), symbol));
    const row = element(
      "div",
      { class: "live-keys", role: "group", "aria-label": liveWords.say("keys") },
      ...["indentMore", "indentLess", "undo"].map(command),
      element("div", { class: "scroll" }, ...symbols, command("redo")),
    );
    // Or the key would take the focus, and the keyboard would close.
    row.addEventListener("mousedown", (event) => event.preventDefault());
    followKeyboard(row);
    return row;
  };
})();
