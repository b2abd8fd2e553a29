"""Write a resolved page as the plain Markdown that a notebook shows."""

import base64
import re
import textwrap
from collections.abc import Iterator
from functools import partial
from html import escape
from itertools import groupby
from pathlib import Path

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx.util.images import guess_mimetype

from rlbook.publish.export.worksheet import needed_solution_cells
from rlbook.publish.fill.page import Page
from rlbook.publish.html.folds import fold
from rlbook.publish.html.markup import caption_number
from rlbook.publish.run.results import TableResult
from rlbook.publish.source.cells import Cell

MARKUP = re.compile(r"([\\`*_\[\]<$|])")


class MarkdownWriter:
    """Turns a page into paragraphs of Markdown, between its cells."""

    def __init__(
        self, env: BuildEnvironment, name: str, pages: dict[str, Page]
    ) -> None:
        self.env = env
        self.pages = pages
        self.blocks_of_page = pages[name].blocks
        self.needed = needed_solution_cells(pages[name])
        self.is_folding = False
        """Whether it is inside a solution that is shown with its built results."""
        self._number = partial(caption_number, env, name)
        self.numbers = env.toc_fignumbers.get(name, {})

    def blocks(self, node: nodes.Node, depth: int = 0) -> Iterator[str | Cell]:
        """Markdown for each block, and each cell whose code is shown."""
        match node:
            case nodes.Invisible() | nodes.system_message():
                return
            case nodes.raw():
                yield from filter(None, [self._raw(node)])
            case fold() if {"solution", "hint"} & set(node["classes"]):
                yield from self._folded(node, depth)
            case nodes.container() if not self.is_folding and (
                cell := self._shown_cell(node)
            ):
                yield cell
            case nodes.title() if isinstance(node.parent, nodes.section):
                yield f"{'#' * depth} {self.inline(node)}"
            case nodes.title() | nodes.rubric():
                yield f"**{self._number(node.parent)}{self.inline(node).strip()}**"
            case nodes.caption():
                yield f"> {self._number(node.parent)}— {self.inline(node)}"
            case nodes.math_block():
                tag = self.numbers.get("displaymath", {}).get(
                    next(iter(node["ids"]), "")
                )
                number = rf" \tag{{{'.'.join(map(str, tag))}}}" if tag else ""
                yield f"$$\n{node.astext().strip()}{number}\n$$"
            case nodes.literal_block():
                yield f"```{node.get('language', '')}\n{node.astext().rstrip()}\n```"
            case nodes.bullet_list() | nodes.enumerated_list():
                yield self._list(node)
            case nodes.tgroup():
                yield self._table(node)
            case nodes.footnote():
                label, *body = map(self._text, node.children)
                yield f"<sup>{label}</sup> {' '.join(body)}"
            case nodes.TextElement() | nodes.image():
                yield self.inline(node)
            case _:
                for child in node.children:
                    yield from self.blocks(
                        child, depth + isinstance(node, nodes.section)
                    )

    def inline(self, node: nodes.Node) -> str:
        """Markdown for a run of text."""
        if isinstance(node, nodes.Text):
            return MARKUP.sub(r"\\\1", node.astext())
        inside = "".join(map(self.inline, node.children))
        match node:
            case nodes.math():
                return f"${node.astext()}$"
            case nodes.literal() if "xref" not in node["classes"]:
                return f"`{node.astext()}`"
            case nodes.strong():
                return f"**{inside}**"
            case nodes.emphasis():
                return f"*{inside}*"
            case nodes.reference() if node.get("refuri", "").startswith("http"):
                return f"[{inside}]({node['refuri']})"
            case nodes.footnote_reference():
                return f"<sup>{inside}</sup>"
            case nodes.image():
                alt = self.inline(nodes.Text(node.get("alt", "")))
                return f"![{alt}]({self._image_address(node['uri'])})"
            case nodes.raw():
                return self._raw(node) if "result" in node or "images" in node else ""
        return inside

    def _folded(self, node: fold, depth: int) -> Iterator[str | Cell]:
        """A hint or solution under its title; a cell that must run is collapsed."""
        cells = filter(None, map(self._shown_cell, node.findall(nodes.container)))
        was = self.is_folding
        self.is_folding = was or not any(cell.line in self.needed for cell in cells)
        parts = [
            part for child in node.children[1:] for part in self.blocks(child, depth)
        ]
        self.is_folding = was
        title = escape(node[0].astext())
        for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
            if is_text:
                text = "\n\n".join(map(str, run))
                yield f"<details><summary>{title}</summary>\n\n{text}\n\n</details>"
            else:
                yield from run

    def _shown_cell(self, node: nodes.container) -> Cell | None:
        cell = self.blocks_of_page[node["cell_index"]] if "cell_index" in node else None
        return cell if isinstance(cell, Cell) and not cell.is_removed else None

    def _raw(self, node: nodes.raw) -> str:
        """HTML as it is, and a result as it was built if no cell here makes it."""
        if (node.get("is_live") and not self.is_folding) or node.get(
            "format"
        ) != "html":
            return ""
        if "result" not in node:
            html = node.astext()
            for address, place in node.attributes.get("images", {}).items():
                html = html.replace(
                    f'src="{address}"', f'src="{self._image_address(place)}"'
                )
            return html.strip()
        page, index = node["result"]
        result = self.pages[page].results[index]
        if isinstance(result, TableResult):
            return result.html
        return f"![](data:image/png;base64,{base64.b64encode(result.png).decode()})"

    def _image_address(self, uri: str) -> str:
        """A file of the course travels inside the notebook."""
        path = Path(self.env.srcdir, uri)
        if "://" in uri or uri.startswith("data:") or not path.is_file():
            return uri
        content = base64.b64encode(path.read_bytes()).decode()
        return f"data:{guess_mimetype(path, 'image/png')};base64,{content}"

    def _text(self, node: nodes.Node) -> str:
        return "\n\n".join(map(str, self.blocks(node)))

    def _list(self, node: nodes.Element) -> str:
        items = []
        for count, item in enumerate(node.children, node.get("start", 1)):
            marker = "- " if isinstance(node, nodes.bullet_list) else f"{count}. "
            text = textwrap.indent(self._text(item), " " * len(marker))
            items.append(marker + text.lstrip())
        return "\n".join(items)

    def _table(self, node: nodes.tgroup) -> str:
        rows = [list(map(self._text, row.children)) for row in node.findall(nodes.row)]
        rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
