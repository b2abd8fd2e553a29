"""Mark up a page's live blocks for the scripts that make them editable."""

import json
from dataclasses import asdict
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from rlbook.present.language import current
from rlbook.present.live.blocks import LiveBlock
from rlbook.publish.fill.live import in_language
from rlbook.publish.fill.page import Page


class live(nodes.container):
    """A live block or one of its two parts, with the attributes of its `<div>`."""


def live_block(
    block: LiveBlock, source: list[nodes.Node], output: list[nodes.Node]
) -> live:
    """The block as it is read before any script runs, and in print."""
    return live(
        "",
        live("", *source, html={"CLASS": "live-source"}),
        live("", *output, html={"CLASS": "live-output"}),
        ids=[f"live-{block.id}"],
        html={"CLASS": "live", "data-id": block.id, "data-kind": block.kind},
    )


def make_cell_live(cell: nodes.Element, block: LiveBlock) -> None:
    """Put the input and output that myst-nb has rendered inside a live block."""
    source, *output = cell.children
    cell[:] = [live_block(block, [source], output)]


def live_data(page: Page) -> str:
    """The JSON from which the page runs its blocks; empty if it has none."""
    language = current()
    blocks = [asdict(in_language(block, language)) for block in page.live.values()]
    data = {"language": language.code, "page": page.chapter.listed.name}
    text = json.dumps(data | {"blocks": blocks}, ensure_ascii=False)
    return (
        text.replace("<", "\\u003c") if blocks else ""
    )  # or code could end its script


def _visit(writer: Any, node: live) -> None:
    writer.body.append(writer.starttag(node, "div", "", **node["html"]))


def register(app: Sphinx) -> None:
    """Add the node."""
    app.add_node(live, html=(_visit, lambda writer, _: writer.body.append("</div>")))
