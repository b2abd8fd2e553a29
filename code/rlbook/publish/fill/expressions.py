"""Read the expressions in a chapter's prose."""

import ast
import re
import unicodedata
from collections.abc import Iterable

from rlbook.present.numbers import SPEC
from rlbook.publish.source.cells import Block, Cell
from rlbook.publish.source.chapter import Chapter


class ExpressionError(Exception):
    """An expression in prose has no value."""


def split_format(written: str) -> tuple[str, str]:
    """A value's expression and its format."""
    expression, colon, spec = written.rpartition(":")
    has_spec = colon and SPEC.fullmatch(spec.strip())
    return (expression, spec.strip()) if has_spec else (written, "")


def parse_expression(expression: str) -> ast.Expression:
    """The tree of a value or claim, which may run over several lines."""
    try:
        tree = ast.parse(f"({expression}\n)", mode="eval")
    except (SyntaxError, ValueError) as error:
        raise ExpressionError(
            f"this is no Python expression: {error.args[0]}"
        ) from None
    for node in ast.walk(tree):
        match node:
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [other]):
                if not isinstance(other, ast.Constant):
                    raise ExpressionError("prose has copies of values; use == for `is`")
    return tree


def free_names(expression: str) -> set[str]:
    """The names that an expression takes from outside; none if it is no Python."""
    try:
        nodes = list(ast.walk(parse_expression(expression)))
    except ExpressionError:
        return set()
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {node.id for node in names} - own


def wanted_by(chapter: Chapter, blocks: Iterable[Block | Cell]) -> set[str] | None:
    """Every name that the prose of these blocks may use; None if it could be any."""
    prose = [block.text for block in blocks if isinstance(block, Block)]
    others = [*chapter.front_matter.values(), *chapter.myst.substitutions.values()]
    text = "\n".join([*prose, *map(str, others)])
    if re.search(r"(?i)\{include\}|^:?file:", text, re.M):
        return None
    # Words and not trees, since a claim may wrap in a quotation or be escaped in HTML.
    marks = re.findall(r"\{\{[^}]+|\{(?:claim|eval\S*)\}(?:`+[^`]+|.+)", text)
    code = " ".join(split_format(mark)[0] for mark in marks)
    return set(re.findall(r"(?<![.\w])\w+", unicodedata.normalize("NFKC", code)))
