"""Write the TeX that MathJax takes, as stock Jupyter Book has it, with KaTeX."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

from rlbook.publish.html.katex import render

DEFINES = re.compile(r"\\(?:(?:re)?newcommand|g?def|let)(?![a-zA-Z])")
# KaTeX would number these too, in a series of its own.
NUMBERED = re.compile(r"\\(begin|end)\{(align|alignat|equation|gather)\}")
INNERMOST = re.compile(r"\\begin\{(\S+?)\}(?:(?!\\begin).)*?\\end\{\1\}", re.S)
REPLACEMENTS = {
    "{eqnarray": r"\begin{align} with one & in each row",
    "{flalign": r"\begin{align}",
    "{multline": r"\begin{gather} or \begin{aligned}",
    r"\DeclareMathOperator": r"\newcommand{\name}{\operatorname{name}}",
    r"\eqref": "{eq}`label` outside the formula",
    r"\ref": "{eq}`label` outside the formula",
    r"\require": "nothing, since KaTeX has no packages to load",
}


class Definitions(SphinxPostTransform):
    """Give each formula the macros of `_config.yml`, and of the formulas above it."""

    default_priority = 400

    def run(self, **kwargs: Any) -> None:
        known = tuple(_configured(self.config.mathjax3_config or {}))
        for node in self.document.findall(nodes.TextElement):
            if isinstance(node, nodes.math | nodes.math_block):
                node["definitions"] = known
                if (
                    DEFINES.search(tex := node.astext())
                    and not render(tex, True, known)[1]
                ):
                    known += (tex,)


def _configured(settings: dict[str, Any]) -> Iterator[str]:
    macros = settings.get("tex", {}).get("macros") or settings.get("TeX", {}).get(
        "Macros"
    )
    for name, meaning in (macros or {}).items():
        body, count, *_ = [*meaning, 0] if isinstance(meaning, list) else (meaning, 0)
        parameters = "".join(f"#{n + 1}" for n in range(int(count)))
        yield rf"\def\{name}{parameters}{{{body}}}"


def _stacked(tex: str) -> str:
    """Sphinx sets the parts of a formula that blank lines split one below the other."""
    parts = [part for part in tex.split("\n\n") if part.strip()]
    pairs = (("{", "}"), (r"\begin", r"\end"), (r"\left", r"\right"))
    if len(parts) < 2 or any(p.count(a) != p.count(b) for p in parts for a, b in pairs):
        return _in_rows(tex)
    return r"\begin{gathered}" + r"\\".join(map(_in_rows, parts)) + r"\end{gathered}"


def _in_rows(tex: str) -> str:
    """Sphinx aligns rows that stand in no environment."""
    outside = tex
    while INNERMOST.search(outside):
        outside = INNERMOST.sub("", outside)
    outside = re.sub(r"\\substack\{.*?\}|\\&", "", outside)
    if r"\\" in outside or "&" in outside:
        tex = rf"\begin{{aligned}}{tex}\end{{aligned}}"
    return NUMBERED.sub(r"\\\1{\2*}", tex)


def _html(node: nodes.Element, display: bool) -> str:
    tex = _stacked(node.astext()) if display else node.astext()
    html, error = render(tex, display, tuple(node.get("definitions", ())))
    if error:
        advice = "".join(
            f"; in place of {stock.lstrip('{')}, write {ours}"
            for stock, ours in REPLACEMENTS.items()
            if stock in tex
        )
        logging.getLogger(__name__).warning(
            "bad maths: %s", error + advice, location=node
        )
    return html


def _visit_inline(writer: HTML5Translator, node: nodes.Element) -> None:
    writer.body.append(_html(node, display=False))
    raise nodes.SkipNode


def _visit_block(writer: HTML5Translator, node: nodes.math_block) -> None:
    # A paragraph may hold no <div>.
    tag = "span" if isinstance(node.parent, nodes.TextElement) else "div"
    writer.body.append(writer.starttag(node, tag, CLASS="equation"))
    writer.body.append(f'<{tag} class="scroll">{_html(node, display=True)}</{tag}>')
    has_own = "amsmath" in node["classes"] and r"\tag" in node.astext()
    if node.get("number") and not has_own:
        number = get_node_equation_number(writer, node)
        writer.body.append(f'<span class="eqno">({number})</span>')
    writer.body.append(f"</{tag}>\n")
    raise nodes.SkipNode


def register(app: Sphinx) -> None:
    """Make KaTeX the maths renderer."""
    app.add_post_transform(Definitions)
    app.add_html_math_renderer("katex", (_visit_inline, None), (_visit_block, None))
