"""What the page says round each stub: its exercise, what that cites, and its hint."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from docutils import nodes

from rlbook.publish.export.plain_markdown import MarkdownWriter
from rlbook.publish.export.teach.homework.tasks import Task
from rlbook.publish.html.answers import answer_prompt
from rlbook.publish.html.live import live
from rlbook.publish.source.cells import Cell

NAME_IN_CODE = re.compile(r"(?<![\w.])[A-Za-z_]\w*", re.ASCII)


@dataclass(frozen=True)
class Wording:
    """Markdown for above and below a stub, and the names that it shows as code."""

    above: str
    below: str
    names: set[str]


def top_node(doctree: nodes.document, task: Task) -> nodes.Element:
    """The child of a section that is, or holds, the task's stub."""
    node: nodes.Element = next(
        n for n in doctree.findall(live) if n["html"].get("data-id") == task.block.id
    )
    while not isinstance(node.parent, nodes.section | nodes.document):
        node = node.parent
    return node


def wording(doctree: nodes.document, writer: MarkdownWriter, task: Task) -> Wording:
    """A later stub of the same exercise gets only the text since the last one."""
    parts = [_without_answers(node) for node in _stretch(top_node(doctree, task))]
    above: list[str] = []
    below: list[str] = []
    text, is_first = above, True
    for block in (block for part in parts for block in writer.blocks(part)):
        if not isinstance(block, Cell):
            text.append(block)
        elif block.line == task.line:
            text = below
        elif "stub" not in block.tags:
            text.append(f"````python\n{block.source}\n````")
        elif text is above:
            above.clear()
            is_first = False
        else:  # what follows belongs to the next stub
            below.clear()
            break
    boxes = list(_cited(doctree, parts))  # which may cite formulas in their turn
    for cited in _cited(doctree, parts + boxes) if is_first else []:
        above += (block for block in writer.blocks(cited) if isinstance(block, str))
    code = " ".join(n.astext() for part in parts for n in part.findall(nodes.literal))
    names = set(NAME_IN_CODE.findall(code))
    return Wording("\n\n".join(above), "\n\n".join(below), names)


def has_class(node: nodes.Node, name: str) -> bool:
    """Whether it is an element of this class."""
    return isinstance(node, nodes.Element) and name in node["classes"]


def _stretch(stub: nodes.Element) -> list[nodes.Node]:
    """From its exercise to its hints. Outside one, from the paragraph above it."""
    siblings = stub.parent.children
    at = siblings.index(stub)
    start = at - (at > 0 and isinstance(siblings[at - 1], nodes.paragraph))
    for place in range(at, -1, -1):
        if has_class(siblings[place], "solution"):
            break
        if any(has_class(node, "exercise") for node in siblings[place].findall()):
            start = place
            break
    hints = []
    for node in siblings[at + 1 :]:
        if has_class(node, "hint"):
            hints.append(node)
        elif isinstance(node, nodes.section) or any(
            has_class(node, kind) for kind in ("exercise", "solution", "tag_stub")
        ):
            break
    return [*siblings[start : at + 1], *hints]


def _is_secret(node: nodes.Node) -> bool:
    return isinstance(node, answer_prompt) or has_class(node, "solution")


def _without_answers(node: nodes.Node) -> nodes.Node:
    copy = nodes.container("", node.deepcopy())
    for secret in list(copy.findall(_is_secret)):
        secret.parent.remove(secret)
    return copy


def _cited(doctree: nodes.document, parts: list[nodes.Node]) -> Iterator[nodes.Node]:
    """The page's formulas and algorithm boxes that the text refers to."""
    links = (link for part in parts for link in part.findall(nodes.reference))
    anchors = {link.get("refid") for link in links}

    def is_named(node: nodes.Node) -> bool:
        return isinstance(node, nodes.Element) and bool(anchors & {*node["ids"]})

    def within(node: nodes.Node) -> Iterator[nodes.Node]:
        is_box = isinstance(node, nodes.math_block | nodes.admonition)
        if (is_box and is_named(node)) or (
            has_class(node, "algorithm") and is_named(node.parent)
        ):
            yield _without_answers(node)
        elif not _is_secret(node):
            for child in node.children:
                yield from within(child)

    return within(doctree) if anchors else iter(())
