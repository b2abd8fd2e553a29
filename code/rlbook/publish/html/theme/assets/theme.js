// Runs before the page is drawn, so that a reader's chosen theme never flashes.
(() => {
  function apply() {
    try {
      const chosen = localStorage.getItem("rlbook-theme");
      if (chosen) document.documentElement.dataset.theme = chosen;
    } catch {
      // Storage is switched off: the system's theme applies.
    }
  }
  // The choice may be made in another tab, or while Back keeps this page asleep.
  addEventListener("storage", ({ key }) => key === "rlbook-theme" && apply());
  addEventListener("pageshow", ({ persisted }) => persisted && apply());
  apply();
})();
