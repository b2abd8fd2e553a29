// Puts reveal.js's own words into the deck's language, and dresses its speaker view.
const translateReveal = (() => {
  const words = new Map(Object.entries(JSON.parse(document.getElementById("words").textContent)));
  const NOTES_STYLE = `
    body { font: 18px/1.5 var(--text-font); }
    .speaker-controls-notes .value { line-height: 1.6; }
    .speaker-controls-notes .label, .speaker-controls-time .label { text-transform: none; font-size: 0.8em; }`;

  function translate(elements) {
    for (const element of elements) {
      for (const name of ["aria-label", "placeholder"]) {
        if (words.has(element.getAttribute(name))) element.setAttribute(name, words.get(element.getAttribute(name)));
      }
      for (const text of element.childNodes) {
        const english = text.nodeValue?.trim().replace(/^Layout: /, "");
        if (words.has(english)) text.nodeValue = `${words.get(english)} `;
      }
    }
  }

  // That window has none of the deck's fonts, nor the styles of its maths.
  function dress(view) {
    if (view.getElementById("book-styles")) return;
    Object.assign(view.documentElement, { lang: document.documentElement.lang }).dataset.theme = "light";
    const styles = document.getElementById("book-styles").cloneNode(true);
    styles.append(NOTES_STYLE);
    view.head.append(styles);
    const update = () => translate(view.querySelectorAll("title, .label, .reset-button, .speaker-layout-label, option"));
    view.addEventListener("change", update);
    update();
  }

  return (deck) => {
    const update = () => translate(deck.querySelectorAll(".controls button, .resume-button, .jump-to-slide-input"));
    new MutationObserver(update).observe(deck, { childList: true });
    update();
    addEventListener("message", ({ data, source }) => {
      if (String(data).includes('"reveal-notes"') && source?.opener === window) dress(source.document);
    });
  };
})();
