// The fields of typed answers. Words and expected numbers come from the markup.
for (const form of document.querySelectorAll("form.answer")) {
  const { id, expected } = form.dataset;
  const input = form.querySelector("input");
  const status = form.querySelector(".answer-verdict");
  const judge = () => rlbookJudge(input.value, JSON.parse(expected));

  const show = (verdict) => {
    status.textContent = verdict ? form.dataset[verdict.kind].replace("{n}", verdict.n) : "";
    status.dataset.kind = verdict?.kind ?? "";
  };

  input.addEventListener("input", () => show(null));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    show(judge());
  });
  form.querySelector(".answer-field").hidden = false;
}
