// A table like the book's own, as in present/tables.py. The first row holds the headings.
function liveTable({ rows: [headings, ...rows], numeric }) {
  const { element } = elements;
  const cell = (tag, attributes, text, column) =>
    element(tag, { ...attributes, ...(numeric[column] && { class: "number" }) }, text);
  const body = element("tbody");
  for (const row of rows) {
    body.append(element("tr", {}, ...row.map((text, at) => (at ? cell("td", {}, text, at) : cell("th", { scope: "row" }, text, at)))));
  }
  const head = element("tr", {}, ...headings.map((text, at) => cell("th", { scope: "col" }, text, at)));
  return element("div", { class: "scroll" }, element("table", {}, element("thead", {}, head), body));
}
