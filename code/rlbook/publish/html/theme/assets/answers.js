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

  const restore = () => {
    const { text = null, passed = false } = rlbookWork.answer(id) ?? {};
    if (input.value !== (text ?? "")) {
      input.value = text ?? "";
      show(null);
    }
    // Judged again, since a new build may have another value.
    if (passed && judge().kind === "right") show(judge());
  };

  input.addEventListener("input", () => {
    show(null);
    rlbookWork.saveAnswer(id, input.value);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    show(judge());
    if (judge().kind === "right") rlbookWork.markAnswered(id);
  });
  rlbookWork.onChange(restore);
  restore();
  form.querySelector(".answer-field").hidden = false;
}
