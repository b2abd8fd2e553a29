// Mark each table, formula or listing that is wider than its box; content.css draws the sign.
(() => {
  const BOXES = ".scroll, pre";
  const main = document.querySelector("main");

  function point(box) {
    const scrolls = box.classList.contains("scrolls");
    box.classList.toggle("more-before", scrolls && box.scrollLeft > 1);
    box.classList.toggle("more-after", scrolls && box.scrollLeft + box.clientWidth < box.scrollWidth - 1);
  }

  function mark(box) {
    // Measured without the sign, which takes room: text that then wraps would flicker.
    const { scrollLeft } = box;
    box.classList.remove("scrolls");
    const scrolls = box.scrollWidth > box.clientWidth;
    box.classList.toggle("scrolls", scrolls);
    if (box.scrollLeft !== scrollLeft) box.scrollLeft = scrollLeft;
    point(box);
    // A keyboard can scroll only what it can focus.
    if (scrolls) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }

  // A sign can change its box's height, which an observer may not do while it reports.
  const sizes = new ResizeObserver((seen) => requestAnimationFrame(() => seen.forEach(({ target }) => mark(target))));
  function watch(box) {
    sizes.unobserve(box); // so that it is reported anew
    sizes.observe(box, { box: "border-box" });
  }

  function watchAll() {
    // A formula that cannot break must not widen the whole page.
    for (const text of main.querySelectorAll("article p")) {
      if (!text.closest(BOXES) && text.scrollWidth > text.clientWidth + 1) text.classList.add("scroll");
    }
    main.querySelectorAll(BOXES).forEach(watch);
  }

  // Scripts add tables and printed output later.
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      const added = [...addedNodes].filter((node) => node instanceof Element);
      const near = [target, ...added].map((node) => node.closest(BOXES));
      [...near, ...added.flatMap((node) => [...node.querySelectorAll(BOXES)])].filter(Boolean).forEach(watch);
    }
  }).observe(main, { childList: true, subtree: true });

  main.addEventListener("scroll", ({ target }) => target.matches(BOXES) && point(target), true);
  main.addEventListener("toggle", watchAll, true);
  document.fonts.addEventListener("loadingdone", watchAll);
  addEventListener("resize", watchAll);
  watchAll();
})();
