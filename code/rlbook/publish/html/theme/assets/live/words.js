// The live blocks' words, which templates/live.html takes from the catalogue.
const liveWords = (() => {
  const words = JSON.parse(document.getElementById("live-words").textContent);
  const news = elements.element("p", { class: "live-spoken", role: "status" });
  document.querySelector("main").append(news);
  let waiting;

  // A message as a list of children, since a value may be a link or a list of them.
  const parts = (name, values = {}) =>
    words[name].split(/\{(\w+)\}/).flatMap((part, at) => (at % 2 ? values[part] : part));

  return {
    parts,
    say: (name, values) => parts(name, values).join(""),

    // The pause lets the same words be read twice, and drops those that are at once replaced.
    announce(text) {
      clearTimeout(waiting);
      news.textContent = "";
      waiting = setTimeout(() => (news.textContent = text), 150);
    },
  };
})();
