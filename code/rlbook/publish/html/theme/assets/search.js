// Search one edition by scanning its text, which finds words inside unspaced Thai too.
(() => {
  const language = document.documentElement.lang;
  const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
  // Turkish endings for case, possession and number, as they look once folded.
  const ENDING = /(l[ae]r|n?[dt][ae]n?|y?l[ae]|[dt][iu]r|n?[iu]n|[iu]?[mn][iu]z|[nsy]?[iu]|[ny]?[ae]|ki)$/;
  const SOFTENED = { g: "k", b: "p", d: "t" };
  // The words of a question that are not what it asks about, as they look once folded.
  const ASKING = /\b(nedir|ne demek(tir)?|nasil|neden|what is)\b|คืออะไร|แปลว่าอะไร|อย่างไร|ทำไม/g;
  const SYMBOLS = { epsilon: "ε", alpha: "α", alfa: "α", gamma: "γ", gama: "γ", sigma: "σ" };
  const SHORTEST_STEM = 3;
  const PLACES_SHOWN = 3;
  const CONTEXT = 70;

  // Drops case and accents but keeps the length, so that a hit's place is the original's.
  const fold = (text) =>
    text
      .replace(/[\u00c0-\u024f]/g, (letter) => (letter === "ı" ? "i" : letter.normalize("NFD")[0]))
      .replace(/[\u2010-\u2015\u2212]/g, "-")
      .replace(/\u00a0/g, " ")
      .replace(/’/g, "'")
      .toLowerCase();

  // Each shorter form of a Turkish word: ödülleri, ödüller, ödül; keşfi, keşif.
  function stems(word) {
    if (!language.startsWith("tr")) return [];
    const found = new Set([word.split("'")[0]]);
    for (const form of found) {
      for (let cut = SHORTEST_STEM; cut < form.length; cut++) {
        if (ENDING.exec(form.slice(cut))?.index === 0) found.add(form.slice(0, cut));
      }
    }
    const roots = [...found].filter((stem) => stem !== word);
    const hardened = roots.map((stem) => stem.replace(/[gbd]$/, (last) => SOFTENED[last]));
    const widened = roots.map((stem) => stem.replace(/([iue][^aeiou])([^aeiou])$/, "$1i$2"));
    return [...new Set([...roots, ...hardened, ...widened])];
  }

  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

  // A word matches at the start of any word. A stem must be a whole word but for its
  // endings, or "kolu" would find "kolay". The one group holds what stands before the
  // word, since Safari before 16.4 cannot look behind.
  function pattern(word) {
    if (UNSPACED.test(word)) return new RegExp(literal(word), "gu");
    const endings = `(?:${ENDING.source.slice(1, -2)})*(?!\\p{L})`;
    const forms = [literal(word), ...stems(word).map((stem) => literal(stem) + endings)];
    if (Object.hasOwn(SYMBOLS, word)) forms.push(SYMBOLS[word]);
    return new RegExp(`(^|[^a-z0-9])(?:${forms.join("|")})`, "gu");
  }

  const places = searchIndex.flatMap((page) =>
    page.places.map((place) => {
      const { heading, defined, text, code } = place;
      const folded = { heading: fold(heading), defined: fold(defined), text: fold(text), code: fold(code) };
      return { ...place, page, folded };
    }),
  );

  // Thai can be typed in ways that look the same: ํ and า for ำ, and เ twice for แ.
  function cleaned(typed) {
    const query = fold(typed.normalize("NFC").slice(0, 200))
      .replace(/\u0e4d([\u0e48-\u0e4b]?)\u0e32/g, "$1\u0e33")
      .replace(/\u0e40\u0e40/g, "\u0e41")
      .replace(/["“”?!]|[.,;:](?=\s|$)/g, " ");
    return (query.replace(ASKING, " ").trim() || query.trim()).replace(/\s+/g, " ");
  }

  // A hyphenated or unspaced phrase that stands nowhere whole is cut into its words.
  function wordsOf(query) {
    return query.split(" ").flatMap((word) => {
      if (places.some(({ folded }) => Object.values(folded).some((text) => text.includes(word)))) return [word];
      if (!UNSPACED.test(word) || !Intl.Segmenter) return word.split("-").filter(Boolean);
      const parts = [...new Intl.Segmenter(language, { granularity: "word" }).segment(word)];
      return parts.filter((part) => part.isWordLike).map((part) => part.segment);
    });
  }

  // Where a term is defined counts most. Code and exercises only use it.
  function score({ folded, isExercise }, query, patterns) {
    let total = 0;
    for (const wanted of patterns) {
      const count = (text) => text.match(wanted)?.length ?? 0;
      const prose = (count(folded.heading) ? 5 : 0) + Math.log2(1 + count(folded.text));
      if (!prose && !count(folded.code)) return 0;
      total += (prose || 0.1) + (count(folded.defined) ? 3 : 0);
    }
    for (const text of [folded.heading, folded.defined, folded.text]) total += text.includes(query) ? 4 : 0;
    return isExercise ? total / 2 : total;
  }

  function element(tag, children, properties = {}) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // The text round the first hit, cut between whole characters, with each hit marked.
  function excerpt(place, query, patterns) {
    const any = new RegExp([`([^a-z0-9]?)${literal(query)}`, ...patterns.map((p) => p.source)].join("|"), "gu");
    const field = place.folded.text.search(any) < 0 && place.folded.code.search(any) >= 0 ? "code" : "text";
    const [text, foldedText] = [place[field], place.folded[field]];
    const whole = (at) => {
      while (/\p{M}/u.test(text[at] ?? "")) at++;
      return at;
    };
    const phrase = foldedText.indexOf(query);
    const first = phrase >= 0 ? phrase : Math.max(foldedText.search(any), 0);
    const start = whole(Math.max(first - CONTEXT, 0));
    const end = whole(first + 2 * CONTEXT);
    const parts = [start > 0 ? "…" : ""];
    let at = start;
    for (const hit of foldedText.matchAll(any)) {
      const from = hit.index + hit.slice(1).join("").length;
      if (from < at || from >= end) continue;
      const stop = whole(hit.index + hit[0].length);
      parts.push(text.slice(at, from), element("mark", [text.slice(from, stop)]));
      at = stop;
    }
    return element("p", [...parts, text.slice(at, end), end < text.length ? "…" : ""]);
  }

  const addressOf = (typed) => `?${new URLSearchParams({ q: typed })}`;

  function show(typed) {
    const query = cleaned(typed);
    const patterns = wordsOf(query).filter(Boolean).map(pattern);
    const hits = places
      .map((place) => ({ place, score: patterns.length && score(place, query, patterns) }))
      .filter((hit) => hit.score > 0)
      .sort((a, b) => b.score - a.score)
      .map((hit) => hit.place);
    const items = [...new Set(hits.map((hit) => hit.page))].map((page) => {
      const href = `${page.page.split("/").map(encodeURIComponent).join("/")}.html`;
      const best = hits.filter((hit) => hit.page === page).slice(0, PLACES_SHOWN);
      const lines = best.map((hit) =>
        element("li", [
          element("a", [hit.heading], { href: `${href}#${hit.anchor}` }),
          excerpt(hit, query, patterns),
        ]),
      );
      const title = element("h2", [element("a", [page.title], { href })]);
      return element("li", [title, element("ul", lines)]);
    });
    const status = document.getElementById("search-status");
    const outcome = items.length ? `${status.dataset.found} ${items.length}` : status.dataset.none;
    status.textContent = query ? outcome : "";
    document.getElementById("search-results").replaceChildren(element("ul", items));
    for (const link of document.querySelectorAll(".switch-language")) link.search = addressOf(typed);
  }

  const input = document.querySelector(".search input");
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", () => {
    show(input.value);
    history.replaceState(null, "", addressOf(input.value)); // for Back from a hit
  });
  show(input.value);
  if (!input.value) input.focus();
})();
