// Firefox gives each file its own storage. There every page frames one file,
// work-relay.html, and the two keep their stores alike. This script is both ends.
(() => {
  // On a host, any site could frame that file and read the work.
  if (location.protocol !== "file:" || !navigator.userAgent.includes("Firefox")) return;

  function link(other) {
    const send = () => other().postMessage({ rlbookWork: rlbookStore.all() }, "*");
    addEventListener("message", ({ source, data }) => {
      if (source !== other() || !Array.isArray(data?.rlbookWork)) return;
      if (rlbookStore.follow(data.rlbookWork)) rlbookStore.tell("change");
    });
    for (const event of ["change", "write"]) rlbookStore.on(event, send);
    return send;
  }

  if ("isShared" in document.currentScript.dataset) {
    link(() => parent)();
  } else {
    const frame = document.createElement("iframe");
    Object.assign(frame, { hidden: true, src: new URL("work-relay.html", document.currentScript.src) });
    document.body.append(frame);
    frame.addEventListener("load", link(() => frame.contentWindow));
  }
})();
