"""KaTeX, run at build time, so that a page needs no script to show its maths."""

import atexit
import re
from functools import cache

from py_mini_racer import MiniRacer

from rlbook.publish.html.libraries import browser_libraries
from rlbook.publish.html.linear_maths import on_one_line

RENDER = r"""
function render(tex, displayMode, definitions) {
  const macros = {"\\mbox": "\\text{#1}", "\\label": "\\@firstoftwo{}{#1}"};
  const set = (source, options) => katex.renderToString(
    // MathJax lets \newcommand replace a command, and KaTeX does not.
    source.replace(/\\(?:re)?newcommand(?=\s*\{?\s*(\\[a-zA-Z]+))/g, (_, name) => {
      macros[name] ??= "";
      return "\\renewcommand";
    }),
    {strict: false, macros, ...options},
  );
  try {
    definitions.forEach((x) => set(x, {displayMode: true, globalGroup: true}));
    return [set(tex, {displayMode}), ""];
  } catch (error) {
    return ["", error.rawMessage || error.message];
  }
}
"""


@cache
def _engine() -> MiniRacer:
    engine = MiniRacer()
    atexit.register(engine.close)
    katex = browser_libraries() / "katex.min.js"
    engine.eval(katex.read_text("utf-8") + RENDER)
    return engine


@cache
def render(tex: str, display: bool, definitions: tuple[str, ...]) -> tuple[str, str]:
    """A formula's HTML, or else the error; `definitions` are TeX that sets macros."""
    html, error = _engine().call("render", tex, display, definitions)
    return html, error


def plain_text(tex: str, definitions: tuple[str, ...] = ()) -> str:
    """A formula on one line, for a title or a search result."""
    found = re.search("(?s)<math.*</math>", render(tex, False, definitions)[0])
    return on_one_line(found[0]) if found else ""
