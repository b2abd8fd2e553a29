// Runs before the page is drawn, so that a reader's chosen theme never flashes.
try {
  const chosen = localStorage.getItem("rlbook-theme");
  if (chosen) document.documentElement.dataset.theme = chosen;
} catch {
  // Storage is switched off: the system's theme applies.
}
