// Saves the reader's code as the chapter's homework notebook: see export/teach/homework.
(() => {
  const panel = document.getElementById("homework-file");
  const status = panel.querySelector("[role=status]");

  // The released notebook is fetched only now, as a script, which a page in a folder can load too.
  const load = () =>
    new Promise((end) => {
      const script = document.createElement("script");
      script.src = encodeURIComponent(panel.dataset.script);
      script.onload = script.onerror = () => {
        script.remove();
        end(script.held);
      };
      document.head.append(script);
    });

  // An answer may rely on an edit of another block, so those go along.
  function otherEdits(answered) {
    const { blocks } = JSON.parse(document.getElementById("live-data").textContent);
    const others = blocks.filter(({ id, in_solution }) => id && !in_solution && !answered.includes(id));
    return others
      .filter(({ id }) => rlbookWork.code(id) !== null)
      .map(({ id }, n) => ({
        cell_type: "code",
        id: `edit-${n}`,
        metadata: { rlbook: { block: id } },
        source: rlbookWork.code(id),
        execution_count: null,
        outputs: [],
      }));
  }

  async function save() {
    status.textContent = "";
    const held = await load();
    if (!held) return (status.textContent = panel.dataset.failed);
    const { name, notebook, blocks } = held;
    let done = 0;
    for (const [gradeId, id] of Object.entries(blocks)) {
      if (rlbookWork.code(id) === null) continue;
      notebook.cells.find(({ metadata }) => metadata.nbgrader?.grade_id === gradeId).source = rlbookWork.code(id);
      done += 1;
    }
    notebook.cells.push(...otherEdits(Object.values(blocks)));
    // With a type that it knows, a phone would add .json or .txt to the name.
    const href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    status.textContent = panel.dataset.saved.replace("{done}", done).replace("{all}", Object.keys(blocks).length);
  }

  panel.querySelector("button").addEventListener("click", save);
})();
