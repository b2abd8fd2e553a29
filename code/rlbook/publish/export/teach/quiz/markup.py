"""Filled tokens as HTML, with their maths as each reader of it needs."""

from collections.abc import Callable
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rlbook.publish.export.teach.quiz.wording import MATHS, UNSEEN

Maths = Callable[[str, bool], str]
"""HTML for a formula's TeX, given whether it is displayed."""


class Markup:
    """markdown-it's own HTML, in which text is escaped by `text`."""

    def __init__(self, maths: Maths, text: Callable[[str], str] = escape) -> None:
        def formula(token: Token) -> str:
            html = maths(token.content.strip(), MATHS[token.type])
            return f"<p>{html}</p>\n" if token.block else html

        self.writer = MarkdownIt()
        self._write(formula, *MATHS)
        self._write(lambda _: "", *UNSEEN)
        self._write(lambda token: text(token.content), "text", "text_special")
        self._write(lambda token: f"<code>{text(token.content)}</code>", "code_inline")
        self._write(lambda token: f"<pre>{text(token.content)}</pre>\n", "fence")
        # Moodle's themes rule a table only if it has Bootstrap's classes.
        self._write(lambda _: '<table class="table table-sm w-auto">\n', "table_open")

    def __call__(self, tokens: list[Token]) -> str:
        return str(self.writer.renderer.render(tokens, self.writer.options, {}))

    def _write(self, html: Callable[[Token], str], *kinds: str) -> None:
        def rule(_: object, tokens: list[Token], at: int, *__: Any) -> str:
            return html(tokens[at])

        for kind in kinds:
            self.writer.add_render_rule(kind, rule)
