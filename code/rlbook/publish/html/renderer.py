"""myst-nb's renderer, through which every token passes to be filled in."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docutils import nodes
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from myst_nb.sphinx_ import SphinxNbRenderer
from myst_parser.mdit_to_docutils.base import token_line

from rlbook.present.language import CatalogueError
from rlbook.present.words import _
from rlbook.publish.export.teach.slides.extension import place_mark
from rlbook.publish.fill.prose import Prose
from rlbook.publish.html.files import in_edition
from rlbook.publish.html.live import make_cell_live
from rlbook.publish.html.state import JOB
from rlbook.publish.source.cells import Cell
from rlbook.publish.source.slips import MARK
from rlbook.publish.source.tokens import CODE, Directive, directive_of, option_line

EXCERPTING = {"lines", "pyobject", "start-after", "start-at", "start-line"}
EXCERPTING |= {"end-at", "end-before", "end-line"}
MYST_OPTIONS = ("caption", "dropdown", "header", "subtitle")
"""Options that their directive parses; any other is plain text."""


@dataclass
class Reading:
    """A directive that is running, and how many values and claims it has parsed."""

    directive: Directive
    line: int
    marks: int = 0


class Renderer(SphinxNbRenderer):  # type: ignore[misc]
    """Fills in whatever is parsed, and refuses a value or claim that was not."""

    filler: Prose
    is_output = False
    """Whether it is rendering a cell's Markdown, which holds no values."""
    reading: Reading | None = None
    line = 0
    """That of the last role or directive."""
    formula_label = ""

    def _prose(self) -> Prose:
        self.filler.path = Path(self.document["source"])  # an included file, at times
        return self.filler

    def _render_tokens(self, tokens: list[Token]) -> None:
        if not self.is_output:
            self._prose().fill(tokens)
        super()._render_tokens(tokens)

    def nested_render_text(
        self, text: str, lineno: int, *args: Any, **more: Any
    ) -> None:
        reading, self.reading = self.reading, None
        if reading and reading.directive.name == "include":
            text, lineno = unicodedata.normalize("NFC", text), lineno - 1
        elif reading and (words := text.strip("\n")) in reading.directive.source:
            # myst-parser's own count is off by a line or more.
            blank = len(text) - len(text.lstrip("\n"))
            lineno = reading.line + reading.directive.line_of(words) - blank - 1
        try:
            super().nested_render_text(text, lineno, *args, **more)
        finally:
            self.reading = reading
        if reading:
            reading.marks += len(MARK.findall(text))

    def render_inline(self, token: SyntaxTreeNode) -> None:
        for child in (token.token and token.token.children) or []:
            if child.map and (below := child.meta.get("line")):
                child.map = [child.map[0] + below, child.map[1]]
        super().render_inline(token)

    def render_paragraph(self, token: SyntaxTreeNode) -> None:
        match token.children[0].children:
            case [alone] if alone.type == "substitution_inline":
                self.render_substitution(alone, inline=False)  # it may hold blocks
            case _:
                super().render_paragraph(token)

    def render_nb_cell_code(self, token: SyntaxTreeNode) -> None:
        super().render_nb_cell_code(token)
        page = JOB.get().pages[self.sphinx_env.docname]
        cell = page.blocks[token.meta["index"]]
        if isinstance(cell, Cell) and cell.is_live:
            make_cell_live(self.current_node[-1], page.live[cell.line])

    def render_myst_role(self, token: SyntaxTreeNode) -> None:
        self.line = token_line(token, 0)
        super().render_myst_role(token)

    def render_myst_line_comment(self, token: SyntaxTreeNode) -> None:
        if not place_mark(token.content, self.current_node):
            super().render_myst_line_comment(token)

    def render_verdict(self, token: SyntaxTreeNode) -> None:
        """What is left of a claim: nothing if it holds, and a draft's mark if not."""
        if not token.meta["holds"]:
            mark = nodes.strong("", _("false claim"), classes=["false-claim"])
            self.current_node.append(mark)

    def render_slip(self, token: SyntaxTreeNode) -> None:
        """Only a cell's Markdown gets here, and it is shown as it comes."""

    def render_amsmath(self, token: SyntaxTreeNode) -> None:
        own = re.search(r"\\label\{(.+?)\}", token.content)
        count = self.sphinx_env.new_serialno("amsmath")
        self.formula_label = own[1] if own else f"{self.sphinx_env.docname}-{count}"
        super().render_amsmath(token)

    def _handle_relative_docs(self, destination: str) -> Any:
        return super()._handle_relative_docs(in_edition(destination))

    def _random_label(self) -> str:
        return self.formula_label  # the same in every build

    def render_restructuredtext(self, token: SyntaxTreeNode) -> None:
        if MARK.search(token.content):
            cause = "values and claims are MyST; move this out of {eval-rst}"
            self._prose().refuse(token_line(token), cause)
        super().render_restructuredtext(token)

    def render_directive(
        self, token: SyntaxTreeNode, name: str, arguments: str, **more: Any
    ) -> None:
        found = token.token and directive_of(token.token)
        if not found or self.is_output:
            super().render_directive(token, name, arguments, **more)
            return
        self.line = line = token_line(token)
        arguments, content, left = self._fill_parts(found, line, token.content)
        if name in ("include", "literalinclude") and EXCERPTING & set(found.options):
            env = self.sphinx_env
            path = env.relfn2path(in_edition(arguments))[1]
            env.metadata[env.docname].setdefault("rlbook_excerpts", []).append(path)
        outer, reading = self.reading, Reading(found, line)
        self.reading = reading
        try:
            made = self.run_directive(name, arguments, content, line, **more)
        except (OSError, CatalogueError):
            raise
        except Exception as error:
            self._prose().refuse(line, f"{{{name}}} failed: {error!r}")
            return
        finally:
            self.reading = outer
        failed = any(isinstance(node, nodes.system_message) for node in made)
        if reading.marks < left and not failed:
            cause = (
                f"{{{name}}} does not read a value or claim in this place; move it out"
            )
            self._prose().refuse(line, cause)
        for node in made:
            if not node.line:
                self.add_line_and_source_path(node, token)
        self.current_node += made

    def _fill_parts(
        self, found: Directive, line: int, content: str
    ) -> tuple[str, str, int]:
        """Fill what no parser will see. Count the values and claims that are left."""
        prose = self._prose()
        argument, body, options = found.argument, found.body, dict(found.options)
        left = [options[name] for name in MYST_OPTIONS if name in options]
        for name, value in options.items():
            if name not in MYST_OPTIONS:
                fill = prose.words if name == "alt" else prose.plain
                options[name] = fill(value, line + found.line_of(f"{name}:"))
        if found.name == "math":
            argument = prose.maths(argument, line)
            body = prose.maths(body, line + found.offset)
        elif found.name == "raw" and "html" in argument:
            filled = prose.html(body, line + found.offset, is_raw=True)
            body = filled.strip() or (body and "<!---->")  # it may be one comment
        elif found.name == "raw":
            left += re.findall(r"\{claim\}", body)
        elif found.name in ("figure", "image"):
            argument = prose.plain(argument, line)
            left.append(body)
        else:
            left += [argument, "" if found.name in CODE else body]
        if (body, options) != (found.body, found.options) or found.name == "caption":
            header = "".join(f"{option_line(*pair)}\n" for pair in options.items())
            content = f"{header}\n{body}"
        return argument, content, sum(len(MARK.findall(part)) for part in left)

    def run_directive(self, name: str, first_line: str, *args: Any, **more: Any) -> Any:
        if name in ("figure", "image"):
            first_line = first_line.strip().replace(" ", "%20")  # or it loses them
        elif name in ("include", "literalinclude"):
            first_line = in_edition(first_line.strip())
        return super().run_directive(name, first_line, *args, **more)
