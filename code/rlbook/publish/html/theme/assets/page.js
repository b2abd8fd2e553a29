// Comforts for a page that also reads well without them. Words come from the markup.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const root = document.documentElement;
  const wideScreen = matchMedia("(min-width: 75rem)");

  function themeSwitch() {
    const button = document.querySelector(".switch-theme");
    const isDark = () => getComputedStyle(root).colorScheme === "dark";
    const show = () => button.setAttribute("aria-pressed", isDark());
    button.hidden = false;
    button.addEventListener("click", () => {
      root.dataset.theme = isDark() ? "light" : "dark";
      try {
        localStorage.setItem("rlbook-theme", root.dataset.theme);
      } catch {
        // Storage is switched off: the choice lasts for this page.
      }
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", show);
    new MutationObserver(show).observe(root, { attributeFilter: ["data-theme"] });
    show();
  }

  // Without this the menu opens by its anchor, and loses the reader's place.
  function menu() {
    const panel = document.querySelector(".menu");
    const opener = document.querySelector(".open-menu");
    const setOpen = (open) => {
      panel.classList.toggle("open", open);
      opener.setAttribute("aria-expanded", open);
      for (const behind of all("main, .on-this-page, .skip")) behind.inert = open;
    };
    const toggle = (event) => {
      event.preventDefault();
      const open = !panel.classList.contains("open");
      setOpen(open);
      (open ? panel.querySelector(".front") : opener).focus({ preventScroll: true });
    };
    // Back may show this very page again, as it was left.
    addEventListener("pagehide", () => setOpen(false));
    opener.setAttribute("aria-expanded", false);
    for (const link of all(".open-menu, .close-menu")) link.addEventListener("click", toggle);
    // On a wide screen the menu stands beside the text, and has no way to close.
    wideScreen.addEventListener("change", (event) => {
      if (panel.classList.contains("open")) toggle(event);
    });
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && panel.classList.contains("open")) toggle(event);
    });
  }

  const topOf = (element) => element.getBoundingClientRect().top;

  // What is being read, of the things that have the same anchor in every edition.
  function placeBeingRead() {
    const places = all("article :is(section section, figure, dl, details, .admonition, .equation, .live)[id]").filter(
      // A link to a folded solution would open it. Sphinx's own ids differ by edition.
      (place) => !place.closest("details:not([open])") && place.offsetHeight && !/^id\d+$/.test(place.id),
    );
    const startsAbove = (share) => (place) => topOf(place) >= 0 && topOf(place) < innerHeight * share;
    const reaches = (share) => (place) =>
      !place.matches("section") && topOf(place) < innerHeight && place.getBoundingClientRect().bottom > innerHeight * share;
    const passed = places.filter((place) => topOf(place) < innerHeight / 3);
    return (
      places.findLast((place) => place.contains(document.activeElement) && reaches(1 / 4)(place)) ??
      places.find((place) => place.matches(":target") && startsAbove(1)(place)) ??
      places.find(startsAbove(1 / 3)) ??
      passed.findLast(reaches(1 / 3)) ??
      places.find(startsAbove(2 / 3)) ??
      passed.pop()
    );
  }

  function languageSwitch() {
    const update = () => {
      const anchor = (scrollY > 0 && placeBeingRead()?.id) || "";
      for (const link of all(".switch-language")) link.hash = anchor;
    };
    for (const event of ["scroll", "hashchange", "load"]) addEventListener(event, update);
    for (const event of ["focusin", "toggle"]) document.querySelector("main").addEventListener(event, update, true);
  }

  // The page's own contents follow the section being read, and are two Tabs away.
  function onThisPage() {
    const contents = document.querySelector(".on-this-page details");
    if (!contents) return;
    const sections = all("article section section[id]");
    const update = () => {
      const passed = sections.findLast((section) => topOf(section) < innerHeight / 4);
      for (const link of contents.querySelectorAll("a")) {
        const section = document.getElementById(link.getAttribute("href").slice(1));
        link.ariaCurrent = section.contains(passed ?? null) ? "true" : null;
      }
    };
    for (const event of ["scroll", "hashchange", "load"]) addEventListener(event, update);
    contents.open = wideScreen.matches;
    document.querySelector(".skip.to-headings").addEventListener("click", (event) => {
      event.preventDefault();
      contents.open = true;
      const link = contents.querySelector("[aria-current]") ?? contents.querySelector("a");
      link.focus({ preventScroll: wideScreen.matches });
    });
  }

  // Turning a phone reflows the text, and browsers do not always keep the place.
  function keepPlace() {
    const blocks = all("article :is(h1, h2, h3, p, li, dt, pre, figure, .equation)");
    const bar = document.querySelector(".bar");
    let width = innerWidth;
    let block, top;
    addEventListener("scroll", () => {
      if (innerWidth !== width) return;
      block = scrollY && blocks.find((b) => b.checkVisibility?.() !== false && b.getBoundingClientRect().bottom > bar.offsetHeight);
      top = block && block.getBoundingClientRect().top;
    });
    addEventListener("resize", () => {
      if (innerWidth !== width && block) scrollBy(0, block.getBoundingClientRect().top - Math.max(top, 0));
      width = innerWidth;
    });
  }

  // A page served without HTTPS, as in a classroom, has no navigator.clipboard.
  async function copy(pre) {
    const code = pre.cloneNode(true);
    for (const number of code.querySelectorAll(".linenos")) number.remove();
    try {
      await navigator.clipboard.writeText(code.textContent);
      return true;
    } catch {
      getSelection().selectAllChildren(pre);
      const copied = document.execCommand("copy");
      if (copied) getSelection().removeAllRanges(); // or else it stays selected, to copy by hand
      return copied;
    }
  }

  function copyButtons() {
    const words = document.body.dataset;
    for (const pre of all("div.highlight > pre")) {
      const button = document.createElement("button");
      Object.assign(button, { type: "button", className: "copy", textContent: words.copy });
      button.addEventListener("click", async () => {
        if (!(await copy(pre))) return;
        button.textContent = words.copied;
        setTimeout(() => (button.textContent = words.copy), 1500);
      });
      pre.after(button);
    }
  }

  // Back must find the folds as they were, or the old place on the page is lost.
  function rememberFolds() {
    const folds = all("main details");
    const key = `rlbook-folds ${location.pathname}`;
    const target = document.getElementById(location.hash.slice(1));
    for (const fold of folds) if (fold.contains(target)) fold.open = true;
    try {
      const storage = sessionStorage;
      addEventListener("pagehide", () => storage.setItem(key, JSON.stringify(folds.map((fold) => fold.open))));
      if (performance.getEntriesByType("navigation")[0].type === "navigate") return;
      const wasOpen = JSON.parse(storage.getItem(key)) ?? [];
      folds.forEach((fold, index) => (fold.open = wasOpen[index] ?? fold.open));
    } catch {
      // Storage is switched off: the folds start closed.
    }
  }

  [themeSwitch, menu, languageSwitch, onThisPage, keepPlace, copyButtons, rememberFolds].forEach((start) => start());
})();
