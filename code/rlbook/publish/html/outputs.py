"""Show what cells give, in place or pasted into prose, in the page's language."""

import re
from ast import literal_eval
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from babel.numbers import get_decimal_symbol, get_group_symbol
from docutils import nodes
from myst_nb.core.render import MimeData, NbElementRenderer
from myst_nb.core.variables import VariableOutput, render_variable_outputs
from myst_nb.ext.glue import extract_glue_data
from myst_nb.ext.glue.roles import PasteRoleAny
from myst_nb.ext.glue.utils import PendingGlueReference
from sphinx.application import Sphinx
from sphinx.util import logging

from rlbook.present.language import current
from rlbook.present.numbers import MINUS, SPEC, in_python_format, number
from rlbook.publish.html import results
from rlbook.publish.html.state import JOB
from rlbook.publish.run.results import RESULT_MIME, VERDICT_MIME
from rlbook.publish.source.dialect import create_parser

ONE_FORMULA = re.compile(
    r"\$\$?[^$]+\$\$?|\\\[.+\\\]|\\begin.+|[^$]*[\\^_=][^$]*", re.S
)
NUMPY_SCALAR = re.compile(r"np\.\w+\((.*)\)")


class OutputRenderer(NbElementRenderer):  # type: ignore[misc]
    """myst-nb's, with the book's figures, tables, numbers and maths."""

    spec = ""
    """The format of the value that is being pasted."""
    page = ""
    """The page from which it comes, if that is another."""

    def render_unhandled(self, data: MimeData) -> list[nodes.Element]:
        if data.mime_type == VERDICT_MIME:  # only one that passed is ever shown
            words = data.content["words"][current().code]
            return [nodes.paragraph("", words, classes=["verdict", "passed"])]
        if data.mime_type != RESULT_MIME:
            return []  # an output comes in several types, and another will serve
        options = self.renderer.get_cell_level_config(
            "render_image_options", data.cell_metadata, line=data.line
        )
        here = self.renderer.sphinx_env.docname
        return [
            results.in_place(self.page or here, data.content["index"], options, here)
        ]

    render_unhandled_inline = render_unhandled

    def render_text_plain_inline(self, data: MimeData) -> list[nodes.Element]:
        shown = _pasted(data.string, self.spec)
        self.renderer.filler.shown[f"pasted at line {data.line}{self.spec}"] = shown
        return [nodes.inline("", shown, classes=["output"])]

    def render_text_latex(self, data: MimeData) -> list[nodes.Element]:
        if ONE_FORMULA.fullmatch(data.string.strip()):
            return list(super().render_text_latex(data))
        return list(self._render_markdown_base(data, inline=False))  # text with maths

    def render_text_html(self, data: MimeData) -> list[nodes.Element]:
        html = data.string
        if "<table" in html:
            html = f'<div class="scroll">{html}</div>'
        return list(super().render_text_html(replace(data, content=html)))

    def _render_markdown_base(self, data: MimeData, inline: bool, **_: Any) -> Any:
        renderer, holder = self.renderer, nodes.Element()
        chapters, renderer.is_output = renderer.md, True
        renderer.md = create_parser(renderer.md_config).disable("substitution_inline")
        try:
            with renderer.current_node_context(holder):
                # To Markdown, a line of results that starts with % is no comment.
                text = re.sub("(?m)^%", r"\\%", data.string)
                renderer.nested_render_text(text, (data.line or 1) - 1, inline=inline)
        finally:
            renderer.md, renderer.is_output = chapters, False
        return holder.children


def _pasted(written: str, spec: str) -> str:
    """Python's text for a value, as the page says it; `spec` is Python's too."""
    value: Any = NUMPY_SCALAR.sub(r"\1", written)
    with suppress(ValueError, SyntaxError, TypeError):
        value = literal_eval(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return format(value if isinstance(value, str) else written, spec)
    if not spec:
        spec = f".{max(0, -int(Decimal(repr(value)).as_tuple().exponent))}f"
    if SPEC.fullmatch(spec):
        return number(value, spec)
    locale = current().locale
    marks = {".": get_decimal_symbol(locale), ",": get_group_symbol(locale), "-": MINUS}
    return in_python_format(value, spec).translate(str.maketrans(marks))


class PasteText(PasteRoleAny):  # type: ignore[misc]
    """`{glue:text}`, which takes a format after its key."""

    text: str

    def run(self) -> Any:
        self.text, *spec = re.split("(?<!:):(?!:)", self.text, maxsplit=1)
        outputs = self.document["nb_renderer"]
        outputs.spec = "".join(spec).removesuffix("s")
        try:
            pasted, messages = super().run()
        except ValueError as error:
            return [], [self.inliner.reporter.error(str(error), line=self.lineno)]
        finally:
            spec, outputs.spec = outputs.spec, ""
        for node in pasted:
            node["spec"] = spec
        return pasted, messages


def paste_from_other_pages(document: Any, notebook_of: Callable[[str], Any]) -> None:
    """Glue from another page now, so that it is shown as this page's own would be."""
    outputs, pages = document["nb_renderer"], JOB.get().pages
    for node in list(document.findall(PendingGlueReference)):
        glued = {}
        if node.refdoc in pages:
            notebook = notebook_of(node.refdoc)
            glued = extract_glue_data(
                notebook, notebook.metadata.source_map, outputs.logger
            )
        pasted = []
        if node.key in glued:
            outputs.page, outputs.spec = node.refdoc, node.get("spec", "")
            value = VariableOutput(glued[node.key]["data"], {}, outputs, "glue")
            pasted = render_variable_outputs(
                [value], document, node.line, node.source, inline=node.inline
            )
        else:
            cause = f"{node.refdoc} glues nothing under the name {node.key}"
            logging.getLogger(__name__).warning(cause, location=node)
        node.replace_self(pasted)


def register(app: Sphinx) -> None:
    """Replace the role that knows no locale."""
    app.add_role_to_domain("glue", "text", PasteText(), override=True)
