"""A family's title, question and explanation in one language, filled as prose is."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from markdown_it.token import Token

from rlbook.files.problems import Problem, SourceError
from rlbook.files.text import read_text
from rlbook.publish.fill.claims import listed_once
from rlbook.publish.fill.prose import Prose
from rlbook.publish.fill.scope import Scope
from rlbook.publish.html.katex import plain_text, render
from rlbook.publish.run.results import Variables
from rlbook.publish.source.chapter import Chapter
from rlbook.publish.source.tokens import directive_of, with_lines

LAYOUT = (
    "a family's text is its (name)=, a # heading, the question, a line of --- "
    "between blank lines, and the explanation"
)
MATHS = {"math_inline": False, "math_inline_double": True, "math_block": True}
"""Whether each kind is displayed."""
UNSEEN = ("myst_line_comment", "verdict")
ALLOWED = {
    *MATHS,
    *UNSEEN,
    *("inline", "text", "text_special", "softbreak", "hardbreak", "strong", "em"),
    *("paragraph", "bullet_list", "ordered_list", "list_item", "code_inline", "fence"),
    *("table", "thead", "tbody", "tr", "th", "td"),
}
"""What both Moodle and a sheet can show."""


@dataclass(frozen=True)
class Wording:
    """Each part is MyST, below as many blank lines as stand above it in its file."""

    chapter: Chapter
    path: Path
    line: int
    heading: str
    question: str
    explanation: str

    @property
    def title(self) -> str:
        """The heading as plain text."""
        inline = next(t for t in self.filled(self.heading, {}) if t.children)
        return "".join(
            plain_text(token.content) if token.type in MATHS else token.content
            for token in inline.children or []
        )

    def filled(self, part: str, values: dict[str, Any]) -> list[Token]:
        """A part's tokens for one variant. Its claims must hold."""
        prose = Prose(self.chapter, Scope({}, Variables({}), values))
        prose.path, prose.substitutions = self.path, set()
        tokens = self.chapter.parser.parse(part)
        prose.fill(tokens)
        for line, token in with_lines(tokens, 1):
            kind = token.type.removesuffix("_open").removesuffix("_close")
            if kind not in ALLOWED or directive_of(token):
                can = "text, lists, tables, code and maths"
                prose.refuse(line, f"a quiz can hold only {can}; this is: {kind}")
            elif kind in MATHS and (error := render(token.content, MATHS[kind], ())[1]):
                prose.refuse(line, f"bad maths: {error}")
        if prose.problems or prose.false_claims:
            false_claims = listed_once(prose.false_claims, self.path.parent)
            raise SourceError(*prose.problems, *false_claims)
        return tokens


def read_wordings(chapter: Chapter, path: Path) -> dict[str, Wording]:
    """Those of one file, by the names of their families."""
    lines = read_text(path).split("\n")
    blocks = [
        (token.map[0], token)
        for token in chapter.parser.parse("\n".join(lines))
        if token.map and token.level == 0 and token.type not in UNSEEN
    ]
    names = {at: token.content for at, token in blocks if token.type == "myst_target"}
    if blocks and blocks[0][0] not in names:
        raise SourceError(Problem(path, blocks[0][0] + 1, LAYOUT))

    def part(start: int, end: int) -> str:
        return "\n" * start + "\n".join(lines[start:end]) + "\n"

    found = {}
    for start, end in pairwise([*names, len(lines)]):
        own = [(at, token) for at, token in blocks if start < at < end]
        rules = [n for n, (_, token) in enumerate(own) if token.type == "hr"]
        if not rules or own[0][1].markup[:1] != "#" or not 1 < rules[0] < len(own) - 1:
            raise SourceError(Problem(path, start + 1, LAYOUT))
        if names[start] in found:
            raise SourceError(Problem(path, start + 1, f"{names[start]} stands twice"))
        top, rule = own[0][0], own[rules[0]][0]
        if not (title := lines[top].strip().strip("#").strip()):
            raise SourceError(Problem(path, top + 1, "this heading needs a title"))
        heading = "\n" * top + title.replace(". ", "\\. ", title[0].isdigit())
        found[names[start]] = Wording(
            chapter, path, start + 1, heading, part(top + 1, rule), part(rule + 1, end)
        )
    return found
