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
      show();
      try {
        localStorage.setItem("rlbook-theme", root.dataset.theme);
      } catch {
        // Storage is switched off: the choice lasts for this page.
      }
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", show);
    show();
  }

  // Without this the menu opens by its anchor, and loses the reader's place.
  function menu() {
    const panel = document.querySelector(".menu");
    const opener = document.querySelector(".open-menu");
    const toggle = (event) => {
      event.preventDefault();
      const open = panel.classList.toggle("open");
      opener.setAttribute("aria-expanded", open);
      for (const behind of all("main, .on-this-page, .skip")) behind.inert = open;
      (open ? panel.querySelector(".front") : opener).focus({ preventScroll: true });
    };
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

  // The language switch and the page's own contents follow the section being read.
  function followSection() {
    const sections = all("article section section[id]");
    const update = () => {
      const passed = sections.findLast((s) => s.getBoundingClientRect().top < innerHeight / 4);
      const target = document.querySelector("article :target");
      const top = target?.getBoundingClientRect().top;
      const here = top >= 0 && top < innerHeight && scrollY > 0 ? target : passed;
      for (const link of all(".switch-language")) link.hash = here?.id ?? "";
      for (const link of all(".on-this-page a")) {
        const section = document.getElementById(link.getAttribute("href").slice(1));
        link.ariaCurrent = section.contains(passed ?? null) ? "true" : null;
      }
    };
    for (const event of ["scroll", "hashchange", "load"]) addEventListener(event, update);
    const contents = document.querySelector(".on-this-page details");
    if (contents) contents.open = wideScreen.matches;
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

  function copyButtons() {
    if (!navigator.clipboard) return;
    const words = document.body.dataset;
    for (const pre of all("div.highlight > pre")) {
      const button = document.createElement("button");
      Object.assign(button, { type: "button", className: "copy", textContent: words.copy });
      button.addEventListener("click", async () => {
        await navigator.clipboard.writeText(pre.textContent);
        button.textContent = words.copied;
        setTimeout(() => (button.textContent = words.copy), 1500);
      });
      pre.after(button);
    }
  }

  // A keyboard can scroll only what it can focus.
  function focusableScrolling() {
    const mark = (box) => {
      if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    };
    const observer = new ResizeObserver((seen) => seen.forEach(({ target }) => mark(target)));
    for (const box of all(".scroll, pre")) observer.observe(box);
    document.fonts.addEventListener("loadingdone", () => {
      // A formula that cannot break must not widen the whole page.
      for (const text of all("article p")) if (text.scrollWidth > text.clientWidth + 1) text.classList.add("scroll");
      all(".scroll, pre").forEach(mark);
    });
  }

  // Back must find the folds as they were, or the old place on the page is lost.
  function rememberFolds() {
    const folds = all("main details");
    const key = `rlbook-folds ${location.pathname}`;
    const target = document.getElementById(location.hash.slice(1));
    if (folds.includes(target)) target.open = true;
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

  function unfoldForPrint() {
    let folded = [];
    addEventListener("beforeprint", () => {
      folded = all("main details:not([open])");
      for (const details of folded) details.open = true;
      for (const image of all("img.only-light")) image.loading = "eager";
    });
    addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));
  }

  [themeSwitch, menu, followSection, keepPlace, copyButtons, focusableScrolling, rememberFolds, unfoldForPrint].forEach(
    (start) => start(),
  );
})();
