// Takes one block's runs from Python to its output, and shows how far each has come.
// `lacking` gives words for what a run without an error has left undone, if anything.
function liveRun({ id, host, output, onEvent, onEnd, lacking }) {
  const { element, button, sketch } = elements;
  const { say, announce } = liveWords;
  const megabytes = new Intl.NumberFormat(document.documentElement.lang, { maximumFractionDigits: 0 });
  const words = element("span", { id: `${host.id}-status` });
  const progress = element("progress", { "aria-labelledby": words.id });
  const icon = sketch("M7 7h10v10H7z", { viewBox: "0 0 24 24" });
  const stop = button({ class: "live-stop" }, () => rlbookPython.stop(), icon, say("stop"));
  const node = element("div", { class: "live-status" }, element("div", {}, words, progress), stop);
  let current = null;

  function show(state, text = "") {
    const isBusy = state === "loading" || state === "running";
    if (!isBusy && document.activeElement === stop) host.querySelector(".live-run").focus({ preventScroll: true });
    host.dataset.state = state;
    words.textContent = text;
    stop.hidden = progress.hidden = !isBusy;
    node.hidden = !text;
  }

  function showLoading({ done, total }) {
    const text = say("loading", { size: megabytes.format(Math.max(total / 1e6, 1)) });
    if (host.dataset.state !== "loading") announce(text);
    // The last byte is in some seconds before Python has started.
    show("loading", done < total ? text : say("starting"));
    if (done < total) progress.value = done / total;
    else progress.removeAttribute("value");
  }

  function showRunning() {
    show("running", say("running"));
    progress.removeAttribute("value");
  }

  show("idle");
  return {
    node,

    async start(edits) {
      const run = (current = {});
      output.begin();
      showRunning();
      announce(say("running"));
      const ending = await rlbookPython.run({ id, edits }, (event) => {
        if (run !== current) return;
        if (event.type === "loading") showLoading(event);
        else if (event.type === "running") showRunning();
        else output.add(event);
        onEvent(event);
      });
      if (run !== current) return;
      current = null;
      const undone = ending === "stopped" ? say("stopped") : ending === "done" && lacking();
      const remark = undone || (output.isEmpty ? say("silent") : "");
      show(ending, remark);
      output.end();
      announce(remark || `${ending === "done" ? say("finished") : ""} ${output.summary()}`.trim());
      onEnd(ending);
    },

    // Ends this block's run, if it has one, and forgets it.
    clear() {
      if (current) {
        current = null;
        rlbookPython.stop();
      }
      show("idle");
      output.restore();
    },
  };
}
