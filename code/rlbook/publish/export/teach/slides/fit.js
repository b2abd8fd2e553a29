// Breaks each run of blocks into slides that fit. Only a browser knows how large text is.
const fitSlides = (() => {
  const WIDTH = 1184, HEIGHT = 580, FULL_HEIGHT = 696;
  const MOST_PROSE = 400; // pixels of paragraphs on a slide that could be two
  const READABLE_WIDTH = 620; // at which the text in the book's figures has 20 px

  const bodyOf = (slide) => slide.querySelector(".body");
  const isTooWide = (box) => box.scrollWidth > box.clientWidth + 1;
  const overflows = (box) => isTooWide(box) || box.scrollHeight > box.clientHeight + 1;
  const isProse = (block) => block?.firstElementChild.matches("p");

  function slideAfter(slide) {
    const next = document.createElement("section");
    next.append(slide.querySelector("h2").cloneNode(true), bodyOf(slide).cloneNode(false));
    slide.after(next);
    return next;
  }

  // The last resort.
  function shrink(element, isTooLarge) {
    let size = parseFloat(getComputedStyle(element).fontSize);
    while (size > 20 && isTooLarge()) element.style.fontSize = `${(size -= 1)}px`;
    for (let zoom = 0.95; zoom > 0.02 && isTooLarge(); zoom *= 0.95) element.style.zoom = zoom;
  }

  // Leaves the block in the first of these styles in which it fits.
  function restyle(block, styles) {
    for (const style of styles) {
      block.className = `block ${style}`;
      if (!overflows(block.parentElement)) return true;
    }
    return false;
  }

  // The image, if the block is only one, with or without a caption.
  function pictureOf(block) {
    const content = block.firstElementChild, images = block.querySelectorAll("img");
    if (images.length !== 1 || !images[0].naturalWidth) return null;
    const caption = content.querySelector("figcaption");
    return content.textContent.trim() === (caption?.textContent.trim() ?? "") ? images[0] : null;
  }

  // The middle of the wide gap that is nearest half way down, as a share of the height.
  function gapIn(image) {
    const width = 300, height = Math.round((width * image.naturalHeight) / image.naturalWidth);
    const canvas = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    canvas.drawImage(image, 0, 0, width, height);
    const gaps = [];
    let rows = 0;
    for (let y = Math.round(0.42 * height); y < 0.58 * height; y++) {
      const ink = canvas.getImageData(0, y, width, 1).data.filter((value) => value < 170).length;
      const isBlank = ink <= 6; // an axis may cross it
      if (!isBlank && rows > 2) gaps.push({ rows, share: (y - rows / 2) / height });
      rows = isBlank ? rows + 1 : 0;
    }
    const wide = gaps.filter((gap) => gaps.every((other) => gap.rows > 0.7 * other.rows));
    return wide.map((gap) => gap.share).sort((one, other) => Math.abs(one - 0.5) - Math.abs(other - 0.5))[0];
  }

  // A plot too tall to be read whole goes on in a second column.
  function placeHalves(slide, image, room) {
    const share = gapIn(image), ratio = image.naturalWidth / image.naturalHeight;
    const width = Math.min((WIDTH - 24) / 2, (room * ratio) / Math.max(share, 1 - share));
    if (!(width > 1.1 * FULL_HEIGHT * ratio)) return false;
    const halves = Object.assign(document.createElement("div"), { className: "halves" });
    const lower = Object.assign(image.cloneNode(), { alt: "" });
    image.replaceWith(halves);
    halves.append(image, lower);
    slide.style.setProperty("--width", `${width}px`);
    image.style.height = `${(share * width) / ratio}px`;
    lower.style.height = `${((1 - share) * width) / ratio}px`;
    return true;
  }

  function placePicture(slide, block, image) {
    const caption = block.querySelector("figcaption"), content = block.firstElementChild;
    const figure = document.createElement("figure");
    figure.id = content.id;
    content.replaceWith(figure);
    figure.append(image, caption ?? "");
    const ratio = image.naturalWidth / image.naturalHeight;
    const size = (width, height) => {
      width = Math.min(width, height * ratio, 4 * image.naturalWidth);
      slide.style.setProperty("--width", `${width}px`);
      slide.style.setProperty("--height", `${width / ratio}px`);
    };
    block.className = "block picture above";
    const below = caption ? HEIGHT - caption.offsetHeight - 16 : HEIGHT;
    if (!caption || below * ratio > 800) return size(caption ? 1000 : WIDTH, below);
    const isTooTall = content.matches(".plot") && FULL_HEIGHT * ratio < 0.85 * READABLE_WIDTH;
    if (isTooTall && placeHalves(slide, image, below)) return;
    block.className = "block picture";
    const isTall = HEIGHT * ratio < READABLE_WIDTH;
    slide.classList.toggle("tall", isTall);
    const height = isTall ? FULL_HEIGHT : HEIGHT;
    const isLong = () => caption.offsetHeight > height || isTooWide(caption);
    for (const width of [780, 700, READABLE_WIDTH]) {
      size(width, height);
      if (!isLong()) return;
    }
    shrink(caption, isLong);
  }

  // A block that has the slide to itself. Gives what is left for the next.
  function placeAlone(slide, block) {
    const body = bodyOf(slide), hasTable = block.querySelector("figure.table");
    if (restyle(block, hasTable ? ["", "beside", "compact", "compact beside", "compact"] : ["", "compact"])) return null;
    shrink(block, () => isTooWide(body));
    const rest = overflows(body) ? splitBlock(block, HEIGHT) : null;
    if (rest) {
      rest.removeAttribute("style");
      rest.dataset.part = block.dataset.part = "";
      restyle(block, ["", "compact"]);
    }
    shrink(block, () => overflows(body));
    return rest;
  }

  function joins(body, block) {
    body.append(block);
    const prose = [...body.children].filter(isProse).reduce((sum, each) => sum + each.offsetHeight, 0);
    if (!overflows(body) && !(isProse(block) && prose > MOST_PROSE)) return true;
    if (!isProse(block) && body.children.length === 2 && restyle(block, ["compact"])) return true;
    block.className = "block";
    block.remove();
    return false;
  }

  function fitRun(slide) {
    const waiting = [...bodyOf(slide).children];
    bodyOf(slide).replaceChildren();
    let isFull = false;
    for (let block; (block = waiting.shift()); ) {
      const body = bodyOf(slide), image = pictureOf(block), last = body.lastElementChild;
      if (last && !isFull && !image && joins(body, block)) continue;
      if (last) slide = slideAfter(slide);
      // A block stays with the paragraph that leads up to it.
      if (body.children.length > 1 && isProse(last) && !isProse(block) && !image) {
        bodyOf(slide).append(last);
        if (joins(bodyOf(slide), block)) continue;
        body.append(last);
      }
      bodyOf(slide).append(block);
      const rest = image ? placePicture(slide, block, image) : placeAlone(slide, block);
      if (rest) waiting.unshift(rest);
      isFull = Boolean(image || rest);
    }
  }

  // Where there is room to spare, and no line of code would wrap for it.
  function enlarge(body) {
    const blocks = [...body.children], lines = [...body.querySelectorAll(".line")];
    if (blocks.some((block) => block.className.trim() !== "block" || block.matches("[style], [data-part], :has(img)"))) return;
    const height = () => blocks.reduce((sum, block) => sum + block.offsetHeight, 0);
    const wraps = (line) => line.offsetHeight > 2 * parseFloat(getComputedStyle(line).fontSize);
    if (height() > 0.72 * HEIGHT) return;
    body.classList.add("roomy");
    if (overflows(body) || height() > 0.9 * HEIGHT || lines.some(wraps)) body.classList.remove("roomy");
  }

  function finish(slide) {
    const title = slide.querySelector("h2"), body = bodyOf(slide);
    if (title) {
      const words = document.createElement("span");
      words.append(...title.childNodes);
      title.append(words);
      shrink(words, () => words.getBoundingClientRect().height > title.clientHeight || isTooWide(title));
    }
    if (title) enlarge(body);
    else shrink(body.firstElementChild, () => overflows(body));
    const notes = document.createElement("aside");
    notes.className = "notes";
    for (const own of body.querySelectorAll(".notes")) {
      notes.append(...own.childNodes);
      own.remove();
    }
    slide.append(notes);
  }

  return (slides) => {
    // Each is laid out alone, which is much quicker than among the rest.
    const runs = [...slides.children], done = [];
    for (const run of runs) {
      slides.replaceChildren(run);
      if (!run.matches(".opening")) fitRun(run);
      [...slides.children].forEach(finish);
      done.push(...slides.children);
    }
    slides.replaceChildren(...done);
  };
})();
