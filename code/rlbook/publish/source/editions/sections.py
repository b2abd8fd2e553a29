"""Each section's values and claims, which editions share, and its own words."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from urllib.parse import unquote

from markdown_it.token import Token

from rlbook.publish.source.chapter import Chapter
from rlbook.publish.source.editions.layout import Layout, digest
from rlbook.publish.source.slips import VALUE
from rlbook.publish.source.tokens import CODE, FENCES, NOT_MYST, directive_of

FRONT = "front matter"
"""The name of what stands above the first labelled heading."""
MARKS = re.compile(rf"(?s:<!--.*?-->)|{VALUE.pattern}|\{{claim\}}`(?P<claim>[^`]+)`")
LITERAL = ("text", "text_special", "code_inline", "code_block")


@dataclass
class Section:
    """From a labelled heading to the next."""

    line: int
    words: list[str] = field(default_factory=list)
    marks: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    """For each value and claim in one spelling, its lines and how it is written."""

    @property
    def fingerprint(self) -> str:
        """Of its words alone: no cell, expression, comment or space counts."""
        return digest("".join("".join(self.words).split()))

    def beyond(self, other: "Section", kind: str) -> list[tuple[int, str]]:
        """Its values, or its claims, that the other lacks.

        A language may repeat a number where another says "it". A claim guards one
        sentence, so each repeat counts.
        """
        return sorted(
            use
            for key, uses in self.marks.items()
            if key.startswith(kind) and (kind == "claim" or key not in other.marks)
            for use in uses[len(other.marks.get(key, [])) :]
        )

    def add(self, line: int, kind: str, written: str) -> None:
        """Take in some `words`, a `value` or a `claim`."""
        if kind == "words":
            self.words.append(written)
            return
        written = " ".join(written.split())
        expression, _, spec = written.rpartition(":")
        if tree := _parsed(written):
            spec = ""
        elif not (tree := _parsed(expression)):
            return  # other checks report it
        for shown in _shown_strings(tree) if kind == "value" else ():
            self.words.append(str(shown.value))
            shown.value = ""
        if kind == "claim":
            written = f"the claim `{written}`"
        elif isinstance(tree, ast.Constant) and not tree.value:
            return
        else:
            written = f"the value {{{{ {written} }}}}"
        # "Ahead by 3" and "the difference is +3" say the same.
        key = f"{kind} {ast.unparse(tree)} {spec.strip().removeprefix('+')}"
        self.marks.setdefault(key, []).append((line, written))


Sectioned = tuple[Chapter, dict[str, Section]]


def sections_of(layout: Layout) -> dict[str, Section]:
    """A chapter's sections, by their labels."""
    found = {FRONT: Section(layout.chapter.description.line)}
    for piece in layout.pieces:
        if piece.kind == "heading_open" and piece.anchor:
            found[re.sub(r"^\((.*)\)", r"\1", piece.anchor)] = Section(piece.line)
    sections = list(found.values())
    starts = [section.line for section in sections[1:]]
    for line, token in layout.chapter.tokens:
        for below, kind, text in _contents(token):
            sections[bisect_right(starts, line)].add(line + below, kind, text)
    return found


def _contents(token: Token) -> Iterator[tuple[int, str, str]]:
    role = token.meta.get("name") if token.type == "myst_role" else None
    if token.type == "substitution_inline" or role == "claim":
        yield 0, role or "value", token.content
    elif found := directive_of(token):
        if found.name in ("figure", "image", "include", "literalinclude"):
            yield from _unparsed(found.argument)
        if found.name in CODE:
            yield 0, "words", found.body
        elif found.name in NOT_MYST - {"math"}:  # that one gives a token of its own
            yield from _unparsed(found.body, found.offset)
    elif token.type in (*LITERAL, *FENCES) or role in ("code", "eval", "literal"):
        yield 0, "words", token.content
    elif role or token.type.startswith(("math_", "amsmath", "html_")):
        yield from _unparsed(token.content)
    elif token.type in ("image", "link_open"):
        for value in token.attrs.values():
            yield from _unparsed(unquote(str(value)))


def _unparsed(text: str, below: int = 0) -> Iterator[tuple[int, str, str]]:
    """The parser leaves maths, HTML and addresses whole."""
    done = 0
    for found in MARKS.finditer(text):
        yield 0, "words", text[done : found.start()]
        done = found.end()
        if kind := found.lastgroup:
            yield below + text.count("\n", 0, done), kind, unescape(found[kind])
    yield 0, "words", text[done:]


def _parsed(expression: str) -> ast.expr | None:
    try:
        return ast.parse(f"({expression}\n)", mode="eval").body if expression else None
    except (SyntaxError, ValueError):
        return None


def _shown_strings(node: ast.expr) -> Iterator[ast.Constant]:
    """The strings that can reach the page. Keys and compared strings cannot."""
    parts: list[ast.expr] = []
    match node:
        case ast.Constant(value=str()):
            yield node
        case ast.IfExp(body=one, orelse=other) | ast.BinOp(left=one, right=other):
            parts = [one, other]
        case ast.BoolOp(values=items) | ast.List(elts=items) | ast.Tuple(elts=items):
            parts = items
        case ast.Subscript(value=choices) | ast.Call(ast.Attribute(choices, "join")):
            parts = [choices]
    for part in parts:
        yield from _shown_strings(part)
