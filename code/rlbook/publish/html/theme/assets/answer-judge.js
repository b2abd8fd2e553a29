// Reads a typed answer in every way that it may be meant. One right reading is enough.
window.rlbookJudge = (() => {
  const SLACK = 1e-9;
  const SEPARATORS = [/;/, /,\s+/, /,/, /\s+/, /[,;]?\s+|;/];

  const tidy = (text) =>
    text
      .replace(/[¼-¾⅐-⅞]/g, " $&")
      .normalize("NFKC")
      .replace(/[๐-๙]/g, (digit) => digit.charCodeAt(0) - "๐".charCodeAt(0))
      .replace(/[−‐-―]/g, "-")
      .replace(/[⁄∕÷]/g, "/")
      .replace(/['’_\u200b-\u200f]/g, "")
      .replace(/^[\s=≈([{]+|[\s;)\]}]+$/g, "");

  // 1.250 is a thousand and more in Turkish, and little more than one in Thai.
  function decimals(text) {
    return [".,", ",."].flatMap(([point, group]) => {
      const whole = `\\d*|[1-9]\\d{0,2}(?:[${group}]\\d{3})+`;
      const found = text.match(`^(${whole})(?:[${point}](\\d*))?(?:[eE]([-+]?\\d{1,3}))?$`);
      if (!found || !(found[1] || found[2])) return [];
      const [, before, after = "", power = 0] = found;
      return [{ value: Number(`${before.replace(/\D/g, "")}.${after}0e${power}`), places: after.length - power }];
    });
  }

  function magnitudes(text) {
    const [above, below, ...more] = text.replace(/\s/g, "").split("/");
    if (below === undefined) return decimals(above);
    if (more.length) return [];
    const mixed = text.match(/^\s*(\d+)\s+(\d+)\s*\/\s*(\d+)\s*$/);
    const values = decimals(above).flatMap((a) => decimals(below).map((b) => a.value / b.value));
    if (mixed) values.push(Number(mixed[1]) + mixed[2] / mixed[3]);
    return values.filter(Number.isFinite).map((value) => ({ value, places: Infinity }));
  }

  // Each in the units of the expected number, with the decimals that it would need.
  function readings(text, expected) {
    const [, sign, rest] = text.replace("%", "").match(/^\s*([-+]?)([^]*)$/);
    const isPercent = text.includes("%");
    const shifts = expected.isPercent ? (isPercent ? [0] : [0, 2]) : [isPercent ? -2 : 0];
    return magnitudes(rest).flatMap(({ value, places }) =>
      shifts.map((shift) => ({
        value: (sign === "-" ? -value : value) * 10 ** shift,
        places: places - shift,
        needed: expected.places + shift,
      })),
    );
  }

  const rounded = (value, places) => Math.sign(value) * Math.floor(Math.abs(value) * 10 ** places + 0.5 + SLACK);
  const isRounding = (typed, value, places) => Math.abs(typed - value) * 10 ** places <= 0.5 + SLACK;

  function isRight(typed, { value, shown, places, isRounded }) {
    if (Math.abs(typed.value - value) <= 1e-12 * Math.abs(value)) return true;
    if (!isRounded) return false;
    // The book rounds a half away from zero, and Python's round() to even: both are right.
    return rounded(typed.value, places) === shown || (typed.places <= places && isRounding(typed.value, value, places));
  }

  const isClose = (typed, { value, places }) =>
    typed.value !== 0 && typed.places < places && isRounding(typed.value, value, typed.places);

  function judgeOne(text, expected, index) {
    const read = readings(text, expected);
    if (!read.length) return { kind: "unread" };
    if (read.some((typed) => isRight(typed, expected))) return { kind: "right" };
    const close = read.find((typed) => isClose(typed, expected));
    return close ? { kind: "close", n: close.needed } : { kind: "wrong", n: index + 1 };
  }

  const WORST_FIRST = ["unread", "wrong", "close", "right"];
  const worseFirst = (one, other) => WORST_FIRST.indexOf(one.kind) - WORST_FIRST.indexOf(other.kind);

  // Gives {kind, n}: the decimals to give if "close", and the item at fault if "wrong".
  return (typed, expected) => {
    const text = tidy(typed);
    const lists = expected.length > 1 ? SEPARATORS.map((mark) => text.split(mark)) : [[text]];
    const verdicts = lists
      .filter((items) => items.length === expected.length)
      .map((items) => items.map((item, index) => judgeOne(item, expected[index], index)).sort(worseFirst)[0]);
    return verdicts.sort((one, other) => worseFirst(other, one))[0] ?? { kind: "unread" };
  };
})();
